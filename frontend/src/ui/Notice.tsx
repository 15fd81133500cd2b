import { CircleAlert, CircleCheck, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

const ICONS = { error: CircleAlert, warning: TriangleAlert, success: CircleCheck };

export function Notice({ tone, children }: { tone: keyof typeof ICONS; children: ReactNode }) {
  const Icon = ICONS[tone];
  return (
    <div className={`notice ${tone}`} role={tone === "error" ? "alert" : "status"}>
      <Icon />
      <div className="grow">{children}</div>
    </div>
  );
}

/** Why a request failed, if it did. */
export function Failure({ error }: { error: Error | null }) {
  return error && <Notice tone="error">{error.message}</Notice>;
}
