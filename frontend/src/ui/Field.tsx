import { useId, useState, type ComponentProps } from "react";
import { NumberInput } from "./NumberInput";
import { readNumber, type Reader } from "./numbers";
import { WithCode } from "./WithCode";

interface Props extends Pick<
  ComponentProps<"input">,
  "type" | "required" | "disabled" | "readOnly" | "placeholder" | "maxLength" | "autoComplete" | "onChange"
> {
  label: string;
  name: string;
  defaultValue?: string | number;
  hint?: string;
  /** Makes it a choice: labels by value. */
  options?: Record<string, string>;
  onChoose?: (value: string) => void;
  multiline?: boolean;
  /** For the type "number", which is whole unless its step is "any". */
  min?: number;
  max?: number;
  step?: "any";
  /** For text that stands for a number in another way, such as a length. */
  read?: Reader;
}

export function Field(props: Props) {
  const { label, hint, options, multiline, min, max, step, read, onChange, onChoose, ...rest } = props;
  const id = useId();
  const [problem, setProblem] = useState("");
  const control = {
    id,
    className: "input",
    autoComplete: "off",
    "aria-describedby": hint && `${id}-hint`,
    ...rest,
  };
  return (
    <>
      <div className="field">
        <label htmlFor={id}>{label}</label>
        {options ? (
          <select {...control} onChange={(event) => onChoose?.(event.target.value)}>
            <Options labels={options} />
          </select>
        ) : multiline ? (
          <textarea rows={4} {...control} />
        ) : read || rest.type === "number" ? (
          <NumberInput
            {...control}
            // A phone's number pad has no minus, and no letters for a unit.
            inputMode={min !== undefined && min >= 0 ? "decimal" : undefined}
            aria-invalid={!!problem}
            read={read ?? ((text) => readNumber(text, { whole: step !== "any", min, max }))}
            onProblem={setProblem}
            onChange={onChange}
          />
        ) : (
          <input {...control} onChange={onChange} />
        )}
        {hint && (
          <p id={`${id}-hint`} className="hint">
            <WithCode text={hint} />
          </p>
        )}
      </div>
      <Problem text={problem} />
    </>
  );
}

/** Why the field before it is not accepted. In a row of fields, it goes below them all. */
export function Problem({ text }: { text: string }) {
  return (
    text && (
      <p className="problem" role="alert">
        {text}
      </p>
    )
  );
}

export function Options({ labels }: { labels: Record<string, string> }) {
  return Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));
}
