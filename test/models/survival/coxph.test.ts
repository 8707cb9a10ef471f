import { describe, expect, test } from "vitest";
import {
  anova,
  confint,
  contrast,
  coxph,
  coxScreen,
  coxZph,
  emmeans,
  format,
  lm,
  logCpm,
  predict,
  residuals,
  revive,
  serialize,
  survdiff,
  survfit,
  tidy,
  transpose,
} from "../../../src/index.js";
import { codesOf, expectHonestMemoryEstimate, expectRefusal, expectSameOnAnyThreads } from "../../support/checks.js";
import { randomMatrix, series } from "../../support/data.js";
import { simulators } from "../../support/measurements.js";
import { cohort, slowLogLik } from "./cohorts.js";

const data = cohort(90);
const estimatesOf = (fit) => fit.coefficients.map(({ estimate }) => estimate);

describe("the fit", () => {
  test.each([
    [7, "efron", false],
    [40, "efron", true],
    [41, "breslow", true],
    [150, "efron", false],
  ])("of %i late entrants with %s's ties is the maximum of the likelihood as defined", (rows, ties, hasStrata) => {
    const own = cohort(rows, rows);
    const fit = coxph(`Surv(entry, time, status) ~ x${hasStrata ? " + strata(g)" : ""}`, own, { ties });
    const settings = { isEfron: ties === "efron", strata: hasStrata ? own.g : undefined };
    const at = (slope) =>
      slowLogLik(
        own,
        own.x.map((x) => slope * x),
        settings,
      );
    const [{ estimate, stdError }] = fit.coefficients;
    const step = 1e-3 * stdError;
    expect(fit.logLik).toBeCloseTo(at(estimate), 9);
    expect(fit.nullLogLik).toBeCloseTo(at(0), 9);
    expect((at(estimate + step) - at(estimate - step)) / 1e-3).toBeCloseTo(0, 5);
    expect((2 * at(estimate) - at(estimate + step) - at(estimate - step)) / 1e-6).toBeCloseTo(1, 4);
  });

  test("is the same when each row is cut in two at some time", () => {
    const cuts = data.time.map((time) => time * 0.37);
    const twice = (values) => [...values, ...values];
    const halves = {
      from: [...cuts.map(() => 0), ...cuts],
      to: [...cuts, ...data.time],
      status: [...cuts.map(() => 0), ...data.status],
      x: twice(data.x),
    };
    const [whole, split] = [coxph("Surv(time, status) ~ x", data), coxph("Surv(from, to, status) ~ x", halves)];
    expect(split.logLik).toBeCloseTo(whole.logLik, 10);
    expect(split.concordance).toBeCloseTo(whole.concordance, 12);
  });

  test("takes times that differ by rounding as tied, and is the same in any unit and origin", () => {
    const moved = { ...data, time: data.time.map((time, row) => row / 10 + time / 365.25 - row / 10) };
    const fit = coxph("Surv(time, status) ~ I(1e6 * x + 1e9)", moved);
    expect(1e6 * estimatesOf(fit)[0]).toBeCloseTo(estimatesOf(coxph("Surv(time, status) ~ x", data))[0], 9);
  });

  test("counts the concordant pairs", () => {
    const fit = coxph("Surv(entry, time, status) ~ g", data);
    const { entry, time, status } = data;
    const risk = predict(fit).fit;
    const pairs = time.flatMap((now, a) =>
      time.flatMap((other, b) => {
        const outlives = status[a] && entry[b] < now && (other > now || (other === now && !status[b]));
        return outlives ? (1 + Math.sign(risk[a] - risk[b])) / 2 : [];
      }),
    );
    expect(fit.concordance).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 12);
  });

  test("with whole weights is, under Breslow's ties, that of the repeated rows", () => {
    const weights = series(90, (row) => 1 + (row % 2));
    const rows = weights.flatMap((count, row) => series(count, () => row));
    const repeated = Object.fromEntries(Object.entries(data).map(([name, all]) => [name, rows.map((row) => all[row])]));
    const [a, b] = [
      coxph("Surv(time, status) ~ x", data, { ties: "breslow", weights }),
      coxph("Surv(time, status) ~ x", repeated, { ties: "breslow" }),
    ];
    expect(a.coefficients[0].stdError).toBeCloseTo(b.coefficients[0].stdError, 12);
    const [curveA, curveB] = [a, b].map((fit) => survfit(fit, { x: [1] }).curves[0]);
    expect([curveA.n, curveA.events, curveA.atRisk]).toEqual([curveB.n, curveB.events, curveB.atRisk]);
    expectRefusal(
      () => coxph("Surv(time, status) ~ x", data, { weights: data.x.map(Math.abs) }),
      "invalid-option",
      /whole/,
    );
  });

  test("leaves out what the strata or earlier columns determine", () => {
    const fit = coxph("Surv(time, status) ~ x + I(2 * x) + g + strata(g)", data);
    expect(estimatesOf(fit).map(Number.isNaN)).toEqual([false, true, true, true]);
    expect([fit.df, codesOf(fit)]).toEqual([1, ["aliased"]]);
  });

  test("is not swayed by a huge value that is fitted perfectly, whether or not it enters late", () => {
    const plain = { entry: series(7, () => 0), time: [1, 2, 4, 5, 6, 7, 3], status: series(7, () => 1) };
    const x = [3, 1, 2, -1, 0, -2];
    const without = coxph("Surv(time, status) ~ x", { ...plain, x: [...x, null] });
    const late = coxph("Surv(entry, time, status) ~ x", { ...plain, entry: plain.entry.with(6, 2.5), x: [...x, 1000] });
    const first = coxph("Surv(time, status) ~ x", { ...plain, time: plain.time.with(6, 0.5), x: [...x, 1e5] });
    for (const fit of [late, first]) {
      expect(fit.warnings).toEqual([]);
      expect(estimatesOf(fit)[0]).toBeCloseTo(estimatesOf(without)[0], 6);
    }
  });

  test("does not depend on the threads, and says what memory it needs", async () => {
    const large = cohort(30_000);
    const fit = () => coxph("Surv(entry, time, status) ~ x * g + z", large).coefficients;
    await expectSameOnAnyThreads(fit);
    await expectHonestMemoryEstimate(fit);
  });
});

