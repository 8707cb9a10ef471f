// What keeps a figure readable in a journal's column, and the axes and facets of the plots of results.
import { describe, expect, test } from "vitest";
import * as statistics from "../../src/index.js";
import { coefficientName } from "../../src/plot/estimates/terms.js";
import * as plots from "../../src/plot/index.js";
import { cohort } from "../models/survival/cohorts.js";
import { expectRefusal } from "../support/checks.js";
import { series } from "../support/data.js";
import { expectNear, readFigure } from "./geometry.js";

const { aov, contrast, coxph, coxZph, dist, emmeans, hclust, lm, oddsRatio, plsda, prcomp, roc, survfit } = statistics;
const { plot } = plots;

const data = cohort(60);
const { x, z, g } = data;
const heightOf = (svg) => Number(readFigure(svg).all("svg")[0].getAttribute("height"));

describe("in a narrow figure", () => {
  test("a plot stops at a square, unless it has a height", () => {
    const pca = prcomp({ x, z });
    expect(heightOf(plot(pca, { width: 400 }))).toBe(400);
    expect(heightOf(plot(pca, { width: 400, height: 450 }))).toBe(450);
    expect(heightOf(plots.plotQQ(x, { width: 320 }))).toBe(320);
  });

  test("a legend and a title wrap, and lose no word", () => {
    const curve = roc(data.status, x);
    const title = "How well each marker tells the patients who died from the others";
    const [wide, narrow] = [700, 320].map((width) =>
      readFigure(plots.plotRoc({ prothrombin: curve }, { width, title })),
    );
    expect(narrow.legend.length).toBeGreaterThan(wide.legend.length);
    expect(narrow.legend.join(" ")).toBe(wide.legend.join(" "));
    expect(narrow.texts('[aria-label="title"]').join(" ")).toBe(title);
  });

  test("long names take two lines, and the axis keeps its whole name", () => {
    const arm = g.map((level) => `penicillamine ${level}`);
    expect(plot(statistics.tukeyHSD(aov("x ~ arm", { x, arm })), { width: "85mm" })).not.toContain("…");
  });

  test("a forest plot keeps its numbers while the lines have room", () => {
    const fit = coxph("Surv(time, status) ~ g", data);
    expect(plot(fit, { width: "85mm" })).toMatch(/\d to \d/);
    expect(plot(fit, { width: "50mm" })).not.toMatch(/\d to \d/);
  });

  test("the names of a dot plot's genes shrink to their columns", () => {
    const feature = series(40, (at) => `gene${at}`);
    const shares = new Float64Array(40).fill(0.5);
    const table = { feature, group: feature.map(() => "T"), meanExpression: shares, shareExpressing: shares };
    const { all, attribute } = readFigure(plots.plotMarkers({ kind: "cellTable", table }, { width: 400 }));
    expect(attribute(all('[aria-label="x-axis tick label"]')[0], "font-size")).toBeLessThan(400 / 40);
  });

  test("many brackets make the figure taller, and have no numbers beside them", () => {
    const feed = series(36, (row) => `horsebean ${"abcdef"[row % 6]}`);
    const weight = series(36, (row) => 10 * (row % 6) + Math.sin(row));
    const comparisons = statistics.tukeyHSD(aov("weight ~ feed", { weight, feed }));
    const { texts, ticks } = readFigure(plots.plotMeans(weight, feed, { comparisons, width: 320 }));
    expect(texts(".significance text")).toHaveLength(15);
    expect(Number(ticks("y").at(-1))).toBeLessThan(Math.max(...weight));
  });
});

test("coefficients and components are named in words", () => {
  const fit = coxph("Surv(time, status) ~ g + x", data);
  expect(readFigure(plot(fit)).ticks("y").slice(0, 3)).toEqual(["g: b", "g: c", "x"]);
  expect(plot(coxZph(fit))).toContain("g: b");
  expect(coefficientName("armplacebo:age", ["arm", "age"])).toBe("arm: placebo × age");
  expect(coefficientName("t10", ["t", "t1"])).toBe("t10");
  expect(plot(plsda({ x, z }, g, { ncomp: 2 }))).toContain("Component 1 (");
  expect(plots.plotCurve(() => 0.25, [1, 4], { discrete: true })).toContain("Probability");
});

test("an effect size is shown against no effect", () => {
  expect(readFigure(plot(statistics.cohensD([11, 12, 13, 12], [1, 2, 3, 2]))).ticks("x")).toContain("0");
});

