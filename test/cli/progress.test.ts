import { expect, test } from "vitest";
import { sizeFlag } from "../../src/cli/flags.js";
import { timeLeft } from "../../src/cli/progress.js";

test("the time left follows the pace so far, in seconds or minutes", () => {
  expect(timeLeft(10_000, 0.25)).toBe(", about 30 s left");
  expect(timeLeft(60_000, 0.1)).toBe(", about 9 min left");
});

test("there is no estimate for a step that has hardly begun, has ended or has no size", () => {
  expect([timeLeft(100, 0.5), timeLeft(5000, 0), timeLeft(5000, 1), timeLeft(5000, NaN)]).toEqual(["", "", "", ""]);
});

test("a size is bytes, or has a unit in any of its usual spellings", () => {
  const { parse } = sizeFlag("");
  expect(["0", "512", "2k", "1.5 MB", "2GiB"].map(parse!)).toEqual([0, 512, 2048, 1.5 * 2 ** 20, 2 ** 31]);
  expect(() => parse!("-1")).toThrow(/such as 500M/);
});
