import { useMutation } from "@tanstack/react-query";
import { LoaderCircle } from "lucide-react";
import { useRef, useState, type ReactNode } from "react";
import { Failure } from "./Notice";
import { useLeaveWarning } from "./useLeaveWarning";

export type FormValues = Partial<Record<string, string>>;

export function valuesOf(form: HTMLFormElement): FormValues {
  return Object.fromEntries(
    [...new FormData(form)].map(([name, value]) => [name, typeof value === "string" ? value.trim() : ""]),
  );
}

/** What a number field holds. An empty one is not zero. */
export function numberIn(value?: string): number | null {
  return value ? Number(value) : null;
}

interface Props {
  submitLabel: string;
  /** For slow work: what the button says meanwhile. */
  busyLabel?: string;
  danger?: boolean;
  /** For a single field: the button goes beside it. */
  inline?: boolean;
  /** The form is emptied afterwards, unless this throws or gives `false`. */
  onSubmit: (values: FormValues) => unknown;
  onCancel?: () => void;
  /** More buttons, at the start of the last row. */
  actions?: ReactNode;
  children: ReactNode;
}

/** A form that shows a refusal beside what was typed, and keeps what was typed. */
export function Form({
  submitLabel,
  busyLabel,
  danger,
  inline,
  onSubmit,
  onCancel,
  actions,
  children,
}: Props) {
  // `isPending` arrives a moment late, which is time enough for a second Enter.
  const busy = useRef(false);
  const [hasProse, setHasProse] = useState(false);
  useLeaveWarning(hasProse);
  const submit = useMutation({
    mutationFn: async (form: HTMLFormElement) => {
      if ((await onSubmit(valuesOf(form))) !== false) form.reset();
    },
    onSettled: () => {
      busy.current = false;
    },
    meta: { showsOwnError: true },
  });
  return (
    <form
      className={inline ? "stack inline" : "stack"}
      onSubmit={(event) => {
        event.preventDefault();
        if (busy.current) return;
        busy.current = true;
        submit.mutate(event.currentTarget);
      }}
      onChange={({ target }) => target instanceof HTMLTextAreaElement && setHasProse(true)}
      onReset={() => setHasProse(false)}
    >
      {children}
      <Failure error={submit.error} />
      <div className="row end wrap">
        {actions && <div className="grow">{actions}</div>}
        {onCancel && (
          <button type="button" className="button" onClick={onCancel}>
            Cancel
          </button>
        )}
        {/* A button that became `disabled` would drop the keyboard's focus. */}
        <button className={danger ? "button danger" : "button primary"} aria-disabled={submit.isPending}>
          {busyLabel && submit.isPending ? (
            <>
              <LoaderCircle className="spin" />
              {busyLabel}
            </>
          ) : (
            submitLabel
          )}
        </button>
      </div>
    </form>
  );
}
