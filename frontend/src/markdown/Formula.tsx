import { render } from "katex";
import "katex/dist/katex.min.css";
import { useLayoutEffect, useRef } from "react";
import type { MathsToken } from "./maths";

const LARGEST_EM = 20;

/** TeX, typeset. KaTeX is not told to trust it, so it can neither link nor load anything. */
export default function Formula({ raw, tex, display }: Omit<MathsToken, "type">) {
  const ref = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    if (!ref.current) return;
    try {
      render(tex, ref.current, {
        displayMode: display,
        strict: "ignore",
        maxSize: LARGEST_EM,
        errorColor: "inherit",
      });
    } catch {
      // What is not valid TeX is shown as it was written.
      ref.current.textContent = raw;
    }
  }, [raw, tex, display]);
  return <span ref={ref} className="formula" data-display={display} tabIndex={display ? 0 : undefined} />;
}
