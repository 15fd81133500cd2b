const hasTime = (iso: string) => iso.includes("T");

// A bare date parses as midnight in UTC, which is the day before for anyone to the west.
const parse = (iso: string) => new Date(hasTime(iso) ? iso : `${iso}T00:00`);

/** From one day to another, with times if the first has one. */
export function formatSpan(start: string, end = start): string {
  const [from, to] = [parse(start), parse(end)];
  if (Number.isNaN(from.getTime() + to.getTime())) return start;
  return new Intl.DateTimeFormat(undefined, {
    day: "numeric",
    month: "short",
    ...(from.getFullYear() !== new Date().getFullYear() && { year: "numeric" }),
    ...(hasTime(start) && { hour: "numeric", minute: "2-digit" }),
  }).formatRange(from, to);
}

export function formatDate(iso: string): string {
  return formatSpan(iso);
}

/** The local day and time of an ISO value, as date and time fields want them. */
export function splitDate(iso = ""): { day: string; time: string } {
  const date = parse(iso);
  if (Number.isNaN(date.getTime())) return { day: "", time: "" };
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return { day: local.slice(0, 10), time: hasTime(iso) ? local.slice(11, 16) : "" };
}

/** The browser's time zone. One that cannot tell says "Etc/Unknown", or nothing, and keeps its clock in UTC. */
export function localZone(): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  return timeZone && timeZone !== "Etc/Unknown" ? timeZone : "UTC";
}
