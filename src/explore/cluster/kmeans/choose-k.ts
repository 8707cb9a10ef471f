import {
  createRng,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  type MatrixLike,
  option,
  randomIndices,
  readFiniteMatrix,
  readOptions,
  type Rules,
  runSteps,
  say,
  warning,
} from "../../../core/index.js";
import { meanOf } from "../../../describe/index.js";
import { withScopeSteps } from "../../../engine/index.js";
import { measurePairs } from "../../distance/pairs.js";
import { overflowWarning } from "../../distance/scale.js";
import { silhouetteWidths } from "../validate.js";
import { bestOfStarts, kmeansBytes } from "./fit.js";
import { countDistinctRows, requireDistinctRows } from "./distinct.js";
import { KMEANS_OPTIONS, type KmeansOptions } from "./kmeans.js";
import { ClusteredRows } from "./points.js";

export interface ChooseKOptions extends KmeansOptions {
  /**
   * The most clusters to try, each at the cost of a fit. By default 10, or as many as there are distinct rows if that
   * is fewer.
   */
  max?: number;
  /**
   * With more rows than this, the silhouettes are those of one random sample of so many. By default 5,000. More are
   * steadier, and their time and memory grow with the square. The clusters and `wss` always use every row.
   */
  sampleSize?: number;
}

/** An entry for each number of clusters that was tried. */
export interface ChooseKResult extends Diagnosed {
  kind: "chooseK";
  /** 1, 2, …, `max`. */
  k: number[];
  /** The total sum of squares within clusters. */
  wss: number[];
  /** The mean silhouette width, which is 0 for one cluster. */
  silhouette: number[];
  /** The number of clusters, two or more, with the largest mean silhouette. */
  best: number;
}

const CHOOSE_K_OPTIONS = {
  ...KMEANS_OPTIONS,
  max: is.integer({ min: 2 }).optional(),
  sampleSize: is.integer({ min: 3 }).or(5000),
} satisfies Rules<ChooseKOptions>;

const USUAL_MAX = 10;

/**
 * Runs `kmeans` for each number of clusters up to `max`, and gives the sums of squares and silhouettes that `plotElbow`
 * draws. It refuses a value that is missing or infinite, and rows that are all the same.
 *
 * @example
 * chooseK([[1], [2], [3], [21], [22], [23], [41], [42]], { max: 5 }).best // 3
 */
export function chooseK(x: MatrixLike, options?: ChooseKOptions): ChooseKResult {
  const settings = readOptions("chooseK", options, CHOOSE_K_OPTIONS);
  const data = readFiniteMatrix("chooseK", "x", x);
  const { rows, cols } = data;
  const max = settings.max ?? countDistinctRows(data, USUAL_MAX);
  if (max < 2) {
    const problem = say`all rows of ${option("x")} are the same, so there is nothing to cluster.`;
    throw new EigengeneError("degenerate-data", "chooseK", problem);
  }
  requireDistinctRows("chooseK", data, "max", max);
  const sample = randomIndices(createRng(settings.seed), rows, Math.min(rows, settings.sampleSize)).sort();

  const result: Omit<ChooseKResult, keyof Diagnosed> = { kind: "chooseK", k: [], wss: [], silhouette: [], best: 2 };
  const warnings: Diagnostic[] = [];
  const steps = withScopeSteps("chooseK", function* (scope) {
    scope.require(kmeansBytes(rows, cols, max));
    const points = new ClusteredRows(scope, data);
    const distances = yield* measurePairs("chooseK", points.pick(sample), "euclidean");
    for (let k = 1; k <= max; k++) {
      const fit = yield* bestOfStarts(points, k, settings);
      const labels = sample.map((row) => fit.labels[row]);
      result.k.push(k);
      result.wss.push(points.unscaleSquare(fit.totWithinss));
      result.silhouette.push(meanOf(silhouetteWidths("chooseK", labels, k, distances)));
      if (k > 2 && result.silhouette[k - 1] > result.silhouette[result.best - 1]) result.best = k;
      if (fit.status === "converged") continue;
      warnings.push(
        warning(
          "not-converged",
          say`The fit for ${{ clusters: k }} clusters did not converge.`,
          say`raise ${option("iterMax")}`,
        ),
      );
    }
  });
  runSteps(steps, settings.onProgress);
  if (result.wss.includes(Infinity)) warnings.push(overflowWarning("sums of squares"));
  return { ...result, ...diagnosed(warnings) };
}
