/** The address as an absolute URL, if following it can run no script. */
export function safeUrl(address: string): URL | undefined {
  try {
    const url = new URL(address, location.origin);
    return ["http:", "https:", "mailto:"].includes(url.protocol) ? url : undefined;
  } catch {
    return undefined;
  }
}
