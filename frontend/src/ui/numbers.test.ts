import { expect, test } from "vitest";
import { readNumber, writeNumber } from "./numbers";

test("a comma is a decimal sign or a separator, whichever alone makes sense", () => {
  const typed = ["3,5", "0,125", "1.875", "1,200.50", "1.200,50", "1,200,000", "12 000", "−22,5", ",5"];
  expect(typed.map((text) => readNumber(text).value)).toEqual([
    3.5, 0.125, 1.875, 1200.5, 1200.5, 1_200_000, 12_000, -22.5, 0.5,
  ]);
  for (const text of ["128,000", "128.000", "128 000"])
    expect(readNumber(text, { whole: true })).toEqual({ value: 128_000 });
});

test("what is unclear or out of bounds is refused with its cause", () => {
  expect(readNumber("1,200").problem).toContain("1200 or 1.2");
  expect(readNumber("3,5", { whole: true }).problem).toContain("not a whole number");
  expect(readNumber("32", { max: 31 }).problem).toContain("at most 31");
  expect(readNumber("-1", { min: 0 }).problem).toContain("at least 0");
  for (const text of ["", "1,2,3", "0x10", "2½"]) expect(readNumber(text).problem).toContain("not a number");
});

test("a stored number reads back from its field", () => {
  for (const value of [1e-7, 0.3, 1.125, 200_000]) expect(readNumber(writeNumber(value))).toEqual({ value });
});
