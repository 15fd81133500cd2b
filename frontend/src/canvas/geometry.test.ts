import { expect, test } from "vitest";
import { facingSides, freeSpot, overlaps } from "./geometry";

const at = (x: number, y: number) => ({ x, y, width: 220, height: 140 });

test("a connector joins the sides that face each other", () => {
  expect(facingSides(at(0, 0), at(340, 400))).toEqual(["right", "left"]);
  expect(facingSides(at(300, 0), at(0, 0))).toEqual(["left", "right"]);
  expect(facingSides(at(0, 300), at(40, 0))).toEqual(["top", "bottom"]);
});

test("a new thing goes where it was wanted, or else beside what is there", () => {
  expect(freeSpot(at(10, 10), [])).toEqual({ x: 10, y: 10 });
  const { x, y } = freeSpot(at(10, 10), [at(0, 0)]);
  expect(overlaps(at(x, y), at(0, 0))).toBe(false);
});