describe("a coefficient that runs to infinity is flagged", () => {
  const drifting = (fit) => fit.diagnostics.find(({ code }) => code === "separation")?.facts.terms;

  test("for a group without events, whose test by the likelihood ratio still holds", () => {
    const own = { ...data, status: data.status.map((status, row) => (data.g[row] === "c" ? 0 : status)) };
    const fit = coxph("Surv(time, status) ~ x + g", own);
    expect(fit).toMatchObject({ separated: true, converged: false });
    expect(drifting(fit)).toEqual(["gc"]);
    const rest = coxph("Surv(time, status) ~ x + g", { ...own, g: own.g.map((g) => (g === "c" ? null : g)) });
    expect(estimatesOf(fit)[0]).toBeCloseTo(estimatesOf(rest)[0], 8);
    expect(anova(fit).table[1].pValue).toBeLessThan(1e-6);
  });

  test.each([1, 2, 3])("for %i carriers who die first, in a cohort of any size", (carriers) => {
    for (let rows = 10; rows <= 1000; rows += 30) {
      const own = {
        time: series(rows, (row) => row + 1),
        status: series(rows, () => 1),
        x: series(rows, (row) => +(row < carriers)),
      };
      const fit = coxph("Surv(time, status) ~ x", own);
      const screen = coxScreen({ x: own.x }, "Surv(time, status) ~ 1", own);
      expect([rows, drifting(fit), screen.estimate[0]]).toEqual([rows, ["x"], Infinity]);
      expect(screen.statistic[0]).toBeCloseTo(fit.statistic, 5);
    }
  });

  test("for carriers who die as soon as they have entered", () => {
    for (let seed = 1; seed <= 40; seed++) {
      const own = { ...cohort(20 + seed, seed), mark: series(20 + seed, (row) => +(row < 2)) };
      for (const row of [0, 1]) [own.entry[row], own.time[row], own.status[row]] = [2.1 + 3 * row, 2.2 + 3 * row, 1];
      const fit = coxph("Surv(entry, time, status) ~ x + mark", own);
      const screen = coxScreen({ mark: own.mark }, "Surv(entry, time, status) ~ x", own);
      expect([seed, drifting(fit), screen.estimate[0]]).toEqual([seed, ["mark"], Infinity]);
    }
  });

  test("for a measurement that puts the events in their order", () => {
    for (let seed = 1; seed <= 20; seed++) {
      const own = cohort(5 * seed + 3, seed);
      const fit = coxph("Surv(time, status) ~ x + z", { ...own, time: own.x.map((x) => Math.exp(-x)) });
      expect([seed, drifting(fit)?.[0]]).toEqual([seed, "x"]);
    }
  });
});

