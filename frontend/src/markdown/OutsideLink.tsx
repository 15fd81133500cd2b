import type { ReactNode } from "react";
import { safeUrl } from "./urls";

/** A link that somebody else wrote. One that could run script is shown as its text alone. */
export function OutsideLink({ href, children }: { href?: string; children?: ReactNode }) {
  const url = href ? safeUrl(href) : undefined;
  if (!url) return <span>{children}</span>;
  return (
    <a href={url.href} title={url.href} target="_blank" rel="noopener noreferrer" draggable={false}>
      {children}
    </a>
  );
}
