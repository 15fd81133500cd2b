import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { IconButton } from "./IconButton";
import { toastError } from "./toasts";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  const copy = async () => {
    await navigator.clipboard.writeText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  };
  return (
    <IconButton
      className="copy"
      icon={copied ? Check : Copy}
      label={copied ? "Copied" : label}
      onClick={() => void copy().catch(toastError)}
    />
  );
}
