// Replicates, steps within folds, held-out curves and tests of all features.
import { describe, expect, test } from "vitest";
import * as e from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { matrixOf, normals, randomMatrix, series, uniforms } from "../support/data.js";

const { crossValidate, plsda, predict, roc, testFeatures } = e;
const close = (values, digits = 10) => Array.from(values, (value) => expect.closeTo(value, digits));
const column = (x, col) => e.toRows(x).map((row) => row[col]);
const meanLog = (values) => e.mean(values.map(Math.log2), { naRm: true });
const alternating = (rows) => Array.from({ length: rows }, (_, row) => (row % 2 ? "case" : "control"));

/** Noise for each subject, measured three times. */
function triplicated(subjects, cols, noise) {
  const [truth, normal] = [randomMatrix(subjects, cols, 7), normals(8)];
  const groups = Array.from({ length: 3 * subjects }, (_, row) => Math.floor(row / 3));
  const x = matrixOf(groups.length, cols, (row, col) => truth.data[groups[row] * cols + col] + noise * normal());
  return { x, groups, y: groups.map((subject) => (subject % 2 ? "case" : "control")) };
}

describe("replicates", () => {
  const { x, y, groups } = triplicated(24, 100, 0.3);

  test("triplicated noise validates only if its rows are declared independent", () => {
    expect(plsda(x, y, { groups: false }).q2[1]).toBeGreaterThan(0.7);
    const [given, found] = [plsda(x, y, { groups }), plsda(x, y)];
    expect(given.q2[1]).toBeLessThan(0.1);
    expect([...found.groups]).toEqual(groups);
    expect(found.q2).toEqual(given.q2);
    expect(found.diagnostics[0]).toMatchObject({
      code: "grouped-replicates",
      severity: "warning",
      facts: { groups: 24 },
    });
    const { folds, verdict } = crossValidate("svm", x, y);
    expect([...folds]).toEqual(groups.map((subject) => folds[3 * subject]));
    expect(verdict).not.toBe("better");
    expect(e.pls(x, groups).q2[1]).toBeLessThan(0.2);
  });

  test("a forest leaves whole groups out of the bag", () => {
    const grow = (options) => e.randomForest(x, y, { trees: 100, ...options });
    expect(grow({ groups: false }).verdict).toBe("better");
    const found = grow();
    expect(found.verdict).toBe("chance");
    expect(found.diagnostics[0].code).toBe("grouped-replicates");
    expect(grow({ groups }).oobError).toBe(found.oobError);
  });

  test.each([
    [(subject, run) => `P${subject}_${run}`, 24],
    [(subject, run) => `P${subject}${"abc"[run]}`, 24],
    [(subject, run) => `urine ${subject} rep${run}`, 24],
    [(subject, run) => `P${subject}${run}`, 0],
    [(subject, run) => `${subject % 2 ? "ko" : "wt"}_${3 * subject + run}`, 0],
  ])("names show replicates that the values do not: %#", (name, count) => {
    const rowNames = groups.map((subject, row) => name(subject, row % 3));
    expect(new Set(plsda({ ...randomMatrix(72, 4), rowNames }, y).groups).size).toBe(count);
  });

  test("tight classes, large clusters and equal rows of a few codes are no replicates", () => {
    const tight = triplicated(8, 30, 0.01);
    expect(plsda(tight.x, tight.groups).groups).toBeUndefined();
    const [normal, uniform] = [normals(1), uniforms(1)];
    const clusters = matrixOf(80, 20, (row, col) => normal() + 30 * (col === row % 4));
    const codes = matrixOf(80, 5, () => Math.round(uniform()));
    for (const data of [clusters, codes]) expect(plsda(data, alternating(80)).groups).toBeUndefined();
  });

  test("a permutation moves whole groups where the class is constant, and stays within them where it is not", () => {
    const subjects = [0, 0, 0, 1, 1, 2, 3, 3, 4, 4, 5, 5];
    const seen = [];
    const spy = (rows, labels) => {
      seen.push(new Map(labels.map((label, at) => [rows.data[at], label])));
      return (others) => ({ classes: new Array(others.rows).fill("a") });
    };
    crossValidate(
      spy,
      subjects.map((_, row) => [row]),
      [..."aaabbabbabab"],
      { groups: subjects, permutations: 20 },
    );
    for (const labels of seen) {
      expect([labels.get(1), labels.get(2), labels.get(4)]).toEqual([labels.get(0), labels.get(0), labels.get(3)]);
      if (labels.has(8)) expect(labels.get(8)).not.toBe(labels.get(9));
    }
    for (const row of [0, 8]) expect(new Set(seen.map((labels) => labels.get(row))).size).toBe(3);
  });

  test("an effect within pairs is found", () => {
    const { x, groups } = triplicated(12, 5, 0.2);
    const y = groups.map((_, row) => (row % 3 ? "before" : "after"));
    const shifted = matrixOf(36, 5, (row, col) => x.data[row * 5 + col] + 3 * (y[row] === "after" && col < 2));
    expect(plsda(shifted, y, { groups, permutations: 99 }).permutation.pValue).toBe(0.01);
  });

  test("groups that leave nothing to validate are refused", () => {
    expectRefusal(() => plsda(x, y, { groups: y }), "degenerate-data", /one group for each class/);
    expectRefusal(() => plsda(x, y, { groups: groups.with(4, null) }), "invalid-argument", /no label for sample 4/);
  });

  test("the interval of a held-out curve and the tests of features count subjects, not rows", () => {
    const exact = triplicated(24, 3, 0);
    const model = plsda(exact.x, exact.y, { groups });
    const once = (values) => values.filter((_, row) => row % 3 === 0);
    const single = roc(once(y), once(column(model.heldOut, 0)), { direction: "<" });
    expect(roc(model).variance).toBeCloseTo(single.variance, 12);
    const tests = testFeatures(exact.x, y, { groups });
    expect(tests.pValue).toEqual(testFeatures(once(e.toRows(exact.x)), once(y)).pValue);
  });
});

