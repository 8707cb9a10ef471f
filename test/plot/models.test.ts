import { describe, expect, test } from "vitest";
import { aov, firth, glm, influence, lm, lmer, nls, predict, roc, tukeyHSD } from "../../src/index.js";
import { plot, plotFit, plotQQ, plotResiduals, plotRoc, plotScatter, plotVolcano } from "../../src/plot/index.js";
import { expectRefusal } from "../support/checks.js";
import { normals } from "../support/data.js";
import { areaUnder, endsOf, expectNear, heightsOf, readFigure } from "./geometry.js";

const x = [1, 2, 3, 4, 5, 6];
const y = [2.1, 3.9, 6.4, 7.7, 10.3, 11.1];
const data = { x, y, dead: [0, 0, 1, 0, 1, 1], g: [..."ababab"], z: [3, 1, 4, 1, 5, 9] };

test("the ticks of an axis are all plain, or all have an exponent", () => {
  const svg = String(plotScatter([0, 2e7], [0, 3e-4]));
  expect(svg).toMatch(/>6e6<|>5e6</);
  expect(svg).toMatch(/>0.00005</);
  expect(svg).not.toMatch(/,000,000<|e−5</);
});

describe("fitted curves", () => {
  test("a line has the confidence band of R's predict", () => {
    const figure = readFigure(plotScatter([...x, null], [...y, 3], { fit: true }));
    expectNear(
      figure.dots(),
      x.map((value, at) => [value, y[at]]),
    );
    expectNear(endsOf(figure.lines(".fit")[0]), [
      [1, 2.2380952],
      [6, 11.5952381],
    ]);
    expectNear(endsOf(figure.lines('[aria-label="area"]')[0]), [
      [1, 3.1584157],
      [1, 1.3177747],
    ]);
  });

  test("a line through times has their slope", () => {
    const figure = readFigure(
      plotScatter(
        x.map((value) => 1.7e12 + value),
        y,
        { fit: true },
      ),
    );
    expectNear(heightsOf(endsOf(figure.lines(".fit")[0])), [2.2380952, 11.5952381]);
  });

  test("each group has its own line over its own range, and a lone point none", () => {
    const figure = readFigure(plotScatter(x, y, { groups: ["a", "a", "b", "b", "c", null], fit: true }));
    expectNear(figure.lines(".fit").flatMap(endsOf), [
      [1, 2.1],
      [2, 3.9],
      [3, 6.4],
      [4, 7.7],
    ]);
    expect(figure.legend).toEqual(["a", "b", "c", "No group", "Fit"]);
  });

  test.each([
    ["glm", glm("dead ~ x", data, { family: "binomial" }), data.dead],
    ["firth", firth("dead ~ x", data), data.dead],
    ["nls", nls("y ~ a * x^b", data, { start: { a: 2, b: 1 } }), y],
    ["quadratic", lm("y ~ x + I(x^2)", data), y],
  ])("a %s is drawn over its data, on the scale of the response", (_, fit, response) => {
    const figure = readFigure(plot(fit));
    expectNear(heightsOf(figure.dots()), response);
    const [curve] = figure.lines(".fit");
    expectNear(heightsOf(curve), [...predict(fit, { x: curve.map(([at]) => at) }, { type: "response" }).fit]);
  });

  test("a factor's levels get a curve each", () => {
    const fit = lm("y ~ x * g", data);
    const ends = readFigure(plotFit(fit)).lines(".fit").flatMap(endsOf);
    expectNear(
      ends,
      [0, 4, 1, 5].map((row) => [x[row], fit.fitted[row]]),
    );
  });

  test.each(["y ~ log(x)", "y ~ ns(x, 2)"])("%s is drawn over x itself", (formula) => {
    const fit = lm(formula, data);
    for (const figure of [plotFit(fit), plotScatter(x, y, { fit })]) {
      expectNear(readFigure(figure).lines(".fit")[0].at(-1), [6, fit.fitted[5]]);
    }
  });

  test("a fit that was saved without the columns behind its terms needs its data again", () => {
    const fit = lm("y ~ log(x)", data);
    const saved = { ...fit, model: { ...fit.model, sources: undefined } };
    expectRefusal(() => plotFit(saved), "invalid-argument", /plotScatter\(x, y, \{ fit \}\)/);
    expectRefusal(() => plotScatter(x, y, { fit: lm("y ~ x + z", data) }), "invalid-argument", /has x, z/);
  });
});

