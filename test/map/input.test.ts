import { build } from "esbuild";
import { expect, test } from "vitest";
import { createCellMap } from "../../src/map.js";
import { readContents } from "../../src/map/data.js";
import { readSelection } from "../../src/map/selection.js";

const embedding = { x: [0, 1, 2], y: [0, 1, 4] };
const before = readContents("map", { embedding, groups: ["a", "b", "a"], values: [0, 1, 2], valueLabel: "CD3D" });

test("without an element it says what it needs", () => {
  expect(() => createCellMap("#map", { embedding })).toThrow('element must be an element of the page, but got "#map"');
});

test.each([
  [null, "data must be an object"],
  [{}, "embedding must be a Matrix"],
  [{ embedding: [1, 2] }, "embedding has one column"],
  [{ embedding: [] }, "embedding is empty"],
  [{ embedding, groups: ["a"] }, "groups is for 1 cell, but the map has 3"],
  [{ embedding, names: ["a", "b"] }, "names is for 2 cells"],
  [{ embedding, values: [1, "high", 3] }, 'values[1] is "high"'],
  [{ embedding, colors: new Map([["a", "red"]]) }, "colours such as #4477aa"],
  [{ embedding, value: [1, 2, 3] }, 'Did you mean "values"'],
])("the data %j are refused", (data, message) => {
  expect(() => readContents("map", data)).toThrow(message);
});

test("an update keeps what it does not mention, removes what is undefined, and cannot change the cells", () => {
  const after = readContents("map", { values: undefined }, before);
  expect(after).toEqual({ ...before, gradient: undefined });
  expect(after.grouping).toBe(before.grouping);
  expect(() => readContents("map", { embedding: [[0, 0]] }, before)).toThrow("embedding is for 1 cell");
});

test("a map's result stands for its embedding", () => {
  expect(readContents("map", { embedding: { kind: "umap", embedding: before.points } }).points).toEqual(before.points);
});

test("cells are selected by row or by group, and must exist", () => {
  const select = (cells) => [...readSelection("select", cells, 3, before.grouping).cells];
  expect([select([2, 0, 2]), select(["b"]), select([])]).toEqual([[0, 2], [1], []]);
  for (const row of [3, -1, 0.5, NaN]) expect(() => select([row])).toThrow("from 0 to 2");
  expect(() => select(["c"])).toThrow('no group "c"');
});

test("its bundle is small, and has neither the engine nor another package", async () => {
  const options = { bundle: true, write: false, minify: true, metafile: true, format: "esm" };
  const { metafile, outputFiles } = await build({ ...options, entryPoints: ["build/lib/map.js"] });
  expect(
    Object.keys(Object.values(metafile.outputs)[0].inputs).filter((path) => /engine|generated|node_modules/.test(path)),
  ).toEqual([]);
  expect(outputFiles[0].contents.length).toBeLessThan(50_000);
});
