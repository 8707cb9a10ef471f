import { expect, test } from "vitest";
import { createRng, randomIndex, randomIndices, shuffle } from "../../src/core/index.js";

test.each([
  [2, [0, 1, 1]],
  [65536, [52921, 21478, 39609]],
  [65537, [52921, 41351, 36519]],
  [2 ** 31 - 1, [721735353, 1653298150, 438540985]],
  [2 ** 40, [20648125067, 990428502713, 993402721246]],
])("an index below %d is the one that R draws", (count, expected) => {
  const rng = createRng(3);
  expect(expected.map(() => randomIndex(rng, count))).toEqual(expected);
});

test("a shuffle is in place and in R's order, and a partial one keeps every value", () => {
  const values = [...Array(17).keys()];
  shuffle(createRng(1), values);
  expect(values).toEqual([3, 6, 0, 1, 12, 15, 10, 13, 2, 14, 4, 11, 9, 5, 16, 8, 7]);
  const partial = shuffle(createRng(1), [...Array(17).keys()], 3);
  expect(partial.slice(0, 3)).toEqual([3, 6, 0]);
  expect(new Set(partial).size).toBe(17);
});

test("a few indices out of many are the first of a whole shuffle", () => {
  const count = 40_000;
  expect(randomIndices(createRng(1), count, 399)).toEqual(randomIndices(createRng(1), count).slice(0, 399));
});
