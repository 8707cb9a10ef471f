// A combination of the fixed columns that is orthogonal to every random effect's column is fitted alike under any
// covariance, and in standard form it adds nothing to the deviance. The search needs only the other combinations.
import { type Matrix, zeros } from "../../core/index.js";
import { matmul, qr } from "../../linalg/index.js";
import type { MixedProblem } from "./problem.js";

/** Fixed columns × random effects. */
function productsWithEffects({ caller, fixed, effects, effectPlaces, elimination }: MixedProblem): Matrix {
  const products = zeros(caller, fixed.cols, elimination.places.length);
  for (let at = 0; at < effectPlaces.length; at++) {
    const start = Math.floor(at / effects.cols) * fixed.cols;
    for (let col = 0; col < fixed.cols; col++) {
      products.data[col * products.cols + effectPlaces[at]] += effects.data[at] * fixed.data[start + col];
    }
  }
  return products;
}

/** A problem with the same deviance and a fixed column for each random effect, if that is at most half as many. */
export function narrowed(problem: MixedProblem): MixedProblem | undefined {
  if (2 * problem.elimination.places.length > problem.fixed.cols) return undefined;
  return { ...problem, fixed: matmul(problem.fixed, qr(productsWithEffects(problem)).q) };
}
