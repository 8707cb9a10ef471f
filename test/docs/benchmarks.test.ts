import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DOCS, makePages } from "../../bench/report/pages.js";
import { TABLES } from "../../bench/report/tables.js";

test("the tables and the chart are those of the recorded results, as `node bench/run.js --docs` writes them", () => {
  for (const [path, text] of Object.entries(makePages())) expect(readFileSync(join(DOCS, path), "utf8")).toBe(text);
});

test("a race is judged on one thread each, and a peer that has threads gets them for the figure on all", () => {
  const peers = [
    { name: "serial", seconds: 3 },
    { name: "threaded", seconds: 4, onAllThreads: 1 },
  ];
  const [line] = TABLES.headline(() => [{ work: "a job", headline: true, seconds: 2, onAllThreads: 0.25, peers }]);
  expect(line).toMatchObject({
    "fastest peer": "serial, 3 s",
    "times faster": "**1.5, a miss**",
    "times faster on all": "4",
  });
});

test("the race against R is summed up by subject and in all, and each slower call is listed", () => {
  const ratios = { sum: 4, mean: 0.5, qt: 2, sd: 9 };
  const rowsOf = () =>
    Object.entries(ratios).map(([work, ratio]) => {
      return { work, subject: work === "qt" ? "distributions" : "describe", seconds: 1, rSeconds: ratio, ratio };
    });
  expect(TABLES.r(rowsOf).map(Object.values)).toEqual([
    ["describe", 3, "4", "0.5, mean", 1],
    ["distributions", 1, "2", "2, qt", 0],
    ["all", 4, "3", "0.5, mean", 1],
  ]);
  expect(TABLES["r-slower"](rowsOf)).toEqual([{ call: "mean", eigengene: "1 s", R: "500 ms", "times faster": "0.5" }]);
});