describe("after the fit", () => {
  const fit = coxph("Surv(time, status) ~ x + g", data);
  const [slope, b] = fit.coefficients;

  test("predictions, limits and contrasts are of hazard ratios", () => {
    const { fit: risks } = predict(fit, { x: [0, 1, 0], g: ["a", "a", "b"] }, { type: "response" });
    expect(risks[1] / risks[0]).toBeCloseTo(slope.hazardRatio, 12);
    expect(Math.exp(confint(fit)[1].upper)).toBeCloseTo(b.ratioUpper, 12);
    const [first] = contrast(emmeans(fit, "g", { type: "response" }), "pairwise", { adjust: "none" }).comparisons;
    expect(first.contrast).toBe("b/a");
    expect([first.estimate, first.lower]).toEqual([
      expect.closeTo(b.hazardRatio, 12),
      expect.closeTo(b.ratioLower, 10),
    ]);
    expect(tidy(fit).hazardRatio).toHaveLength(3);
    expect(format(fit)).toMatch(/^Cox model: Surv\(time, status\) ~ x \+ g\n90 rows, \d+ events.*hazardRatio/s);
  });

  test("terms and nested fits are tested by the likelihood ratio", () => {
    const smaller = coxph("Surv(time, status) ~ x", data);
    const comparison = anova(smaller, fit);
    expect(comparison).toMatchObject({ df: 2, warnings: [] });
    for (const type of [1, 2, 3]) expect(anova(fit, { type }).table[1].statistic).toBeCloseTo(comparison.statistic, 8);
    const stratified = coxph("Surv(time, status) ~ x + z + strata(g)", data);
    expectRefusal(() => anova(smaller, stratified), "invalid-argument", /same strata/);
  });

  test("the martingale residuals sum to 0, and are orthogonal to each column", () => {
    const own = residuals(fit);
    expect(own.reduce((a, b) => a + b)).toBeCloseTo(0, 10);
    expect(own.reduce((sum, residual, row) => sum + residual * data.x[row], 0)).toBeCloseTo(0, 7);
  });

  test("a revived fit predicts the same curves, which are powers of one another", () => {
    const subjects = { x: [0, 1], g: ["a", "a"] };
    const { curves } = survfit(fit, subjects);
    expect(survfit(revive(serialize(fit)), subjects).curves).toEqual(curves);
    expect(curves[1].survival[4]).toBeCloseTo(curves[0].survival[4] ** slope.hazardRatio, 12);
    expectRefusal(() => survfit(fit, { x: [0, null], g: ["a", "a"] }), "invalid-argument", /row 1/);
  });

  test("hazards that cross are not proportional, and events at one time have no test", () => {
    const crossing = {
      time: series(80, (row) => (row < 40 ? 10 + row / 8 : (row - 39) ** 2 / 40)),
      status: series(80, () => 1),
      g: series(80, (row) => +(row < 40)),
    };
    expect(codesOf(coxZph(coxph("Surv(time, status) ~ g", crossing)))).toEqual(["not-proportional"]);
    const tied = coxZph(coxph("Surv(time, status) ~ x", { ...data, time: data.time.map(() => 1) }));
    expect([tied.table[0].pValue, codesOf(tied)]).toEqual([NaN, ["too-few-times"]]);
  });
});

