import { X } from "lucide-react";
import { create } from "zustand";
import { IconButton } from "./IconButton";
import { messageOf } from "./words";

export interface ToastAction {
  label: string;
  run: () => void;
}

interface Toast {
  text: string;
  action?: ToastAction;
}

const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));

function dismiss(gone: Toast) {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((each) => each !== gone) }));
}

/** A toast with an action stays until it is answered, since it may hold the only copy of an edit. */
export function toast(text: string, action?: ToastAction) {
  const added = { text, action };
  useToasts.setState(({ toasts }) => ({ toasts: [...toasts.filter((each) => each.action), added] }));
  if (!action) setTimeout(() => dismiss(added), 3000 + text.length * 50);
}

export function toastError(error: unknown) {
  toast(messageOf(error));
}

export function Toasts() {
  const toasts = useToasts((state) => state.toasts);
  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((each, index) => (
        <div className="toast" key={index}>
          <span className="grow">{each.text}</span>
          {each.action && (
            <button
              className="button small"
              onClick={() => {
                dismiss(each);
                each.action?.run();
              }}
            >
              {each.action.label}
            </button>
          )}
          <IconButton icon={X} label="Dismiss" onClick={() => dismiss(each)} />
        </div>
      ))}
    </div>
  );
}