describe("steps within folds", () => {
  const y = alternating(40);
  const [normal, uniform] = [normals(3), uniforms(3)];
  const intensities = matrixOf(40, 15, (row, col) => {
    const level = 8 + col / 2 + (row % 5) / 3 + normal() / 2 + (col < 2 ? 2 * (row % 2) : 0);
    return uniform() < 0.05 ? 0 : 2 ** level;
  });
  const steps = { normalize: "pqn", log: true, impute: "knn", select: 3 };

  test("features chosen from noise validate at chance, though not if they were chosen beforehand", () => {
    const studies = Array.from({ length: 16 }, (_, seed) => randomMatrix(40, 400, seed + 1));
    const options = { folds: 4, groups: false };
    const scoreOf = (x, select) => crossValidate("lda", x, y, { ...options, select }).balancedAccuracy;
    const models = studies.map((x) => plsda(x, y, { ...options, select: 10 }));
    const chosen = studies.map((x, at) => e.toRows(x).map((row) => models[at].preparation.kept.map((col) => row[col])));
    // The studies are independent, so their own spread gives the error of their mean.
    const chanceOf = (scores, mu) => e.tTest(scores, { mu, alternative: "greater" }).pValue;
    expect(
      chanceOf(
        studies.map((x) => scoreOf(x, 10)),
        0.5,
      ),
    ).toBeGreaterThan(0.01);
    expect(
      chanceOf(
        chosen.map((x) => scoreOf(x)),
        0.75,
      ),
    ).toBeLessThan(0.01);
    expect(
      chanceOf(
        models.map(({ q2 }) => q2[1]),
        0,
      ),
    ).toBeGreaterThan(0.5);
    expect(plsda(chosen[0], y).q2[1]).toBeGreaterThan(0.4);
  });

  test("a forest of chosen features claims no error of its own", () => {
    const forest = e.trainModel({ method: "randomForest", trees: 50 }, randomMatrix(40, 400, 1), y, { select: 10 });
    expect(forest).toMatchObject({ verdict: "untested", oobError: NaN });
    expect(e.format(forest)).not.toMatch(/Out-of-bag|against guessing|NaN/);
  });

  test("a few measurements pass for amounts, however little they spread", () => {
    const ratings = matrixOf(40, 12, (_, col) => 6 + col / 3 + normal() / 3);
    expect(e.trainModel("lda", ratings, y, { log: true }).preparation.log).toBe("intensities");
  });

  test.each([2, 3])("with %i classes, each fold is predicted by the model of the others' raw rows", (count) => {
    const classes = y.map((_, row) => "abc"[row % count]);
    const rows = e.toRows(intensities);
    const { folds, probabilities } = crossValidate("plsda", intensities, classes, steps);
    const { heldOut } = plsda(intensities, classes, steps);
    const within = (list, isInside) => list.filter((_, row) => (folds[row] === 2) === isInside);
    const model = e.trainModel("plsda", within(rows, false), within(classes, false), steps);
    const expected = close(predict(model, within(rows, true)).probabilities.data);
    expect(within(e.toRows(probabilities), true).flatMap((row) => [...row])).toEqual(expected);
    const shareOf = (list, code) => list.filter((level) => level === "abc"[code]).length / list.length;
    const shifts = series(count, (code) => shareOf(classes, code) - shareOf(within(classes, false), code));
    const shares = within(e.toRows(heldOut), true).flatMap((row) => {
      const weights = Array.from(row, (fit, code) => Math.max(fit - shifts[code], 0));
      return weights.map((weight) => weight / e.sum(weights));
    });
    expect(shares).toEqual(expected);
  });

  test("the held-out fits of PLS-DA do not rank noise backwards", () => {
    const classes = alternating(12);
    const areas = series(100, (seed) => roc(plsda(randomMatrix(12, 300, seed + 1), classes, { groups: false })).auc);
    expect(Math.abs(e.mean(areas) - 0.5)).toBeLessThan(0.06);
  });

  test("each permutation of PLS chooses its own features", () => {
    const { permutation } = plsda(intensities, y, { ...steps, permutations: 39 });
    expect(permutation.pValue).toBe(0.025);
    expect(e.mean(permutation.q2)).toBeLessThan(0);
  });

  test.each(["lda", "glm"])("a saved %s takes new rows as its own were given, with zeros and gaps", (method) => {
    const model = e.trainModel(method, intensities, y, { log: true, select: 2 });
    expect(model.preparation.kept).toEqual([0, 1]);
    const [first] = e.toRows(intensities);
    const half = Math.min(...column(intensities, 0).filter(Boolean)) / 2;
    const saved = e.revive(e.serialize(model));
    const [zero, gap, filled] = [0, NaN, half].map((value) => e.tidy(predict(saved, [first.with(0, value)])));
    expect(zero).toEqual(gap);
    expect(Object.values(zero).at(-1)).toEqual(close(Object.values(filled).at(-1)));
  });

  test("logarithms are not taken twice", () => {
    const logs = matrixOf(40, 30, (_, col) => 6 + col / 3 + normal() / 3);
    expectRefusal(() => plsda(logs, y, { log: true }), "invalid-argument", /logarithms already.*Leave out log/);
    expect(plsda(logs, y, { log: true, values: "intensities" }).preparation.log).toBe("intensities");
  });
});

