import type { Plant } from "./plants";

/** Shapes as SVG paths in a circle of radius 50, seen from above: foliage, then what has the plant's own colour. */
interface Glyph {
  leaves: string;
  crop: string;
}

const GREEN = "#5c9e55";

function at(radius: number, turns: number): string {
  const angle = 2 * Math.PI * turns;
  return `${(radius * Math.sin(angle)).toFixed(1)} ${(-radius * Math.cos(angle)).toFixed(1)}`;
}

const around = (count: number, shape: (turns: number) => string, offset = 0) =>
  Array.from({ length: count }, (_, index) => shape((index + offset) / count)).join("");

const disc = (radius: number, centre = "0 0") =>
  `M${centre}m${-radius} 0a${radius} ${radius} 0 1 1 ${2 * radius} 0a${radius} ${radius} 0 1 1 ${-2 * radius} 0`;

const discs = (count: number, distance: number, radius: number, offset = 0) =>
  around(count, (turns) => disc(radius, at(distance, turns)), offset);

const blades = (count: number, length: number, width: number, offset = 0) =>
  around(
    count,
    (turns) =>
      `M0 0Q${at(length * 0.75, turns - width)} ${at(length, turns)}Q${at(length * 0.75, turns + width)} 0 0`,
    offset,
  );

const scallops = (count: number, radius: number) =>
  `M${at(radius, 0)}${around(count, (turns) => `A${(radius * 3.4) / count} ${(radius * 3.4) / count} 0 0 1 ${at(radius, turns)}`, 1)}`;

const LEAFY: Glyph = { leaves: "", crop: scallops(7, 37) + scallops(5, 20) + disc(7) };

export const GLYPHS: Record<string, Glyph> = {
  leafy: LEAFY,
  root: { leaves: blades(6, 48, 0.07), crop: disc(16) },
  fruiting: { leaves: blades(5, 49, 0.15), crop: discs(3, 19, 11, 0.3) },
  legume: { leaves: discs(3, 24, 22), crop: blades(3, 46, 0.06, 0.5) },
  allium: { leaves: blades(9, 49, 0.022), crop: disc(18) + disc(8) },
  herb: { leaves: blades(4, 48, 0.11), crop: blades(4, 40, 0.11, 0.5) },
  flower: { leaves: blades(6, 49, 0.08, 0.5), crop: discs(6, 23, 13) + disc(10) },
  grain: { leaves: blades(4, 49, 0.05, 0.5), crop: blades(8, 34, 0.04) },
  shrub: { leaves: scallops(9, 39), crop: discs(6, 25, 6) + disc(6) },
  tree: { leaves: scallops(13, 42), crop: discs(7, 30, 4.5) + discs(3, 12, 4.5, 0.4) },
};

export const OUTLINE = { color: "#14240f66", width: 2 };

export function colorOf({ color }: Plant): string {
  return color && CSS.supports("color", color) ? color : GREEN;
}

/** What to fill, in order. The plan's canvas and the legend's icons both draw from this. */
export function layersOf(plant: Plant): { path: string; fill: string }[] {
  const { leaves, crop } = GLYPHS[plant.form ?? ""] ?? LEAFY;
  return [
    { path: leaves, fill: GREEN },
    { path: crop, fill: colorOf(plant) },
  ];
}
