import { describe, expect, test } from "vitest";
import {
  cor,
  dbinom,
  dnorm,
  matrix,
  pbinom,
  pnorm,
  posteriorBeta,
  posteriorGamma,
  posteriorNormal,
  powerPropTest,
  powerTTest,
  prcomp,
  toRows,
  transpose,
} from "../../src/index.js";
import {
  plotCorrelationCircle,
  plotCurve,
  plotEigengene,
  plotErrors,
  plotLines,
  plotLoadings,
  plotPairs,
  plotPosterior,
  plotProfiles,
  plotScores,
  plotScree,
  plotVectors,
} from "../../src/plot/index.js";
import { expectRefusal } from "../support/checks.js";
import { blobs, series } from "../support/data.js";
import { areaUnder, expectNear, heightsOf, readFigure } from "./geometry.js";

describe("plotLines", () => {
  test("joins the means of replicates from left to right, over each subject's line", () => {
    const figure = readFigure(plotLines([4, 0, 4, 0], [5, 1, 7, 2], { lines: [..."ppqq"] }));
    expectNear(
      figure.lines(".line"),
      [
        [
          [0, 1.5],
          [4, 6],
        ],
      ],
      2,
    );
    expectNear(
      figure.lines(".faint").map(heightsOf),
      [
        [1, 5],
        [2, 7],
      ],
      2,
    );
    expect(figure.legend).toEqual(["Mean"]);
  });

  test("keeps labels in the order in which they come, unless only their numbers differ", () => {
    expect(readFigure(plotLines(["2 h", "10 h", "1 d"], [1, 2, 3])).ticks("x")).toEqual(["2 h", "10 h", "1 d"]);
    expect(readFigure(plotLines(["0h", "24h", "0h", "6h"], [1, 3, 1, 2])).ticks("x")).toEqual(["0h", "6h", "24h"]);
  });
});

describe("profiles", () => {
  const genes = matrix(
    [
      [1, 3, 7],
      [2, 5, 9],
      [8, 4, 1],
      [6, 5, 2],
    ],
    { colNames: ["t0", "t5", "t10"] },
  );

  test("of clusters have each gene and their mean", () => {
    const figure = readFigure(plotProfiles(genes, { clusters: [0, 0, 1, 1], scale: false }));
    expect(figure.texts(".facet text")).toEqual(["Cluster 0 (n = 2)", "Cluster 1 (n = 2)"]);
    expectNear(
      figure.lines(".line").map(heightsOf),
      [
        [1.5, 4, 8],
        [7, 4.5, 1.5],
      ],
      2,
    );
    expect(figure.lines(".faint")).toHaveLength(4);
  });

  test("of a component follow the times, whichever way round the matrix is", () => {
    for (const [pca, side] of [
      [prcomp(genes), "rotation"],
      [prcomp(transpose(genes)), "scores"],
    ]) {
      const values = toRows(pca[side]).map(([first]) => first);
      const [line] = readFigure(plotEigengene(pca, { times: [10, 0, 5] })).lines(".line");
      expectNear(
        line,
        [
          [0, values[1]],
          [5, values[2]],
          [10, values[0]],
        ],
        2,
      );
      expect(readFigure(plotEigengene(pca)).ticks("x")).toEqual(genes.colNames);
    }
    expectRefusal(() => plotEigengene(prcomp(genes), { times: [1, 2] }), "shape-mismatch", /times/);
  });
});

describe("tails", () => {
  const shadedIn = (svg) => readFigure(svg).lines(".shade").map(areaUnder);

  test("have the probabilities of their distributions", () => {
    expectNear(shadedIn(plotCurve((z) => dnorm(z), [-6, 6], { below: -1, above: 2 })), [pnorm(-1), pnorm(-2)]);
    const coin = { size: 10, prob: 0.5 };
    const steps = plotCurve((k) => dbinom(k, coin), [0, 10], { discrete: true, above: 7 });
    expectNear(shadedIn(steps), [1 - pbinom(6, coin)]);
  });

  test("of a t test are its two errors", () => {
    const design = powerTTest({ n: 20, delta: -0.7 });
    expectNear(shadedIn(plotErrors(design)), [0.025, 0.025, 1 - design.power]);
    expectRefusal(() => plotErrors(powerPropTest({ n: 50, p1: 0.2, p2: 0.5 })), "invalid-argument", /t test/);
  });
});

test.each([
  [posteriorBeta(14, 20, { shape1: 8, shape2: 12 }), 0.7],
  [posteriorGamma([2, 4, 3], { shape: 10, rate: 2 }), 3],
  [posteriorNormal([1, 2, 3], { sd: 1, priorMean: 0, priorSd: 1 }), 2],
])("the likelihood peaks at what the data alone say, %#", (posterior, estimate) => {
  const [curve] = readFigure(plotPosterior(posterior)).lines(".likelihood");
  expect(curve.reduce((best, point) => (point[1] > best[1] ? point : best))[0]).toBeCloseTo(estimate, 1);
});

describe("components", () => {
  const x = { ...blobs(30, 3, 2), colNames: ["a", "b", "c"] };
  const tipsOf = (svg) =>
    readFigure(svg)
      .lines('[aria-label="arrow"]')
      .map((corners) => corners[1]);

  test.each([true, false])("the circle has true correlations, with scale %s", (scale) => {
    const pca = prcomp(x, { scale });
    const expected = toRows(cor(x, pca.scores)).map(([first, second]) => [first, second]);
    expectNear(
      tipsOf(plotCorrelationCircle(pca)),
      expected.sort((a, b) => Math.hypot(...b) - Math.hypot(...a)),
      2,
    );
  });

  test("the circle of the leading components is that of all, and needs them centred", () => {
    expectNear(tipsOf(plotCorrelationCircle(prcomp(x, { rank: 2 }))), tipsOf(plotCorrelationCircle(prcomp(x))), 2);
    expectRefusal(() => plotCorrelationCircle(prcomp(x, { center: false })), "invalid-argument", /centred/);
  });

  test("loadings in two dimensions, the cumulative scree and hulls", () => {
    const pca = prcomp(x);
    const loadings = toRows(pca.rotation).map(([first, , third]) => [first, third]);
    expectNear(readFigure(plotLoadings(pca, { components: [0, 2] })).dots(), loadings, 2);
    const sums = heightsOf(readFigure(plotScree(pca, { cumulative: true })).lines(".cumulative")[0]);
    expectNear([sums[0], sums[2]], [100 * pca.varianceExplained[0], 100], 1);
    const hulls = readFigure(plotScores(pca, { groups: series(30, (row) => row % 2), hulls: true }));
    expect([hulls.all(".hull path").length, hulls.all(".ellipse").length]).toEqual([2, 0]);
  });

  test("vectors end at their coordinates", () => {
    expectNear(
      tipsOf(
        plotVectors([
          [3, 1],
          [-1, 2],
        ]),
      ),
      [
        [3, 1],
        [-1, 2],
      ],
      2,
    );
  });

  test("a matrix of scatter plots leaves a missing value out of its own column's panels", () => {
    const figure = readFigure(plotPairs({ ...x, data: x.data.with(0, NaN) }));
    expect(figure.all('[aria-label="dot"]').map(({ children }) => children.length)).toEqual([29, 29, 30]);
    expect(figure.texts(".correlation text")[2].replace("−", "-")).toBe(`r = ${cor(x).data[5].toFixed(2)}`);
  });
});