describe("a screen", () => {
  const genes = randomMatrix(90, 70);
  const columns = transpose(genes);
  const gene = (col) => columns.data.slice(90 * col, 90 * (col + 1));

  test("gives each feature the fit that it would have alone, on the samples that have it", () => {
    const x = { whole: gene(0), gaps: gene(1).map((value, row) => (row % 7 ? 1e4 + value : NaN)) };
    const formula = "Surv(entry, time, status) ~ x + strata(g)";
    const screen = coxScreen(x, formula, { ...data, x: data.x.with(3, null) });
    expect(screen).toMatchObject({ feature: ["whole", "gaps"], n: 89, omitted: 1 });
    for (const [at, own] of Object.values(x).entries()) {
      const fit = coxph(`${formula} + own`, { ...data, x: data.x.with(3, null), own });
      expect(screen.estimate[at]).toBeCloseTo(fit.coefficients[1].estimate, 8);
      expect(screen.stdError[at]).toBeCloseTo(fit.coefficients[1].stdError, 5);
      expect(screen.pValue[at]).toBeCloseTo(anova(fit).table[1].pValue, 8);
    }
  });

  test("has no test of what is constant, a covariate, or missing for every event", () => {
    const x = {
      flat: data.x.map(() => 0.1),
      copy: data.x.map((own) => 3 * own + 1),
      lost: data.z.map((z, row) => (data.status[row] ? NaN : z)),
      z: data.z,
    };
    const screen = coxScreen(x, "Surv(time, status) ~ x", data);
    expect(Array.from(screen.pAdj, Number.isNaN)).toEqual([true, true, true, false]);
    expect([codesOf(screen), screen.strongest.length]).toEqual([["features-untested"], 1]);
  });

  test("matches the samples by name, and does not depend on the threads", async () => {
    const id = series(90, (row) => `p${row}`);
    const backwards = Object.fromEntries(
      Object.entries({ id, ...data }).map(([name, all]) => [name, all.toReversed()]),
    );
    const byName = coxScreen({ ...genes, rowNames: id }, "Surv(time, status) ~ 1", backwards);
    expect(byName.pValue).toEqual(coxScreen(genes, "Surv(time, status) ~ 1", data).pValue);
    await expectSameOnAnyThreads(() => coxScreen(randomMatrix(90, 1500), "Surv(time, status) ~ x", data).statistic);
  });
});

test("confint takes the level that the model was fitted with", () => {
  const fit = coxph("Surv(time, status) ~ x", data, { confLevel: 0.8 });
  expect(Math.exp(confint(fit)[0].upper)).toBeCloseTo(fit.coefficients[0].ratioUpper, 12);
  expect(confint(fit, { level: 0.95 })).toEqual(confint(coxph("Surv(time, status) ~ x", data)));
});

test("coxScreen tests raw counts of genes as log2 counts per million, unless it is told not to", () => {
  const counts = simulators(90, 600, 1).counts["read counts"]();
  const screen = (x, options?) => coxScreen(x, "Surv(time, status) ~ 1", data, options);
  expect(codesOf(screen(counts))).toContain("took-log-cpm");
  expect(screen(counts).pValue).toEqual(screen(logCpm(counts)).pValue);
  const own = data.x.map((_, row) => counts.data[row * counts.cols]);
  const { pValue } = coxph("Surv(time, status) ~ own", { ...data, own });
  expect(screen(counts, { logCpm: false }).pValue[0]).toBeCloseTo(pValue, 8);
});

test("coxScreen refuses a sample without counts, which has none per million", () => {
  const counts = simulators(90, 600, 1).counts["read counts"]();
  counts.data.fill(0, 0, counts.cols);
  expectRefusal(() => coxScreen(counts, "Surv(time, status) ~ 1", data), "degenerate-data", /sample.*has no counts/);
});

test("Surv and strata belong to survival, and survival needs Surv", () => {
  expectRefusal(() => lm("Surv(time, status) ~ x", data), "invalid-argument", /Surv\(\) is for.*coxph/s);
  expectRefusal(() => lm("time ~ x + strata(g)", data), "invalid-argument", /strata\(\) is for/);
  for (const method of [coxph, survfit, survdiff]) {
    expectRefusal(() => method("time ~ g", data), "invalid-argument", /Surv\(time, status\) ~ arm/);
  }
});
