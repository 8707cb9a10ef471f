// Gower (1966), "Some distance properties of latent root and vector methods used in multivariate analysis".
import {
  countOf,
  diagnosed,
  type Diagnosed,
  is,
  type Matrix,
  type ProgressListener,
  readOptions,
  type Rules,
  runSteps,
  warning,
  withNames,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { allocateDense, withScopeSteps } from "../../engine/index.js";
import { fixSigns, scaleColumns, symmetricEigen, symmetricEigenBytes } from "../../linalg/index.js";
import { overflowWarning, safeScale } from "../distance/scale.js";
import { type Distances, type DistancesLike, readFiniteDistances } from "../distance/triangle.js";

export interface CmdscaleOptions {
  /**
   * How many dimensions the map has, which is fewer than the rows. By default 2, or 1 for two rows. More add columns
   * and change none.
   */
  k?: number;
  onProgress?: ProgressListener;
}

export interface CmdscaleResult extends Diagnosed {
  kind: "cmdscale";
  /** A row of `k` coordinates for each row that was compared. */
  points: Matrix;
  /** All the eigenvalues, largest first. Negative ones show how far the distances are from Euclidean. */
  eig: Float64Array;
}

/**
 * Classical multidimensional scaling, or principal coordinates: points whose distances come close to `d`, like R's
 * `cmdscale`. It needs two rows or more and finite distances, and its time grows with the cube of the rows.
 *
 * A dimension without a positive eigenvalue is all zeros, with a warning.
 *
 * @example
 * cmdscale(dist([[0, 0, 0], [3, 4, 0], [6, 0, 0]])).points
 */
export function cmdscale(d: DistancesLike, options?: CmdscaleOptions): CmdscaleResult {
  const distances = readFiniteDistances("cmdscale", d, 2);
  const { size } = distances;
  const { k, onProgress } = readOptions("cmdscale", options, {
    k: is.integer({ min: 1, below: size }).or(Math.min(2, size - 1)),
    onProgress: is.progress(),
  } satisfies Rules<CmdscaleOptions>);

  const scale = safeScale(distances.values);
  const steps = withScopeSteps("cmdscale", function* (scope) {
    scope.require(8 * size * size + symmetricEigenBytes(size));
    const products = allocateDense(scope, size, size);
    fillInnerProducts(distances, scale, products.data.view);
    const { values, vectors } = yield* symmetricEigen(scope, products, k);
    return { values, points: vectors.download() };
  });
  const { values, points } = runSteps(steps, onProgress);

  const noise = size * Number.EPSILON * values[0];
  const lengths = values.slice(0, k).map((value) => (value > noise ? Math.sqrt(value) / scale : 0));
  fixSigns(scaleColumns(points, lengths));
  const spanned = lengths.filter((length) => length > 0).length;
  const eig = values.map((value) => value / scale / scale);
  const warnings =
    spanned < k
      ? [warning("fewer-dimensions", `The distances span only ${countOf(spanned, "dimension")}. The others are zeros.`)]
      : [];
  if (!eig.every(Number.isFinite)) warnings.push(overflowWarning("eigenvalues"));
  return {
    kind: "cmdscale",
    points: withNames(points, { rowNames: distances.labels }),
    eig,
    ...diagnosed(warnings),
  };
}

/** The inner products of centred points that have these distances times `scale`. `products` starts as zeros. */
function fillInnerProducts({ size, values }: Distances, scale: number, products: Float64Array): void {
  for (let row = 0, at = 0; row < size; row++) {
    for (let col = row + 1; col < size; col++) {
      products[row * size + col] = products[col * size + row] = -0.5 * (values[at++] * scale) ** 2;
    }
  }
  const means = Float64Array.from({ length: size }, (_, row) =>
    meanOf(products.subarray(row * size, (row + 1) * size)),
  );
  const grandMean = meanOf(means);
  for (let row = 0; row < size; row++) {
    for (let col = 0; col <= row; col++) products[row * size + col] += grandMean - means[row] - means[col];
  }
}
