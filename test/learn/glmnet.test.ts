import { describe, expect, test } from "vitest";
import {
  coxph,
  crossValidate,
  cvGlmnet,
  format,
  glm,
  glmnet,
  predict,
  revive,
  roc,
  sd,
  serialize,
  sparse,
  tidy,
  toRows,
  trainModel,
} from "../../src/index.js";
import {
  codesOf,
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { matrixOf, normals, randomMatrix, series, uniforms } from "../support/data.js";

const total = (values) => values.reduce((a, b) => a + b, 0);

/** Correlated columns, half of whose entries are 0, and responses that follow the first two by `strength`. */
function study(rows, cols, { strength = 1, seed = 1 } = {}) {
  const [normal, uniform] = [normals(seed), uniforms(seed)];
  const shared = series(rows, normal);
  const x = matrixOf(rows, cols, (row, col) => (uniform() < 0.5 ? 0 : (1 + (col % 3)) * (normal() + shared[row] / 2)));
  const predictor = toRows(x).map(([a, b = 0]) => strength * (a - b / 2));
  return {
    x,
    gaussian: predictor.map((mean) => 100 + mean + normal()),
    binomial: predictor.map((odds) => Number(uniform() < 1 / (1 + Math.exp(-2 * odds)))),
    poisson: predictor.map((log) => Math.floor(2 * uniform() * Math.exp(1 + log / 2))),
    cox: {
      time: predictor.map((log) => Math.ceil((-9 * Math.log(uniform())) / Math.exp(log))),
      status: series(rows, () => +(uniform() < 0.8)),
    },
  };
}

/** The response less its mean, or for survival less the events that Breslow's hazard expects. */
function scoresOf(family, y, predictor) {
  const risks = predictor.map(Math.exp);
  if (family === "gaussian") return y.map((value, row) => value - predictor[row]);
  if (family !== "cox") return y.map((value, row) => value - risks[row] / (family === "poisson" ? 1 : 1 + risks[row]));
  const steps = y.time.map((now, row) => y.status[row] / total(risks.filter((_, other) => y.time[other] >= now)));
  return y.time.map((now, row) => y.status[row] - risks[row] * total(steps.filter((_, other) => y.time[other] <= now)));
}

describe.each(["gaussian", "binomial", "poisson", "cox"])("a %s path", (family) => {
  test.each([
    [31, 1, 1],
    [25, 61, 1],
    [40, 300, 0.3],
    [90, 8, 0],
  ])("of %i × %i at alpha %f meets the conditions for a minimum, dense or sparse", (rows, cols, alpha) => {
    const { x, [family]: y } = study(rows, cols, { seed: rows });
    const columns = series(cols, (col) => toRows(x).map((row) => row[col]));
    const spreadOf = (values) => sd(values) * Math.sqrt(1 - 1 / rows);
    for (const fit of [x, sparse(x)].map((given) =>
      glmnet(given, y, { family, alpha, nlambda: 12, lambdaMinRatio: 0.05 }),
    )) {
      expect(fit.warnings).toEqual([]);
      for (const [k, lambda] of fit.lambda.entries()) {
        const scores = scoresOf(family, y, [...predict(fit, x, { lambda, type: "link" }).fit]);
        const violations = toRows(fit.coefficients)[k].map((estimate, col) => {
          const spread = spreadOf(columns[col]);
          const ridge = (lambda * (1 - alpha) * estimate * spread) / (family === "gaussian" ? spreadOf(y) : 1);
          const slope = total(scores.map((score, row) => score * columns[col][row])) / rows / spread - ridge;
          return estimate === 0
            ? Math.abs(slope) - lambda * alpha
            : Math.abs(slope - lambda * alpha * Math.sign(estimate));
        });
        expect(Math.max(...violations, Math.abs(total(scores) / rows))).toBeLessThan(2e-5);
      }
    }
  });

  test("without a penalty is the plain fit", () => {
    const { x, [family]: y } = study(80, 2);
    const [a, b] = [0, 1].map((col) => toRows(x).map((row) => row[col]));
    const plain =
      family === "cox"
        ? coxph("Surv(time, status) ~ a + b", { ...y, a, b })
        : glm("y ~ a + b", { y, a, b }, { family });
    const fit = glmnet(x, y, { family, lambda: 0, ties: "efron" });
    expect(
      largestDifference(
        fit.coefficients.data,
        plain.coefficients.slice(-2).map(({ estimate }) => estimate),
      ),
    ).toBeLessThan(1e-5);
  });

  test("is validated alike on any threads", async () => {
    const { x, [family]: y } = study(60, 900);
    await expectSameOnAnyThreads(() => cvGlmnet(x, y, { family, nlambda: 15, lambdaMinRatio: 0.1 }));
  });
});

describe("columns", () => {
  const { x, gaussian: y, binomial } = study(50, 3);
  const changed = (entry) => matrixOf(50, 3, (row, col) => entry(x.data[3 * row + col], row, col));
  const estimates = (given, options) => glmnet(given, y, { lambda: 0.05, ...options }).coefficients.data;

  test("may have any unit and origin, or be constant", () => {
    const moved = estimates(changed((value, _, col) => [1e9 + value, 1e-7 * value, 0.1][col]));
    const plain = estimates(changed((value, _, col) => (col < 2 ? value : 0)));
    expect(largestDifference([moved[0], 1e-7 * moved[1], moved[2]], plain)).toBeLessThan(1e-5);
    expect(
      glmnet(
        changed(() => 1),
        y,
      ).table,
    ).toMatchObject([{ kept: 0 }]);
  });

  test("take no notice of a row of weight 0, whatever it holds", () => {
    const weights = series(50, (row) => +(row > 0));
    expect(
      largestDifference(
        estimates(
          changed((value, row) => (row ? value : 1e9)),
          { weights },
        ),
        estimates(x, { weights }),
      ),
    ).toBeLessThan(1e-6);
  });

  test("that have no penalty are always kept, and are flagged where they separate the classes", () => {
    expect(glmnet(x, y, { penaltyFactor: [1, 1, 0] }).table[0].kept).toBe(1);
    const separating = changed((value, row, col) => (col ? value : binomial[row] * (row % 2)));
    for (const options of [{ penaltyFactor: [0, 1, 1] }, { lambda: 0 }]) {
      expect(codesOf(glmnet(sparse(separating), binomial, { family: "binomial", ...options }))).toEqual(["separation"]);
    }
  });
});

describe("cvGlmnet", () => {
  const { x, gaussian: y } = study(45, 30, { strength: 2 });
  const fit = cvGlmnet(x, y);

  test("has the errors of fits without each fold, and chooses by them", () => {
    const [rows, lambda] = [toRows(x), fit.lambda1se];
    const errors = series(10, (fold) => {
      const without = glmnet(
        rows.filter((_, row) => fit.folds[row] !== fold),
        y.filter((_, row) => fit.folds[row] !== fold),
        { lambda },
      );
      return total(
        [...predict(without, x).fit].map((mean, row) => (fit.folds[row] === fold ? (y[row] - mean) ** 2 : 0)),
      );
    });
    expect(fit.table[fit.chosen].error).toBeCloseTo(total(errors) / 45, 3);
    expect(fit.lambda1se).toBeGreaterThan(fit.lambdaMin);
    expect(tidy(fit).term.slice(0, 2).sort()).toEqual(["V1", "V2"]);
    expect(format(fit)).toMatch(/^Lasso \(gaussian\): 45 samples, 30 variables, 10 folds.*\(chosen\).*standardized/s);
    const least = cvGlmnet(x, y, { rule: "min" });
    expect(least.lambda[least.chosen]).toBe(fit.lambdaMin);
  });

  test("predicts at its chosen penalty or between two, from sparse rows too, and once revived", () => {
    const at = (lambda) => predict(fit, x, { lambda }).fit[0];
    expect(predict(revive(serialize(fit)), sparse(x)).fit[0]).toBeCloseTo(at(fit.lambda1se), 11);
    expect(at((fit.lambda[3] + fit.lambda[4]) / 2)).toBeCloseTo((at(fit.lambda[3]) + at(fit.lambda[4])) / 2, 11);
    expect(at(1e9)).toBeCloseTo(total(y) / 45, 11);
    expectRefusal(() => at(1e-12), "invalid-option", /penalties from/);
    expectRefusal(() => predict(glmnet(x, y), x), "invalid-option", /Set lambda/);
  });

  test("gives many dense rows, which are condensed, the answer of sparse ones, which are not", () => {
    const tall = study(900, 5, { strength: 0.3 });
    const x = matrixOf(900, 6, (row, col) => (col < 5 ? tall.x.data[5 * row + col] : 0.1));
    const options = {
      alpha: 0.5,
      weights: series(900, (row) => row % 4),
      offset: series(900, (row) => row % 7),
      // One fold has fewer rows than there are columns, and one no weight.
      folds: series(900, (row) => (row < 4 ? 3 + Math.sign(row) : row % 3)),
    };
    const [dense, plain] = [x, sparse(x)].map((given) => cvGlmnet(given, tall.gaussian, options));
    const errorsOf = ({ table }) => table.flatMap(({ error, stdError }) => [error, stdError]);
    expect(largestDifference(dense.coefficients.data, plain.coefficients.data)).toBeLessThan(1e-6);
    expect(largestDifference(dense.intercept, plain.intercept)).toBeLessThan(1e-6);
    expect(largestDifference(errorsOf(dense), errorsOf(plain))).toBeLessThan(1e-3);
  });

  test("keeps a subject's samples in one fold, and needs each class in two", () => {
    const groups = series(45, (row) => row % 15);
    const { folds } = cvGlmnet(x, y, { groups });
    expect([...folds]).toEqual(groups.map((group) => folds[group]));
    expectRefusal(
      () =>
        cvGlmnet(
          x,
          series(45, (row) => (row ? "a" : "b")),
        ),
      "degenerate-data",
      /smaller class/,
    );
  });

  test("takes 0 and 1 for two classes", () => {
    const marks = y.map((value) => +(value > total(y) / 45));
    expect(cvGlmnet(x, marks)).toEqual(cvGlmnet(x, marks, { family: "binomial" }));
  });

  test("keeps to a regression in a fold whose responses are all 0 and 1", () => {
    const counts = series(45, (row) => (row ? row % 2 : 2));
    expect(crossValidate("lasso", x, counts, { folds: 3 }).predictions).toBeInstanceOf(Float64Array);
  });

  test("finds moderate effects on survival, whose folds differ by their risk sets alone", () => {
    const found = series(10, (seed) => {
      const genes = randomMatrix(200, 50, seed + 1);
      const risks = toRows(genes).map(([a, b, c]) => Math.exp(0.35 * (a + b + c)));
      const uniform = uniforms(seed + 20);
      const time = risks.map((risk) => -Math.log(uniform()) / risk);
      const status = series(200, (row) => +(row % 3 > 0));
      return cvGlmnet(genes, { time, status }, { nlambda: 20, lambdaMinRatio: 0.1 }).panel.length > 0;
    });
    expect(found.filter(Boolean).length).toBeGreaterThan(7);
  });

  test("says what memory it needs", async () => {
    const wide = randomMatrix(45, 4000);
    await expectHonestMemoryEstimate(() => cvGlmnet(wide, y, { nlambda: 3, groups: false }));
  });
});

describe("the method lasso", () => {
  const labelsOf = (cases) => cases.map((isCase) => (isCase ? "case" : "control"));

  test("models the cases, and finds a marker of a rare class", () => {
    const normal = normals(4);
    const y = labelsOf(series(150, (row) => row % 10 === 0));
    const x = matrixOf(150, 20, (row, col) => normal() + (col === 0 && y[row] === "case" ? 2 : 0));
    const model = trainModel("lasso", x, y);
    expect(model.levels).toEqual(["control", "case"]);
    expect(model.panel[0]).toMatchObject({ term: "V1", estimate: expect.toSatisfy((estimate) => estimate > 0) });
    expect(crossValidate("lasso", x, y)).toMatchObject({
      verdict: "better",
      sensitivity: expect.toSatisfy((share) => share > 0.6),
    });
    expect(trainModel("glm", x, y).modelled).toBe("case");
  });

  test("says of noise that it is no better than chance, and does not make it a marker upside down", () => {
    const results = series(12, (seed) =>
      crossValidate("lasso", randomMatrix(16, 40, seed + 1), labelsOf(series(16, (row) => row % 2))),
    );
    expect(results.filter(({ verdict }) => verdict === "better")).toEqual([]);
    expect(total(results.map((result) => roc(result).auc)) / 12).toBeGreaterThan(0.3);
  });

  test("takes an offset, for the samples that it learns from and for those that it predicts", () => {
    const { x, gaussian } = study(40, 5);
    const offset = series(40, (row) => 10 * (row % 7));
    const y = gaussian.map((value, row) => value + offset[row]);
    const { predictions } = crossValidate({ method: "lasso", offset }, x, y);
    const expected = crossValidate("lasso", x, gaussian).predictions.map((fit, row) => fit + offset[row]);
    expect(largestDifference(predictions, expected)).toBeLessThan(1e-6);
    expectRefusal(() => crossValidate({ method: "lasso", offset: [...offset, 0] }, x, y), "shape-mismatch", /offset/);
  });

  test("validates survival by the concordance of held-out risks", () => {
    const [real, noise] = [1.5, 0].map((strength) => study(200, 20, { strength }));
    const validation = crossValidate("lasso", real.x, real.cox);
    expect(validation).toMatchObject({ verdict: "better", concordance: expect.toSatisfy((share) => share > 0.7) });
    const table = tidy(validation);
    expect(coxph("Surv(time, status) ~ predicted", table).concordance).toBeCloseTo(validation.concordance, 12);
    expect(coxph("Surv(time, status) ~ risk", table).coefficients[0].hazardRatio).toBeLessThan(0.5);
    expect(crossValidate("lasso", noise.x, noise.cox, { permutations: 5 }).verdict).not.toBe("better");
    expectRefusal(() => crossValidate("svm", real.x, real.cox), "invalid-argument", /does not predict survival/);
  });

  test("takes weights fold by fold, and no choice of variables beforehand", () => {
    const { x, gaussian: y } = study(40, 6);
    expect(crossValidate({ method: "lasso", weights: y.map(() => 2) }, x, y).q2).toBe(crossValidate("lasso", x, y).q2);
    for (const run of [crossValidate, trainModel])
      expectRefusal(() => run("lasso", x, y, { select: 2 }), "invalid-option", /its own variables/);
  });
});

test.each([
  [series(6, (row) => "abc"[row % 3]), {}, "invalid-argument", /two classes/],
  [series(6, (row) => row - 1), { family: "poisson" }, "invalid-argument", /y\[0\] is -1/],
  [series(6, () => 3), {}, "degenerate-data", /constant/],
  [series(6, (row) => row), { family: "cox" }, "invalid-argument", /time, status/],
  [{ time: series(6, (row) => row || null), status: series(6, () => 1) }, {}, "non-finite", /y.time\[0\] is missing/],
  [series(6, (row) => row), { penaltyFactor: [1] }, "shape-mismatch", /1 value for 2 columns/],
])("the response %j with %j is refused", (y, options, code, message) => {
  expectRefusal(() => glmnet(randomMatrix(6, 2), y, options), code, message);
});
