import type { Model } from "../api/types";
import { Field } from "../ui/Field";

const PRICE = { type: "number", min: 0, step: "any" } as const;

export function PriceFields({ prices }: Pick<Model, "prices">) {
  return (
    <details className="advanced" open={!!prices}>
      <summary>Prices</summary>
      <p className="hint">In dollars for a million tokens. Without them, only tokens are counted.</p>
      <div className="fields">
        <Field label="Input" name="inputPrice" defaultValue={prices?.input} {...PRICE} />
        <Field label="Output" name="outputPrice" defaultValue={prices?.output} {...PRICE} />
        <Field
          label="Cached input"
          name="cachedPrice"
          defaultValue={prices?.cached ?? ""}
          placeholder="Same as input"
          {...PRICE}
        />
        <Field
          label="Cache write"
          name="cacheWritePrice"
          defaultValue={prices?.cacheWrite ?? ""}
          placeholder="1.25 × input"
          {...PRICE}
        />
      </div>
    </details>
  );
}
