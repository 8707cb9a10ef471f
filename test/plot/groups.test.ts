import { describe, expect, test } from "vitest";
import {
  aov,
  contrast,
  dunnTest,
  emmeans,
  lm,
  mean,
  pairwiseTTest,
  sd,
  table,
  tTest,
  tukeyHSD,
} from "../../src/index.js";
import { plotBeeswarm, plotBox, plotCounts, plotHistogram, plotMeans } from "../../src/plot/index.js";
import { expectRefusal } from "../support/checks.js";
import { normals, series } from "../support/data.js";
import { areaUnder, expectNear, heightsOf, readFigure } from "./geometry.js";

const normal = normals(1);
const g = series(36, (row) => ["a-1", "b", "c/d"][row % 3]);
const sex = series(36, (row) => (row < 18 ? "f" : "m"));
const y = g.map((level, row) => 10 + normal() + (level === "b" ? 3 : 0) + (row < 18 ? 0 : 1));
const of = (level) => y.filter((_, row) => g[row] === level);

test("means have the errors that the legend names", () => {
  const values = of("b");
  const around = (reach) => [mean(values) - reach, mean(values) + reach];
  for (const [error, name, limits] of [
    [undefined, "Mean with 95% interval", [...tTest(values).confInt]],
    ["sd", "Mean ± SD", around(sd(values))],
    ["se", "Mean ± SE", around(sd(values) / Math.sqrt(12))],
  ]) {
    const figure = readFigure(plotMeans(y, g, { error }));
    expect(figure.legend).toEqual([name]);
    expectNear(heightsOf(figure.lines(".errors")[1]), limits, 2);
    expect(figure.dots()).toHaveLength(36);
  }
});

test("two factors give a box to each combination, side by side in their group", () => {
  const figure = readFigure(plotBox(y, g, { subgroups: sex }));
  const boxes = figure.all("rect");
  expect(figure.legend).toEqual(["f", "m"]);
  expect(boxes.map((box) => box.getAttribute("fill"))).toEqual(series(6, (at) => ["#332288", "#cc6677"][at % 2]));
  const median = of("b")
    .slice(6)
    .sort((a, b) => a - b)
    .slice(2, 4);
  expectNear(heightsOf(figure.lines(".medians")[3])[0], mean(median), 2);
});

test("pairs are joined by their subjects, in whatever order they come", () => {
  const [values, visit] = [
    [1, 2, 3, 30, 10],
    ["a", "a", "a", "b", "b"],
  ];
  const figure = readFigure(plotBeeswarm(values, visit, { pairs: ["p", "q", "r", "r", "p"] }));
  expectNear(
    figure.lines(".pairs").map(heightsOf),
    [
      [3, 30],
      [1, 10],
    ],
    2,
  );
  expectRefusal(
    () => plotBox(values, visit, { pairs: [..."pprrp"] }),
    "invalid-option",
    /"p" has several values in "a"/,
  );
});

