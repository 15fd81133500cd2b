import { useId, useState, type ComponentProps } from "react";
import { isComposing } from "../ui/keys";
import { rounded, type Unit } from "./units";

interface Props extends Pick<ComponentProps<"input">, "type" | "min" | "step"> {
  label: string;
  value: string;
  onCommit: (text: string) => void;
}

/** Follows its value until it is typed in, and hands back what was typed on Enter or on leaving. */
export function LiveField({ label, value, onCommit, ...rest }: Props) {
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [problem, setProblem] = useState("");
  const commit = (input: HTMLInputElement) => {
    setProblem(input.validationMessage);
    if (typed === undefined || !input.validity.valid) return;
    if (typed !== value) onCommit(typed);
    setTyped(undefined);
  };
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      <input
        id={id}
        className="input"
        autoComplete="off"
        required
        value={typed ?? value}
        onChange={(event) => setTyped(event.target.value)}
        onBlur={(event) => commit(event.currentTarget)}
        onKeyDown={(event) =>
          event.key === "Enter" && !isComposing(event.nativeEvent) && commit(event.currentTarget)
        }
        {...rest}
      />
      {problem && (
        <p className="hint" role="alert">
          {problem}
        </p>
      )}
    </div>
  );
}

interface LengthProps {
  label: string;
  cm: number;
  unit: Unit;
  onCommit: (cm: number) => void;
}

/** A length that is not typed over keeps its exact centimetres, however it is rounded for show. */
export function LengthField({ label, cm, unit, onCommit }: LengthProps) {
  return (
    <LiveField
      label={`${label} (${unit.symbol})`}
      type="number"
      min={0.01}
      step="any"
      value={String(rounded(cm / unit.cm))}
      onCommit={(text) => onCommit(rounded(Number(text) * unit.cm))}
    />
  );
}
