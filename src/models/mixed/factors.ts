// The variables by which a search moves through the relative covariance factors Λ.
//
// They are the inverse hyperbolic sines of the entries of Λ, so that a large standard deviation is sought by its
// logarithm. They may take either sign. A variance of zero is then a minimum like any other, and not an edge, on which
// the gradient vanishes and a search sticks.
import { type Matrix, zeros } from "../../core/index.js";
import type { StandardTerm } from "./problem.js";

/** A free entry of the factor. */
interface Parameter {
  at: number;
  diagonal: boolean;
  /** The deviance curves in proportion to a term's groups, so the variable is stretched by the root of their number. */
  stretch: number;
}

/** A standard deviation below this, on the scale of the standard form, is zero, as in R. */
const NEGLIGIBLE = 1e-4;

export class FactorSpace {
  private readonly caller: string;
  private readonly width: number;
  private readonly parameters: Parameter[] = [];

  constructor(caller: string, terms: StandardTerm[]) {
    this.caller = caller;
    this.width = terms.reduce((sum, { basis }) => sum + basis.cols, 0);
    for (const { firstColumn, basis, levels } of terms) {
      for (let row = firstColumn; row < firstColumn + basis.cols; row++) {
        for (let col = firstColumn; col <= row; col++) {
          this.parameters.push({
            at: row * this.width + col,
            diagonal: row === col,
            stretch: Math.sqrt(levels.length),
          });
        }
      }
    }
  }

  /** The point at which the factor has these entries on its diagonal and below it. */
  pointOf(onDiagonal: number, below = onDiagonal): Float64Array {
    return Float64Array.from(
      this.parameters,
      ({ diagonal, stretch }) => stretch * Math.asinh(diagonal ? onDiagonal : below),
    );
  }

  /** It has each term's block of Λ on its diagonal. The point may have further variables after these. */
  factorAt(point: Float64Array): Matrix {
    const factor = zeros(this.caller, this.width, this.width);
    this.parameters.forEach(({ at, stretch }, k) => (factor.data[at] = Math.sinh(point[k] / stretch)));
    return factor;
  }

  /** `slopes` are the derivatives by the factor's entries. */
  gradientAt(point: Float64Array, slopes: Matrix): Float64Array {
    return Float64Array.from(this.parameters, ({ at, stretch }, k) => {
      return (slopes.data[at] * Math.cosh(point[k] / stretch)) / stretch;
    });
  }

  /** The same point, with 0 for each entry of the factor that is next to it. */
  snapped(point: Float64Array): Float64Array {
    return point.map((x, k) => (Math.abs(x) < NEGLIGIBLE * (this.parameters.at(k)?.stretch ?? 0) ? 0 : x));
  }
}