describe("significance", () => {
  /** Each bracket's label, by the groups at its ends. */
  function marksOf(svg) {
    const figure = readFigure(svg);
    const medians = figure.lines(".medians").map(([[left], [right]]) => (left + right) / 2);
    const groupAt = ([place]) => medians.findIndex((median) => Math.abs(median - place) < 1);
    const labels = figure.texts(".significance text");
    return Object.fromEntries(
      figure.lines(".bracket").map((ends, at) => [`${groupAt(ends[0])}${groupAt(ends[3])}`, labels[at]]),
    );
  }
  const fit = aov("y ~ g", { y, g });

  test.each([
    ["tukeyHSD", tukeyHSD(fit)],
    ["contrast", contrast(emmeans(fit, "g"))],
    ["ratios", contrast(emmeans(lm("log(y) ~ g", { y, g }), "g", { type: "response" }))],
    ["pairwiseTTest", pairwiseTTest(y, g)],
    ["dunnTest", dunnTest(y, g)],
  ])("marks each pair of %s, though the names hold its signs", (_, comparisons) => {
    const starred = expect.stringMatching(/^\*+$/);
    expect(marksOf(plotBox(y, g, { comparisons, stars: true }))).toEqual({ "01": starred, "02": "ns", 12: starred });
  });

  test("stands above the values, and no two brackets of a tier meet", () => {
    const tops = readFigure(plotBox(y, g, { comparisons: tukeyHSD(fit) }))
      .lines(".bracket")
      .map((ends) => ends[1][1]);
    expect(Math.min(...tops)).toBeGreaterThan(Math.max(...y));
    expect(new Set(tops).size).toBe(3);
  });

  test("finds groups within the levels of another factor, and all their combinations", () => {
    const both = lm("y ~ g * sex", { y, g, sex });
    const pairsOf = (comparisons) => Object.keys(marksOf(plotBox(y, g, { subgroups: sex, comparisons }))).sort();
    expect(pairsOf(contrast(emmeans(both, "sex", { by: "g" })))).toEqual(["01", "23", "45"]);
    expect(pairsOf(contrast(emmeans(both, "g", { by: "sex" })))).toEqual(["02", "04", "13", "15", "24", "35"]);
    expect(pairsOf(contrast(emmeans(both, ["sex", "g"])).comparisons.slice(0, 2))).toHaveLength(2);
    expectRefusal(() => pairsOf(contrast(emmeans(both, "g"))), "invalid-option", /join no two groups/);
  });

  test("takes one test for two groups alone, and does not round a p-value over a limit", () => {
    const comparisons = { ...tTest(y.slice(0, 18), y.slice(18)), pValue: 0.04996 };
    expect(marksOf(plotBox(y, sex, { comparisons }))).toEqual({ "01": "p < 0.05" });
    expectRefusal(() => plotBox(y, g, { comparisons }), "invalid-option", /pairs of the 3 groups/);
    expectRefusal(() => plotBox(y, sex, { comparisons: tTest(y) }), "invalid-option", /pairs of the 2 groups/);
  });

  test("refuses to guess where two factors have the same levels", () => {
    const [a, b] = [2, 4].map((period) => series(36, (row) => (row % period < period / 2 ? "no" : "yes")));
    const both = aov("y ~ a * b", { y, a, b });
    const within = contrast(emmeans(both, "a", { by: "b" }));
    for (const options of [{ subgroups: b, comparisons: within }, { comparisons: tukeyHSD(both) }]) {
      expectRefusal(() => plotBox(y, a, options), "invalid-option", /not clear which groups/);
    }
  });
});

test("stacked bars reach their column's total, or 100%", () => {
  const counts = table([..."aaabb"], [..."xxyxy"]);
  expectNear(
    readFigure(plotCounts(counts, { stack: "counts" })).bars(),
    [
      [0, 2],
      [0, 1],
      [2, 3],
      [1, 2],
    ],
    2,
  );
  expectNear(
    readFigure(plotCounts(counts, { stack: "shares" }))
      .bars()
      .slice(2),
    [
      [66.67, 100],
      [50, 100],
    ],
    1,
  );
  expectNear(
    readFigure(plotCounts(table([..."aaab"]), { stack: "shares" })).bars(),
    [
      [0, 75],
      [75, 100],
    ],
    1,
  );
});

test("each group's fitted curve has the area of its bars", () => {
  const values = series(400, (row) => normal() + (row < 100 ? 2 : 0));
  const groups = values.map((_, row) => (row < 100 ? "high" : "low"));
  const figure = readFigure(plotHistogram(values, { groups, curve: "normal" }));
  expect(readFigure(plotHistogram(values, { groups: groups.with(0, null) })).legend).toContain("No group");
  const [high, low] = figure.lines('[aria-description="density"]');
  expect(areaUnder(low) / areaUnder(high)).toBeCloseTo(3, 0);
  const [peak] = high.reduce((best, point) => (point[1] > best[1] ? point : best));
  expect(peak).toBeCloseTo(mean(values.slice(0, 100)), 1);
});

test("a narrow figure of many small groups has visible points, a readable axis, and its brackets in one order", () => {
  const [day, diet] = [series(120, (row) => `d${row % 5}`), series(120, (row) => "abc"[row % 3])];
  const weight = diet.map((level, row) => ({ a: 230, b: 480, c: 740 })[level] + 3 * Math.sin(row));
  const comparisons = [...new Set(day)].flatMap((by) => [
    { contrast: "b-a", by, pAdj: 0.0001 },
    { contrast: "c-b", by, pAdj: 0.5 },
  ]);
  const svg = plotMeans(weight, day, { subgroups: diet, comparisons, stars: true, width: "110mm", height: "70mm" });
  const figure = readFigure(svg);
  expect(figure.texts(".significance text")).toEqual([...Array(5).fill("***"), ...Array(5).fill("ns")]);
  expect(svg).toContain(">300<");
  expect(new Set(svg.match(/ r="[\d.]+"/g))).toEqual(new Set([' r="2.5"']));
});
