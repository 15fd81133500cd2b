interface Named {
  id: string;
  name: string;
  model: string;
  /** Only an administrator is told. */
  url?: string;
}

const hostOf = ({ url }: Named) => (url ? new URL(url).host : "");

/** The model's name and, if another has that name too, whatever tells them apart. */
export function labelOf(model: Named, all: Named[]): string {
  const alike = all.filter(({ name }) => name === model.name);
  if (alike.length < 2) return model.name;
  const place = (each: Named) => String(alike.findIndex(({ id }) => id === each.id) + 1);
  const tells = [(each: Named) => each.model, hostOf].find(
    (trait) => alike.every(trait) && new Set(alike.map(trait)).size === alike.length,
  );
  return `${model.name} (${(tells ?? place)(model)})`;
}
