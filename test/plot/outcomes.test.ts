import { describe, expect, test } from "vitest";
import { coxph, coxZph, cvGlmnet, doseResponse, glm, lm, survdiff, survfit } from "../../src/index.js";
import { plot, plotForest, plotSurvival } from "../../src/plot/index.js";
import { cohort } from "../models/survival/cohorts.js";
import { expectRefusal } from "../support/checks.js";
import { normals, randomMatrix, series } from "../support/data.js";
import { expectNear, heightsOf, readFigure } from "./geometry.js";

const data = cohort(90);

describe("plotSurvival", () => {
  test("steps down at the events, and marks each censoring on its step", () => {
    const own = { time: [2, 3, 5, 8], status: [1, 0, 1, 0] };
    const figure = readFigure(plotSurvival(survfit("Surv(time, status) ~ 1", own), { atRisk: false }));
    const [curve] = figure.lines(".curve");
    expectNear(curve.slice(0, 5).flat(), [0, 1, 2, 1, 2, 0.75, 5, 0.75, 5, 0.375], 2);
    expectNear(curve.at(-1), [8, 0.375], 2);
    expect(figure.all(".censored path")).toHaveLength(2);
  });

  test.each(["Surv(time, status)", "Surv(entry, time, status)"])("counts those at risk under %s", (response) => {
    const figure = readFigure(plot(survfit(`${response} ~ g`, data)));
    const hasEntered = (row, at) => !response.includes("entry") || data.entry[row] < at || data.entry[row] === 0;
    const countAt = (level, at) =>
      data.time.filter((time, row) => data.g[row] === level && time >= at && hasEntered(row, at)).length;
    const expected = [..."abc"].flatMap((level) => figure.ticks("x").map((tick) => countAt(level, Number(tick))));
    expect(expected.length).toBeGreaterThan(9);
    expect(figure.texts(".at-risk text").map(Number)).toEqual(expected);
  });

  test("gives the test's p-value, and keeps a label as text", () => {
    const own = { ...data, g: data.x.map((x) => (x > 0 ? "<b>" : "low")) };
    const formula = "Surv(time, status) ~ g";
    const figure = readFigure(plotSurvival(survfit(formula, own), { test: survdiff(formula, own) }));
    expect(figure.legend).toEqual(["<b>", "low", "95% intervals", expect.stringMatching(/^Log-rank p/)]);
  });

  test("does not grow with the cohort", () => {
    const sizeFor = (rows) => {
      const own = { time: series(rows, (row) => row + 1), status: series(rows, (row) => row % 2) };
      return plot(survfit("Surv(time, status) ~ 1", own)).length;
    };
    expect(sizeFor(40_000)).toBeLessThan(1.1 * sizeFor(4000));
  });
});

describe("plotForest", () => {
  test("gives each ratio and its interval", () => {
    const fit = coxph("Surv(time, status) ~ x + g", data);
    const numbers = readFigure(plotForest(fit))
      .texts()
      .filter((text) => text.includes(" to "));
    expectNear(
      numbers.map((text) => text.match(/[\d.]+/g).map(Number)),
      fit.coefficients.map(({ hazardRatio, ratioLower, ratioUpper }) => [hazardRatio, ratioLower, ratioUpper]),
      1,
    );
  });

  test("gives no finite ratio to a group without events", () => {
    const own = { ...data, status: data.status.map((status, row) => (data.g[row] === "c" ? 0 : status)) };
    expect(readFigure(plot(coxph("Surv(time, status) ~ g", own))).texts()).toContain("0 (0 to ∞)");
  });

  test("names the ratio by the link, and refuses coefficients that are none", () => {
    expect(plotForest(glm("status ~ x", data, { family: "binomial" }))).toContain("Odds ratio");
    expect(plotForest(glm("time ~ x", data, { family: "poisson" }))).toContain("Ratio of means");
    expectRefusal(() => plotForest(glm("z ~ x", data, { family: "gaussian" })), "invalid-argument", /identity link/);
  });
});

test("the test of proportional hazards has a point for each event and coefficient", () => {
  const figure = readFigure(plot(coxZph(coxph("Surv(time, status) ~ x + z", data))));
  expect(figure.dots()).toHaveLength(2 * data.status.filter(Boolean).length);
  expect(figure.all(".trend path")).toHaveLength(2);
});

test("the lasso's path names the panel, and has an error for each penalty", () => {
  const x = { ...randomMatrix(60, 5), colNames: [..."abcde"] };
  const fit = cvGlmnet(
    x,
    series(60, (row) => 3 * x.data[5 * row + 2] + data.z[row]),
  );
  const figure = readFigure(plot(fit));
  expect(fit.panel[0].term).toBe("c");
  expect(figure.legend.slice(0, -2)).toEqual(fit.panel.map(({ term }) => term));
  expect(figure.all(".errors circle")).toHaveLength(fit.lambda.length);
});

test("doses stand at even steps by their ratios, with 0 apart on the left", () => {
  const normal = normals(1);
  const dose = [0, 0.01, 0.1, 1, 10, 100];
  const response = dose.map((own) => 100 / (1 + own) + normal() / 10);
  const figure = readFigure(plot(doseResponse("response ~ dose", { dose, response })));
  const places = figure.all("circle").map((dot) => figure.attribute(dot, "cx"));
  const gaps = places.slice(1).map((place, at) => place - places[at]);
  expect(figure.ticks("x")[0]).toBe("0");
  expect(gaps[0]).toBeGreaterThan(20);
  expectNear(gaps.slice(2), [gaps[1], gaps[1], gaps[1]], 0);
  expectNear(heightsOf(figure.dots()), response, 0);
});

test("a spline is drawn over its variable", () => {
  const x = series(40, (row) => row / 4);
  const [curve] = readFigure(plot(lm("y ~ ns(x, df = 6)", { x, y: x.map(Math.sin) }))).lines(".fit");
  expect(curve.length).toBeGreaterThan(40);
  for (const [at, height] of curve) expect(Math.abs(height - Math.sin(at))).toBeLessThan(0.15);
});
