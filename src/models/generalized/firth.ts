// Firth (1993), "Bias reduction of maximum likelihood estimates"; Heinze and Schemper (2002), "A solution to the problem
// of separation in logistic regression".
import { diagnosed, type ModelData, readOptions, type Rules, runSteps, type Steps } from "../../core/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { confLevelRule } from "../../inference/index.js";
import { type Model, readModel } from "../design/model.js";
import { aliasWarnings, type Coefficient, type CoefficientInterval, criticalValue } from "../fit/coefficients.js";
import type { Fit } from "../fit/contract.js";
import type { Triangle } from "../fit/least-squares.js";
import { logDeterminantOf, standardErrors, unscaledVariances } from "../fit/triangle.js";
import { descend, type ScoringObjective } from "./irls/descend.js";
import type { Deviance } from "./irls/deviance.js";
import { fullTriangle } from "./irls/fit.js";
import { profileLimits, riseAtZero } from "./irls/profile.js";
import type { Solution } from "./irls/weighted-design.js";
import { convergenceWarnings, ITERATIVE_OPTIONS, type IterativeOptions, withDeviance } from "./iterative.js";
import { type Modelled, modelledLevels } from "./response.js";

export interface FirthOptions extends IterativeOptions {
  /** The level of `lower` and `upper`, and the default of `confint`. By default 0.95. */
  confLevel?: number;
}

/**
 * A row of `firth`'s table. Its `statistic` is the penalised likelihood ratio's chi-squared, and its limits are by the
 * same profile.
 */
export interface FirthCoefficient extends Coefficient {
  lower: number;
  upper: number;
}

export interface FirthFit extends Fit, Modelled {
  kind: "firth";
  coefficients: FirthCoefficient[];
  /** The level of the coefficients' limits. */
  confLevel: number;
  /** The probability of each complete row. */
  fitted: Float64Array;
  converged: boolean;
  iterations: number;

  /** @internal */
  link: "logit";
  /** @internal */
  dispersion: 1;
  /** @internal */
  model: Model;
  /** @internal */
  triangle: Triangle;
}

const FIRTH_OPTIONS = { confLevel: confLevelRule(), ...ITERATIVE_OPTIONS } satisfies Rules<FirthOptions>;

/** The deviance less the log determinant of the information in all the `kept` columns, whichever of them are free. */
class PenalizedDeviance implements ScoringObjective {
  private readonly deviance: Deviance;
  private readonly kept: number[];
  private information?: Triangle;

  constructor(deviance: Deviance, kept: number[]) {
    this.deviance = deviance;
    this.kept = kept;
  }

  *evaluate(coefficients: Float64Array): Steps<number> {
    const value = yield* this.deviance.evaluate(coefficients, this.kept);
    if (!Number.isFinite(value)) return Infinity;
    const { triangle } = yield* this.deviance.step();
    this.information = triangle;
    return triangle.kept.length < this.kept.length ? Infinity : value - logDeterminantOf(triangle);
  }

  /** The penalty acts as if each row had gained its leverage in trials, half of them successes. */
  *step(free: number[]): Steps<Solution> {
    const { design, outcomes } = this.deviance;
    const columns = this.kept.map((column) => design.columns[column]);
    const variances = unscaledVariances(design.scope.caller, this.information as Triangle, columns, design.rows);
    const [roots, residuals, means] = [design.roots.view, design.residuals.view, this.deviance.means.view];
    for (let row = 0; row < design.rows; row++) {
      if (outcomes.weights[row] === 0) continue;
      const leverageOverRoot = variances[row] * roots[row];
      const stretch = Math.sqrt(1 + (leverageOverRoot * roots[row]) / outcomes.weights[row]);
      residuals[row] = (residuals[row] + leverageOverRoot * (0.5 - means[row])) / stretch;
      roots[row] *= stretch;
    }
    design.multiply(free);
    return yield* design.solve();
  }
}

function fitFirth(model: Model, confLevel: number, maxIter?: number): Steps<FirthFit> {
  return withDeviance(
    "firth",
    model,
    { family: "binomial", link: "logit" },
    function* (deviance, columns): Steps<FirthFit> {
      const { triangle: first } = yield* deviance.regressResponse(columns);
      const free = first.kept;
      const objective = new PenalizedDeviance(deviance, free);
      const zeros = new Float64Array(columns.length);
      const fit = yield* descend(
        objective,
        { coefficients: zeros, value: yield* objective.evaluate(zeros) },
        free,
        maxIter,
      );
      const fitted = deviance.means.part(0, model.frame.rows).download();
      const triangle = fullTriangle({ first, last: fit.last });
      const errors = standardErrors(triangle, 1);
      const reach = criticalValue(confLevel, Infinity);
      const optimum = { ...fit, objective, free, inverse: triangle.inverse, isScoringRough: true };

      const coefficients: FirthCoefficient[] = [];
      for (const [column, term] of model.design.columnNames.entries()) {
        const row = {
          term,
          estimate: NaN,
          stdError: errors[column],
          statistic: NaN,
          pValue: NaN,
          lower: NaN,
          upper: NaN,
        };
        if (free.includes(column)) {
          const { lower, upper } = profileLimits("firth", optimum, column, reach * row.stdError, reach);
          Object.assign(row, { estimate: fit.coefficients[column], lower, upper });
          row.statistic = riseAtZero("firth", optimum, column);
          row.pValue = chisqCdf(row.statistic, 1, false);
        }
        coefficients.push(row);
        yield { step: "profiles", done: column + 1, total: columns.length };
      }
      return {
        kind: "firth",
        ...modelledLevels(model),
        coefficients,
        confLevel,
        fitted,
        converged: fit.outcome === "converged",
        iterations: fit.iterations,
        n: deviance.outcomes.count,
        omitted: model.frame.omitted,
        ...diagnosed([...model.diagnostics, ...aliasWarnings(coefficients), ...convergenceWarnings(fit)]),
        link: "logit",
        dispersion: 1,
        model,
        triangle,
      };
    },
  );
}

/** At its own level, the fit has worked out its limits already. */
export function profileFirth(fit: FirthFit, level: number): CoefficientInterval[] {
  const { coefficients } = level === fit.confLevel ? fit : runSteps(fitFirth(fit.model, level));
  return coefficients.map(({ term, lower, upper }) => ({ term, lower, upper }));
}

/**
 * Fits a logistic regression by Firth's penalised likelihood, like logistf. Its estimates are finite under separation,
 * and less biased in small samples. The response is written as for a binomial `glm`, and incomplete rows are left out.
 * Each coefficient is profiled, so it takes longer than `glm`. `predict`, `confint`, `vcov` and `emmeans` act on the
 * fit.
 *
 * @example
 * firth("y ~ x", { x: [1, 2, 3, 4, 5, 6, 7, 8], y: [0, 0, 0, 0, 1, 1, 1, 1] }).coefficients
 */
export function firth(formula: string, data: ModelData, options?: FirthOptions): FirthFit {
  const { confLevel, weights, contrasts, maxIter, onProgress } = readOptions("firth", options, FIRTH_OPTIONS);
  const model = readModel("firth", formula, data, { weights, contrasts });
  return runSteps(fitFirth(model, confLevel, maxIter), onProgress);
}
