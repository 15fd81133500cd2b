export function Avatar({ name }: { name: string }) {
  return <span className="avatar" data-initial={Array.from(name)[0]?.toUpperCase()} aria-hidden />;
}
