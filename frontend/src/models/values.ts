import type { ModelCheck, ModelConfig } from "../api/types";
import { numberIn, valuesOf, type FormValues } from "../ui/Form";

function toPrices({ inputPrice, outputPrice, cachedPrice, cacheWritePrice }: FormValues) {
  if (!inputPrice && !outputPrice && !cachedPrice && !cacheWritePrice) return null;
  if (!inputPrice || !outputPrice)
    throw new Error("Give a price for both input and output, or leave all prices empty.");
  return {
    input: Number(inputPrice),
    output: Number(outputPrice),
    cached: numberIn(cachedPrice),
    cacheWrite: numberIn(cacheWritePrice),
  };
}

export function toConfig(values: FormValues): ModelConfig {
  const { name, url, model, dialect, toolMode, region, key } = values;
  const blank = url?.match(/YOUR-[A-Z]+/)?.[0];
  if (blank) throw new Error(`In the base URL, put your own name in place of ${blank}.`);
  // A field left blank is left out: the stored key is kept, and the server chooses the protocol.
  const filled = Object.entries({ name, url, model, dialect, toolMode, region, key }).filter(
    ([, value]) => value,
  );
  return {
    ...Object.fromEntries(filled),
    contextTokens: numberIn(values.contextTokens) ?? undefined,
    maxOutputTokens: numberIn(values.maxOutputTokens),
    seesImages: !!values.seesImages,
    prices: toPrices(values),
    ...(values.removeKey && { key: "" }),
  } as ModelConfig;
}

/** Puts what a test suggests into the form, and says what that changed. A lower limit that was typed stays. */
export function fillIn(form: HTMLFormElement, { suggested }: ModelCheck, typed: Set<string>): string {
  const field = (name: string) => form.elements.namedItem(name) as HTMLInputElement;
  const [window, toolMode, seesImages] = [field("contextTokens"), field("toolMode"), field("seesImages")];
  const before = numberIn(valuesOf(form).contextTokens);
  const most = typed.has("contextTokens") && before ? before : Infinity;
  const tokens = Math.min(suggested.contextTokens, most);
  const sees = suggested.seesImages && (seesImages.checked || !typed.has("seesImages"));
  const changes = [
    tokens !== before && `the context window to ${tokens.toLocaleString("en")} tokens`,
    suggested.toolMode !== toolMode.value && `tool calling to ${suggested.toolMode}`,
    sees !== seesImages.checked && `“Sees images” to ${sees ? "on" : "off"}`,
  ].filter((change) => change !== false);
  window.value = String(tokens);
  toolMode.value = suggested.toolMode;
  seesImages.checked = sees;
  return changes.length ? `Changed ${new Intl.ListFormat("en").format(changes)}.` : "";
}
