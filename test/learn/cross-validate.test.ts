import { expect, test } from "vitest";
import {
  crossValidate,
  factor,
  format,
  imputeMeans,
  lda,
  plsda,
  predict,
  roc,
  table,
  toRows,
  trainModel,
} from "../../src/index.js";
import { expectRefusal } from "../support/checks.js";
import { randomMatrix } from "../support/data.js";

const Y = Array.from({ length: 30 }, (_, row) => (row % 3 === 0 ? "rare" : "usual"));
const X = toRows(randomMatrix(30, 3)).map((row, i) => row.map((value) => value + (Y[i] === "rare" ? 5 : 0)));

/** A method that names one class whatever it is shown. */
const always = (level) => () => (x) => ({ classes: new Array(x.rows).fill(level) });

test("each fold has its share of each class, and the seed decides which samples", () => {
  const foldsOf = (seed) => crossValidate("lda", X, Y, { folds: 5, seed }).folds;
  expect([...table(foldsOf(1), Y).data]).toEqual([2, 4, 2, 4, 2, 4, 2, 4, 2, 4]);
  expect(foldsOf(1)).toEqual(foldsOf(1));
  expect(foldsOf(1)).not.toEqual(foldsOf(2));
});

test("no sample is predicted by a model that has seen it", () => {
  const ids = Y.map((_, row) => [row]);
  const recall = (known) => (x) => ({
    classes: Array.from(x.data, (id) => (known.data.includes(id) ? "usual" : "rare")),
  });
  expect(new Set(crossValidate(recall, ids, Y).predictions)).toEqual(new Set(["rare"]));
});

test.each([
  [18, {}],
  [29, {}],
  [29, { folds: 4 }],
  [30, { groups: Y.map((_, row) => row % 15) }],
])("every model of %i samples learns from as many of each class, with %j", (rows, options) => {
  const seen = new Set();
  const train = (_, y) => {
    seen.add(String(table(y).data));
    return always("usual")();
  };
  crossValidate(train, X.slice(0, rows), Y.slice(0, rows), options);
  expect(seen.size).toBe(1);
});

test.each(["svm", "simca"])("%s finds in a few samples of noise no marker, upright or upside down", (method) => {
  const y = Array.from({ length: 16 }, (_, row) => (row % 2 ? "case" : "control"));
  const areas = Array.from(
    { length: 20 },
    (_, seed) => roc(crossValidate(method, randomMatrix(16, 100, seed + 1), y)).auc,
  );
  expect(Math.abs(areas.reduce((a, b) => a + b) / areas.length - 0.5)).toBeLessThan(0.15);
});

test("trainModel gives naive Bayes the labels and gaps that its validation takes", () => {
  const x = { smokes: Y.map((level) => (level === "rare" ? "yes" : "no")), age: X.map(([age]) => age).with(2, null) };
  expect(predict(trainModel("naiveBayes", x, Y), [{ smokes: "yes", age: null }]).classes).toEqual(["rare"]);
});

test("naming the largest class is no better than chance, however accurate", () => {
  const result = crossValidate(always("usual"), X, Y, { permutations: 9 });
  expect(result).toMatchObject({ accuracy: 2 / 3, noInformationRate: 2 / 3, balancedAccuracy: 0.5, pValue: 1 });
  expect(format(result)).toMatch(/no-information rate: 66.667%[^]*predicts no better than chance/);
});

test("a method's name and options do what a function does", () => {
  const named = crossValidate({ method: "PLSDA", ncomp: 1 }, X, Y);
  expect(named).toEqual(crossValidate((x, y) => plsda(x, y, { ncomp: 1 }), X, Y));
  expect(named).toMatchObject({ accuracy: 1, warnings: [] });
});

