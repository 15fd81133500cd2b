import { lazy, Suspense } from "react";
import type { ExtraProps } from "react-markdown";
import { CopyButton } from "../ui/CopyButton";

const Highlighted = lazy(() => import("./Highlighted"));

export function CodeBlock({ node }: ExtraProps) {
  const code = node?.children[0];
  if (code?.type !== "element") return null;
  const text = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
  const language = /language-(\S+)/.exec(String(code.properties.className))?.[1];
  return (
    <div className="code-block">
      <pre tabIndex={0}>
        <code>
          {language ? (
            <Suspense fallback={text}>
              <Highlighted language={language} text={text} />
            </Suspense>
          ) : (
            text
          )}
        </code>
      </pre>
      <CopyButton text={text} label="Copy code" />
    </div>
  );
}