describe("diagnostics", () => {
  test("residuals are named by their rows in the data, whatever was omitted or had no weight", () => {
    const fit = lm(
      "y ~ x",
      { x: [null, 9, ...x], y: [0, 99, 1, 2, 9, 4, 5, 6] },
      { weights: [1, 0, 1, 1, 1, 1, 1, 1] },
    );
    const figure = readFigure(plotResiduals(fit));
    expectNear(
      figure.dots(),
      x.map((_, at) => [fit.fitted[at + 1], fit.residuals[at + 1]]),
    );
    expect(figure.texts('[aria-label="names"] text')[0]).toBe("4");
  });

  test("the trend shows a missed curve", () => {
    const along = Array.from({ length: 30 }, (_, at) => at);
    const fit = lm("y ~ x", { x: along, y: along.map((value) => value ** 2) });
    const trend = heightsOf(readFigure(plotResiduals(fit)).lines(".trend")[0]);
    expect([trend[0], trend[15], trend[29]].map(Math.sign)).toEqual([1, -1, 1]);
  });

  test("a fit's Q-Q plot and its influence show the standardized residuals", () => {
    const fit = lm("y ~ x", data);
    const result = influence(fit);
    expectNear(heightsOf(readFigure(plotQQ(fit)).dots()), [...result.standardized.toSorted()]);
    expectNear(
      readFigure(plot(result)).dots(),
      x.map((_, row) => [result.hat[row], result.standardized[row]]),
    );
  });

  test.each([
    [lm("y ~ x + z", data), /Q-Q/],
    [lm("y ~ x + offset(z)", data), /Q-Q/],
    [lmer("y ~ x + (1 | g)", data), /Q-Q/],
    [aov("y ~ g", data), /Distribution of y/],
    [firth("dead ~ x + z", data), /Log odds/],
  ])("a model that no curve can show has another plot (%#)", (fit, description) => {
    expect(readFigure(plot(fit)).all("svg")[0].getAttribute("aria-label")).toMatch(description);
  });
});

test("Tukey's intervals are drawn by name, and those that exclude 0 stand out", () => {
  const result = tukeyHSD(aov("y ~ g", { y: [3, 4, 5, 8, 9, 9, 4, 6, 5], g: [..."aaabbbccc"] }));
  const figure = readFigure(plot(result));
  expect(figure.ticks("y")).toEqual(["b-a", "c-a", "c-b"]);
  const limits = figure.lines(".intervals").map((ends) => ends.map(([at]) => at));
  expectNear(
    limits,
    result.comparisons.map(({ lower, upper }) => [lower, upper]),
  );
  expect(figure.all("circle").map((dot) => dot.getAttribute("fill") === "#b3400a")).toEqual([true, false, true]);
});

describe("plotRoc", () => {
  test("each curve encloses its area, with ties and with many rows", () => {
    const normal = normals(1);
    const ill = Array.from({ length: 20_000 }, (_, row) => row % 2);
    const curves = {
      kind: roc(data.dead, data.z),
      marker: roc(
        ill,
        ill.map((status) => status + normal()),
      ),
    };
    const svg = plotRoc(curves);
    expectNear(readFigure(svg).lines(".curve").map(areaUnder), [curves.kind.auc, curves.marker.auc]);
    expect(readFigure(svg).legend[1]).toContain(`marker: AUC ${curves.marker.auc.toFixed(3)}`);
    expect(svg.length).toBeLessThan(100_000);
  });

  test("refuses anything else", () => {
    expectRefusal(() => plotRoc([]), "degenerate-data", /no curves/);
    expectRefusal(() => plotRoc(lm("y ~ x", data)), "invalid-argument", /kind "lm"/);
  });
});

