// What every fitted model has, and the one way to read it.
import type { Diagnosed, Matrix } from "../../core/index.js";
import { requireNoOverflow } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import type { Model } from "../design/model.js";
import { frameToPredict } from "../design/new-data.js";
import { FAMILIES, type FittedFamily, type Link } from "../generalized/irls/families.js";
import { type CurveModel, curveAt } from "../nonlinear/curve.js";
import { type Coefficient, estimatesOf } from "./coefficients.js";
import { requireIntact } from "./intact.js";
import type { Triangle } from "./least-squares.js";
import { covarianceMatrix, linearPredictor } from "./triangle.js";

/**
 * How well the variances behind a fit's errors are known, for the degrees of freedom of Satterthwaite (1946), "An
 * approximate distribution of estimates of variance components". A combination of the coefficients whose weights times
 * the triangle's inverse are u has 1 / (1 / df + Σ (uᵀ S u / uᵀ u)²) of them, where S is each of the `slopes`.
 */
export interface Freedom {
  /** Those behind the dispersion, or `Infinity` where it is known. */
  df: number;
  /** Rank × rank: how the covariance moves with each further, independent source of error in the variances. */
  slopes: Matrix[];
}

/** What every fitted model has. It is plain data, which `serialize` can keep. */
export interface Fit extends Diagnosed {
  /** One for each column of the design. */
  coefficients: (Coefficient & { level?: string; df?: number })[];
  /** The rows that were used and have a positive weight. */
  n: number;
  /** The rows that were left out as incomplete. */
  omitted: number;
  /**
   * The residual standard deviation, where the errors are normal.
   *
   * @internal
   */
  sigma?: number;
  /**
   * The rows, less the parameters that were estimated.
   *
   * @internal
   */
  dfResidual?: number;
  /**
   * Where the errors are not normal, the factor on the family's variance. By default 1.
   *
   * @internal
   */
  dispersion?: number;
  /**
   * That of a generalized model. It tells whether the dispersion is estimated.
   *
   * @internal
   */
  family?: FittedFamily;
  /**
   * Where the errors have several variances.
   *
   * @internal
   */
  freedom?: Freedom;
  /**
   * Where the fit has intervals of its own, their level. `confint` takes it by default.
   *
   * @internal
   */
  confLevel?: number;
  /**
   * By default the identity.
   *
   * @internal
   */
  link?: Link;
  /**
   * The formula and its data, for the functions that act on a fit.
   *
   * @internal
   */
  model: Model | CurveModel;
  /**
   * A root of the coefficients' covariance over the dispersion.
   *
   * @internal
   */
  triangle: Pick<Triangle, "kept" | "inverse">;
}

/** A fit at some rows. */
export interface DesignAt {
  /** The complete rows, which the vectors go with. `restoreRows` puts a vector of new data in its place. */
  frame: ModelFrame;
  /** The predictor's slope by each coefficient, which for all but a curve is a column of the design matrix. */
  columns: Float64Array[];
  /** On the scale of the link, with any offset and without any random effects. */
  predictor: Float64Array;
}

/** Any fit, in one shape. */
export interface FitView {
  names: string[];
  /** With 0 for the aliased. */
  estimates: Float64Array;
  /** The root of the dispersion. */
  sigma: number;
  /** Those of the t distribution that an estimate over its error follows exactly, or else `Infinity`. */
  df: number;
  /** For tests of any combination of the coefficients, also where the t distribution is only near. */
  freedom: Freedom;
  link: Link;
  /** With `NaN` in the row and column of each coefficient that is aliased. */
  covariance(): Matrix;
  /** At new data, or without any at the rows of the fit. */
  designAt(data?: unknown): DesignAt;
}

/** Checks a fit, and gives its design, coefficients, covariance, degrees of freedom and link. */
export function readFit(caller: string, fit: Fit): FitView {
  requireIntact(caller, fit);
  const { model, triangle, link = "identity", dispersion = 1, sigma = Math.sqrt(dispersion) } = fit;
  const names = fit.coefficients.map(({ level, term }) => (level === undefined ? term : `${level}:${term}`));
  const estimates = estimatesOf(fit);
  const hasIndependentNormalErrors = "sigma" in fit && ("curve" in model || model.random.length === 0);
  const df = hasIndependentNormalErrors ? (fit.dfResidual ?? NaN) : Infinity;
  const isDispersionEstimated = fit.family && !FAMILIES[fit.family].fixedDispersion;
  return {
    names,
    estimates,
    sigma,
    df,
    freedom: fit.freedom ?? { df: isDispersionEstimated ? (fit.dfResidual ?? NaN) : df, slopes: [] },
    link,
    covariance: () => covarianceMatrix(caller, triangle, sigma, names),
    designAt(data) {
      if ("curve" in model) return curveAt(caller, model, estimates, data);
      const frame = frameToPredict(caller, model, data);
      const columns = designColumns(caller, model.design, frame);
      const predictor = linearPredictor(columns, estimates, frame);
      requireNoOverflow(caller, predictor);
      return { frame, columns, predictor };
    },
  };
}