describe("generalized linear models and curves", () => {
  const normal = normals(5);
  const status = alternating(30);
  const data = { a: status.map((level) => normal() + (level === "case")), b: status.map(normal), status };
  const x = { a: data.a, b: data.b };
  const loo = { folds: "loo" };

  test("a name, a formula and a fit all give the chances of fits without each row", () => {
    const ill = status.map((level) => Number(level === "case"));
    const slow = ill.map((_, row) => {
      const fit = e.glm("ill ~ a + b", { ...x, ill: ill.with(row, null) }, { family: "binomial" });
      return predict(fit, x, { type: "response" }).fit[row];
    });
    const results = [
      crossValidate("glm", x, status, loo),
      crossValidate(e.glm, x, ill, loo),
      crossValidate("status ~ a + b", data, loo),
      crossValidate(e.glm("status ~ a + b", data, { family: "binomial" }), loo),
    ];
    for (const result of results) {
      const curve = roc(result);
      expect(["case", "1"]).toContain(result.positive);
      expect([...curve.predictor]).toEqual(close(slow, 6));
      expect(curve.auc).toBe(roc(ill, slow, { direction: "<" }).auc);
    }
  });

  test("a linear fit has the errors that its leverages give, and groups follow the rows that it omitted", () => {
    const fit = e.lm("a ~ b", { ...data, b: data.b.with(0, null) });
    const { hat } = e.influence(fit);
    const errors = e.residuals(fit).map((residual, row) => residual / (1 - hat[row]));
    expect(crossValidate(fit, loo).rmse).toBeCloseTo(Math.hypot(...errors) / Math.sqrt(29), 10);
    const { groups } = crossValidate(fit, { groups: status.map((_, row) => row >> 1) });
    expect([...groups.subarray(0, 3)]).toEqual([0, 1, 1]);
  });

  test("the cases are the class that is no control, unless a factor or an option says otherwise", () => {
    const reversed = e.factor(status, { levels: ["case", "control"] });
    expect([plsda(x, status).positive, plsda(x, reversed).positive]).toEqual(["case", "control"]);
    expect(roc(status, data.a).levels).toEqual(["control", "case"]);
    expect(roc(plsda(x, status), { positive: "control" }).levels).toEqual(["case", "control"]);
    const three = crossValidate(
      "lda",
      x,
      status.map((_, row) => "abc"[row % 3]),
    );
    expectRefusal(() => roc(three), "invalid-argument", /Set positive/);
    expect(roc(three, { positive: "b" })).toMatchObject({ levels: ["not b", "b"], cases: 10, direction: "<" });
  });

  test("the best threshold is Youden's, or the closest to the corner", () => {
    const ill = [0, 0, 0, 1, 0, 1, 0, 1, 1, 1];
    const values = ill.map((_, row) => row);
    expect(roc(ill, values).best).toEqual({ criterion: "youden", threshold: 2.5, sensitivity: 1, specificity: 0.6 });
    expect(roc(ill, values, { criterion: "closest" }).best).toMatchObject({ threshold: 4.5, sensitivity: 0.8 });
  });
});

