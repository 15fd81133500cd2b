import { Clapperboard, Image } from "lucide-react";
import { useState } from "react";
import { OutsideLink } from "../../markdown/OutsideLink";
import { safeUrl } from "../../markdown/urls";
import type { Thing } from "../things";

/** An image or a video. One from another site is only linked to, since loading it would tell that site. */
export function MediaCard({ thing }: { thing: Thing }) {
  const [failedUrl, setFailedUrl] = useState<string>();
  const url = safeUrl(thing.url ?? "");
  const caption = thing.alt ?? thing.title;
  const isImage = thing.kind === "image";

  if (url?.origin === location.origin && failedUrl !== url.href) {
    const media = { className: "media", src: url.href, onError: () => setFailedUrl(url.href) };
    return isImage ? (
      <img {...media} alt={caption ?? ""} draggable={false} />
    ) : (
      <video {...media} aria-label={caption} controls />
    );
  }
  return (
    <div className="card media-cover">
      {isImage ? <Image /> : <Clapperboard />}
      {caption && <p>{caption}</p>}
      {url ? (
        <OutsideLink href={url.href}>Open on {url.host}</OutsideLink>
      ) : (
        <p className="muted">This {thing.kind} has no web address.</p>
      )}
    </div>
  );
}
