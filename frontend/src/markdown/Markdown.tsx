import { Image } from "lucide-react";
import { memo } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkBreaks from "remark-breaks";
import remarkGfm from "remark-gfm";
import { CodeBlock } from "./CodeBlock";
import "./markdown.css";
import { OutsideLink } from "./OutsideLink";

const PLUGINS = [remarkGfm, remarkBreaks];

const COMPONENTS: Components = {
  a: OutsideLink,
  // Loading an image would send its address, and whatever a steered model hid in it, to a stranger.
  img: ({ src, alt }) => (
    <OutsideLink href={src}>
      <Image /> {alt?.trim() ? alt : "Image"}
    </OutsideLink>
  ),
  pre: CodeBlock,
  table: ({ children }) => (
    <div className="table-scroll" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />
  ),
};

/** Markdown from people and models. Raw HTML in it is shown as text. */
export const Markdown = memo(function Markdown({ text }: { text: string }) {
  return (
    <div className="markdown">
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  );
});