describe("tests of all features", () => {
  const sample = (rows) => {
    const [normal, uniform] = [normals(rows), uniforms(rows)];
    return matrixOf(rows, 6, (row, col) => {
      const value = 100 * Math.exp(normal() + (row % 2) / 2);
      return col > 3 && uniform() < 0.2 ? NaN : col % 2 ? Math.ceil(value / 60) : value;
    });
  };
  const half = (values, parity) => values.filter((_, row) => row % 2 === parity);

  test("classes that are wholly apart get the interval that so few pairs allow", () => {
    const x = { up: [1, 2, 3, 4, 5, 6, 7], down: [7, 6, 5, 4, 3, null, 1] };
    const { lower, upper, warnings } = testFeatures(x, ["a", "a", "a", "a", "b", "b", "b"]);
    expect([...lower, ...upper]).toEqual(close([0.025 ** (1 / 3), 0, 1, 1 - 0.025 ** (1 / 2)]));
    expect(warnings).toEqual([]);
  });

  test.each([14, 120])("of %i samples they are those of wilcoxTest, roc and kruskalTest", (rows) => {
    const [x, y] = [sample(rows), alternating(rows)];
    const three = y.map((_, row) => row % 3);
    const groups = y.map((_, row) => row >> 1);
    const [two, pairs, many] = [testFeatures(x, y), testFeatures(x, y, { groups }), testFeatures(x, three)];
    for (let col = 0; col < x.cols; col++) {
      const values = column(x, col);
      const [cases, controls] = [half(values, 1), half(values, 0)];
      const { statistic, pValue } = e.wilcoxTest(cases, controls);
      expect([two.statistic[col], two.pValue[col]]).toEqual([statistic, pValue]);
      const { auc, confInt } = roc(y, values, { direction: "<" });
      const fold = 2 ** (meanLog(cases) - meanLog(controls));
      expect([two.auc[col], two.lower[col], two.upper[col], 2 ** two.estimate[col]]).toEqual(
        close([auc, ...confInt, fold]),
      );
      expect(pairs.pValue[col]).toBe(e.wilcoxTest(cases, controls, { paired: true }).pValue);
      expect(many.pValue[col]).toBeCloseTo(e.kruskalTest(values, three).pValue, 12);
    }
    expect(two.pAdj).toEqual(e.pAdjust(two.pValue, { method: "BH" }));
  });

  test("a fold change has the sign of the ranks despite a high value, and is finite where a class has only zeros", () => {
    const x = { a: [1, 4, 1, 4, 1, 4, 16, 4], b: [0, 2, 0, 2, 0, 8, 0, 8], c: new Array(8).fill(0) };
    expect([...testFeatures(x, alternating(8), { values: "intensities" }).estimate]).toEqual([1, 2, 0]);
  });

  test("a feature that one class lacks has no test, and logarithms get a difference", () => {
    const result = testFeatures({ a: [1, null, 2, null], b: [-1, 2, 0, 3] }, alternating(4));
    expect([...result.estimate]).toEqual([NaN, 3]);
    expect(result.warnings[0]).toMatch(/no test of 1 feature/);
    expect(e.format(result)).toMatch(/case against control[^]*difference of means/);
  });
});