describe("plotVolcano", () => {
  const genes = {
    feature: ["up", "down", "small", "flat", "absent", "certain", "untested"],
    estimate: [2, -3, 0.5, 4, -Infinity, 1.5, NaN],
    pValue: [1e-6, 1e-9, 1e-4, 0.7, 1e-3, 0, NaN],
  };

  test("colours what passes both cut-offs, and keeps what is infinite at the edge", () => {
    const svg = plotVolcano(genes, { minEffect: 1 });
    const figure = readFigure(svg);
    expect(figure.legend.slice(0, 3)).toEqual(["Down (2)", "Up (2)", "Other (2)"]);
    expect(figure.texts('[aria-label="names"] text')).toEqual(["certain", "down", "up", "absent"]);
    expectNear(figure.dots().slice(2, 4), [
      [2, 6],
      [-3, 9],
    ]);
    expect(figure.all(".off-scale path")).toHaveLength(2);
    expect(svg).not.toMatch(/NaN|Infinity/);
  });

  test("leaves out what was too weak to test, unless it is named", () => {
    const filtered = { ...genes, pAdj: genes.pValue.with(3, NaN) };
    expect(readFigure(plotVolcano(filtered)).legend).toContain("Other (0)");
    expect(readFigure(plotVolcano(filtered, { labels: ["flat"] })).legend).toContain("Other (1)");
  });

  test("calls a point by its symbol where it has one, and finds it by either name", () => {
    const named = { ...genes, symbol: ["FOS", null, "FOS", "", "XIST", "JUN", ""] };
    const namesOf = (labels) => readFigure(plotVolcano(named, { labels })).texts('[aria-label="names"] text');
    expect(namesOf(3)).toEqual(["JUN", "down", "FOS"]);
    expect(namesOf(["XIST", "up"])).toEqual(["XIST", "FOS"]);
  });

  test.each([
    [{}, "Estimate"],
    [{ effect: "log2 fold change", levels: ["a", "b"] }, "b against a: log2 fold change"],
    [{ method: "moderated", values: "logarithms" }, "Change in log values"],
    [{ group: genes.feature, shrunkenEstimate: genes.estimate }, "fold change"],
  ])("names the axis by what %j says of the estimates", (fields, label) => {
    expect(String(plotVolcano({ ...genes, ...fields }))).toContain(label);
  });

  test("draws one triangle for the many that would cover each other", () => {
    const estimate = [1, ...Array(5000).fill(Infinity), -Infinity];
    const figure = readFigure(plotVolcano({ estimate, pValue: estimate.map(() => 0.5) }));
    expect(figure.all(".off-scale path")).toHaveLength(2);
  });

  test("names crowded genes without overlaps, among 20,000", () => {
    const estimate = Array.from({ length: 20_000 }, normals(2));
    const pValue = estimate.map((value) => 10 ** -(value ** 2));
    const feature = estimate.map((_, at) => `GENE${10_000 + at}`);
    const figure = readFigure(plotVolcano({ estimate, pValue, feature }, { labels: 30 }));
    const names = figure
      .all('[aria-label="names"] text')
      .map((name) => ["x", "y"].map((axis) => figure.attribute(name, axis)));
    expect(names.length).toBeGreaterThan(25);
    for (const a of names) {
      expect(names.filter((b) => Math.abs(a[0] - b[0]) < 62 && Math.abs(a[1] - b[1]) < 11)).toEqual([a]);
    }
    expect(figure.all("*").length).toBeLessThan(2500);
  });

  test("names the features that are asked for, and refuses unknown ones and logarithms", () => {
    expect(readFigure(plotVolcano(genes, { labels: ["flat"] })).texts('[aria-label="names"] text')).toEqual(["flat"]);
    expectRefusal(() => plotVolcano(genes, { labels: ["TP53"] }), "invalid-option", /"TP53"/);
    expectRefusal(() => plotVolcano({ estimate: [1], pValue: [7] }), "invalid-argument", /logarithms/);
  });
});
