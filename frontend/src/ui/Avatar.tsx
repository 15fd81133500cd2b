export function Avatar({ name }: { name: string }) {
  return (
    <span className="avatar" aria-hidden>
      {Array.from(name)[0]?.toUpperCase()}
    </span>
  );
}