test.each(["plsda", "oplsda", "lda", "simca", "naiveBayes", "svm", "randomForest", "neuralNet"])(
  "%s survives a class that is absent from a fold and a column that is constant in one",
  (method) => {
    const x = X.map((row, i) => [...row, i === 4 ? 1 : 0.1]);
    const y = method === "oplsda" ? Y.map((_, row) => (row === 1 ? "alone" : "usual")) : Y.with(1, "alone");
    const { probabilities, accuracy } = crossValidate(method, x, y, { folds: 3 });
    expect(accuracy).toBeGreaterThan(0.8);
    expect(toRows(probabilities)[1][0]).toBe(0);
    for (const row of toRows(probabilities)) expect(row.reduce((a, b) => a + b)).toBeCloseTo(1, 12);
  },
);

test("the tables follow the order of a factor's levels", () => {
  const { confusion, probabilities } = crossValidate("lda", X, factor(Y, { levels: ["usual", "rare"] }));
  expect(toRows(confusion)).toEqual([
    [20, 0],
    [0, 10],
  ]);
  expect(probabilities.data[1]).toBeGreaterThan(0.99);
});

test("a numeric y is a regression, with a permutation test of Q²", () => {
  const y = X.map(([a, b]) => a - 2 * b);
  const reports = [];
  const result = crossValidate({ method: "pls", ncomp: 3 }, X, y, {
    folds: 3,
    permutations: 4,
    onProgress: (report) => reports.push(report),
  });
  expect(result.rmse).toBeLessThan(1e-10);
  expect(result.pValue).toBe(0.2);
  expect(reports.at(-1)).toMatchObject({ done: 150, total: 150 });
  expect(format(result)).toContain("Q² = 1");
});

test("a method that only classifies takes numbers as labels", () => {
  const numbers = Y.map((level) => Number(level === "rare"));
  expect(crossValidate("lda", X, numbers)).toEqual(crossValidate("lda", X, factor(numbers)));
});

test("naive Bayes is validated on labels and gaps, and a function may fill gaps within its fold", () => {
  const data = { sign: Y.with(3, null), level: X.map(([first]) => first).with(4, null) };
  expect(crossValidate("naiveBayes", data, Y).accuracy).toBe(1);
  const gappy = X.with(4, [NaN, ...X[4].slice(1)]);
  const filling = (x, y) => (rows) => {
    const model = plsda(imputeMeans(x), y);
    return predict(model, { ...rows, data: rows.data.map((value, at) => value || model.center[at % rows.cols]) });
  };
  expect(crossValidate(filling, gappy, Y).accuracy).toBe(1);
  expectRefusal(() => crossValidate("lda", gappy, Y), "non-finite", /row 4/);
});

test("too few permutations to reach 0.05 do not condemn a good model", () => {
  expect(crossValidate("lda", X, Y, { permutations: 5 })).toMatchObject({ pValue: 1 / 6, warnings: [] });
  expect(plsda(X, Y, { permutations: 5 }).warnings).toEqual([]);
});

test("a method that does not fit the task is refused with the remedy", () => {
  const numbers = Y.map((level) => Number(level === "rare"));
  expectRefusal(() => crossValidate(lda, X, numbers), "invalid-argument", /pass factor\(y\)/);
  expectRefusal(() => crossValidate(always("other"), X, Y), "invalid-argument", /one of the known labels/);
  expectRefusal(() => crossValidate("knn", X, Y), "invalid-argument", /one of .*"plsda"/);
  expectRefusal(
    () => crossValidate({ method: "plsda", ncomp: 4 }, X, Y),
    "invalid-option",
    /outside a fold, plsda: ncomp/,
  );
});

test("the verdict is a field, and any but the best comes with a warning of its own code", () => {
  const x = Array.from({ length: 12 }, (_, row) => [row]);
  const y = x.map(([row]) => (row < 6 ? "low" : "high"));
  const judge = (rule) => {
    const train = () => (rows) => ({ classes: Array.from(rows.data, (value) => (rule(value) ? "low" : "high")) });
    const { verdict, diagnostics } = crossValidate(train, x, y);
    return [verdict, ...diagnostics.map(({ code }) => code)];
  };
  expect(judge((value) => value < 6)).toEqual(["better"]);
  expect(judge((value) => value < 2)).toEqual(["untested", "untested-against-chance"]);
  expect(judge(() => true)).toEqual(["chance", "no-better-than-chance"]);
});