test("a volcano and a tree take chosen colours", () => {
  const tested = { estimate: [2, -3, 0.1], pValue: [1e-6, 1e-9, 0.7] };
  expect(plots.plotVolcano(tested, { colors: { Up: "red", Down: "blue" } })).not.toMatch(/#0072b2|#d55e00/);
  const tree = hclust(dist([[0], [9], [1], [7]]));
  expect(plot(tree, { colors: "red" })).toContain("#ff0000");
  expect(plot(tree, { k: 2, colors: { 1: "red" } })).toContain("#ff0000");
});

test("a map of values still takes the colours of the groups that it names", () => {
  const options = { groups: g, values: x };
  expect(plots.plotEmbedding({ x, z }, { ...options, colors: { a: "red" } })).toBe(
    plots.plotEmbedding({ x, z }, options),
  );
});

test("a map refuses named colours that match no group", () => {
  expectRefusal(() => plots.plotEmbedding({ x, z }, { groups: g, colors: { A: "red" } }), "invalid-option", /none of/);
  expectRefusal(
    () => plots.plotEmbedding({ x, z }, { values: x, colors: { a: "red" } }),
    "invalid-option",
    /colours none/,
  );
});

describe("on a logarithmic axis", () => {
  const table = [
    [23, 7],
    [5, 15],
  ];
  /** How far the estimate is along its interval. */
  const shareOf = (svg) => {
    const { all, attribute } = readFigure(svg);
    const [from, , to] = all(".intervals path")[0]
      .getAttribute("d")
      .match(/[\d.]+/g)
      .map(Number);
    return (attribute(all("circle")[0], "cx") - from) / (to - from);
  };

  test("a ratio lies in the middle of its interval, by default", () => {
    expect(shareOf(plot(oddsRatio(table)))).toBeCloseTo(0.5, 3);
    expect(shareOf(plot(oddsRatio(table), { log: false }))).toBeLessThan(0.3);
    const means = emmeans(lm("log(time) ~ g", data), "g", { type: "response" });
    expect(shareOf(plot(contrast(means)))).toBeCloseTo(0.5, 3);
    expect(shareOf(plot(means, { log: true }))).toBeCloseTo(0.5, 3);
  });

  test("a difference or a negative mean is refused", () => {
    const means = emmeans(lm("y ~ g", { y: x.map((value) => value - 100), g }), "g");
    expectRefusal(() => plot(contrast(means), { log: true }), "invalid-option", /no option "log"/);
    expectRefusal(() => plot(means, { log: true }), "invalid-option", /logarithmic axis cannot show/);
  });

  test("each halving of survival is a step of one size", () => {
    const halving = survfit("Surv(time, status) ~ 1", { time: [1, 1, 2, 3], status: [1, 1, 1, 1] });
    const path = readFigure(plot(halving, { log: true }))
      .all(".curve path")[0]
      .getAttribute("d");
    const [whole, half, quarter] = new Set(path.match(/(?<=,)[\d.]+/g).map(Number));
    expect(half - whole).toBeCloseTo(quarter - half, 2);
  });

  test("a power law has a correlation of 1, and doubling times are evenly spaced", () => {
    const dose = [1, 2, 4, 8];
    expect(plots.plotPairs({ dose, effect: dose.map((value) => value ** 4) }, { log: true })).toContain("r = 1.00");
    const [line] = readFigure(plots.plotProfiles([dose], { times: dose, log: "x" })).lines(".line");
    expectNear(line[1][0] - line[0][0], line[3][0] - line[2][0]);
    expectRefusal(() => plots.plotProfiles([dose], { log: "x" }), "invalid-option", /needs times/);
  });
});

test("scores in facets keep their names and their axes", () => {
  const pca = prcomp([
    [1, 2],
    [2, 1],
    [7, 8],
    [9, 6],
  ]);
  const { texts, all, ticks } = readFigure(plot(pca, { facets: [..."uvuv"], labels: [..."ABCD"] }));
  expect(texts(".facet text")).toEqual(["u", "v"]);
  expect(all("circle")).toHaveLength(4);
  const named = texts().filter((text) => /^[A-D]$/.test(text));
  expect([named.slice(0, 2).sort(), named.slice(2).sort()]).toEqual([
    ["A", "C"],
    ["B", "D"],
  ]);
  const half = ticks("x").length / 2;
  expect(ticks("x").slice(0, half)).toEqual(ticks("x").slice(half));
});
