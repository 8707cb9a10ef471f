import { scale } from "@observablehq/plot";
import fc from "fast-check";
import { expect, test } from "vitest";
import { colorByGroup, colorByValue } from "../../src/map/colors.js";
import { readContents } from "../../src/map/data.js";
import { planStrokes } from "../../src/map/painter.js";
import { groupColors } from "../../src/plot.js";
import { ZERO_COLOR } from "../../src/plot/colors.js";
import { rampFor } from "../../src/plot/ramp.js";
import { toHex } from "../../src/plot/palette.js";
import { usualShades } from "../../src/plot/shades.js";

const contentsOf = (length, data) =>
  readContents("map", { embedding: Array.from({ length }, (_, cell) => [cell, cell % 3]), ...data });
const colorsOf = ({ palette, shades }) => Array.from(shades, (shade) => palette[shade]);
const coloringOf = (values) => colorByValue(contentsOf(values.length, { values }).gradient);

test("a value that is not 0 has the colour that it has in a figure", () => {
  const value = fc.integer({ min: -200, max: 9000 }).map((whole) => whole / 1009);
  const property = fc.property(fc.array(value, { minLength: 1 }), fc.integer({ min: -4, max: 5 }), (some, power) => {
    const values = Float64Array.from(some, (one) => one * 10 ** power);
    const { colorOf } = rampFor(values);
    const isShaded = (_, cell) => values[cell] !== 0;
    expect(colorsOf(coloringOf(values)).filter(isShaded)).toEqual(Array.from(values, colorOf).filter(isShaded));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ["viridis", [0, 1]],
  ["burd", [-1, 1]],
])("the shades are those of Observable Plot's %s", (scheme, limits) => {
  const { apply } = scale({ color: { type: "linear", scheme, domain: [0, 64] } });
  expect(usualShades(limits)).toEqual(Array.from({ length: 65 }, (_, step) => toHex(apply(step))));
});

test("the largest numbers take the two ends of the shades", () => {
  expect(colorsOf(coloringOf([-1.7e308, 1.7e308]))).toEqual(["#053061", "#67001f"]);
});

test("zeros are grey and are drawn first, and the other values in rising order", () => {
  const values = [3, 0, 1, 0, 2, 1e-9];
  const coloring = coloringOf(values);
  expect(colorsOf(coloring).map((color) => color === ZERO_COLOR)).toEqual(values.map((value) => value === 0));
  const { cells } = planStrokes(coloring, new Int32Array(0), "light");
  expect(Array.from(cells, (cell) => values[cell])).toEqual([0, 0, 1e-9, 1, 2, 3]);
});

test("among negative values 0 is a value like any other", () => {
  expect(colorsOf(coloringOf([-1, 0, 1]))).not.toContain(ZERO_COLOR);
});

test("selected cells are drawn over the others", () => {
  expect([...planStrokes(coloringOf([0, 1, 2]), Int32Array.of(0), "light").cells]).toEqual([1, 2, 0]);
});

test("36 groups have 36 colours, and a chosen colour stands", () => {
  const groups = Array.from({ length: 36 }, (_, cell) => cell);
  expect(new Set(colorsOf(colorByGroup(36, contentsOf(36, { groups }).grouping))).size).toBe(36);
  const colors = groupColors([[0, 0]], ["b"]).set("b", "#123456");
  expect(colorsOf(colorByGroup(2, contentsOf(2, { groups: ["a", "b"], colors }).grouping))[1]).toBe("#123456");
});
