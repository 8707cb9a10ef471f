import * as kernels from "#generated/kernels";
import { EigengeneError, type Steps } from "../../../core/index.js";
import { sumOf } from "../../../describe/index.js";
import { type Scope, type Span, taskCount } from "../../../engine/index.js";
import { WEIGHTED_ALIAS_TOLERANCE } from "../../fit/aliasing.js";
import { linearPredictor } from "../../fit/triangle.js";
import type { Outcomes } from "../response.js";
import { descendToEdge } from "./barrier.js";
import type { Descent, ScoringObjective } from "./descend.js";
import {
  FAMILIES,
  type FittedFamily,
  hasAsymptote,
  type Link,
  LINK_CODES,
  LINKS,
  type Variance,
  VARIANCE_CODES,
} from "./families.js";
import { type Drift, driftOf } from "./separation.js";
import { type Solution, WeightedDesign } from "./weighted-design.js";

export interface Distribution {
  family: FittedFamily;
  link: Link;
  /** The size of a negative binomial, whose variance is μ + μ² / θ. Only `glmNb` gives it. */
  theta?: number;
}

/** The root of a weight below this counts for nothing. */
const NO_WEIGHT = 1e-50;

/** The deviance of a generalized linear model, with its data in the engine. */
export class Deviance implements ScoringObjective {
  readonly design: WeightedDesign;
  readonly outcomes: Outcomes;
  readonly distribution: Distribution;
  /** These three hold the values at the last point, and then padding. */
  readonly predictor: Span<Float64Array>;
  readonly means: Span<Float64Array>;
  readonly deviances: Span<Float64Array>;
  /** A caller may change it between points. */
  readonly offset: Span<Float64Array>;
  private readonly data: Record<"response" | "weights" | "coefficients" | "totals", Span<Float64Array>>;

  constructor(scope: Scope, columns: Float64Array[], outcomes: Outcomes, { family, link, theta }: Distribution) {
    const design = (this.design = new WeightedDesign(scope, columns, outcomes.y.length));
    this.outcomes = outcomes;
    this.distribution = { family, link, theta };
    this.predictor = design.allocateRows();
    this.means = design.allocateRows();
    this.deviances = design.allocateRows();
    this.offset = design.allocateRows(outcomes.offset);
    this.data = {
      response: design.allocateRows(outcomes.y),
      weights: design.allocateRows(outcomes.weights),
      coefficients: scope.allocate(Float64Array, columns.length),
      totals: scope.allocate(Float64Array, taskCount(design.plan)),
    };
  }

  *evaluate(coefficients: Float64Array, free: number[]): Steps<number> {
    this.data.coefficients.view.set(coefficients);
    // Columns after the last that counts need not be read.
    return yield* this.pass(free, coefficients.findLastIndex((coefficient) => coefficient !== 0) + 1, false);
  }

  step(): Steps<Solution> {
    return this.design.solve();
  }

  unit(deviance: number): number {
    const { count, totalWeight } = this.outcomes;
    return FAMILIES[this.distribution.family].fixedDispersion ? Math.min(totalWeight / count, 1) : deviance / count;
  }

  /** Only a row at an end of the range can drift, and only towards that end. */
  drift(free: number[], step: Float64Array): Drift {
    if (!hasAsymptote(this.distribution.link)) return "none";
    const { y, weights } = this.outcomes;
    const hasCeiling = FAMILIES[this.distribution.family].variance === "binomial";
    const columns = free.map((column) => this.design.columns[column]);
    const [predictor, roots] = [this.predictor.view, this.design.roots.view];
    return driftOf(this.design.scope.caller, columns, [step], (steps) => {
      const moves = linearPredictor(columns, steps[0], this.design);
      const gains = moves.map((move, row) => {
        if (weights[row] === 0) return NaN;
        const isOutward = move < 0 ? y[row] <= 0 : hasCeiling && y[row] === 1;
        // A row that is fitted perfectly already is none the better or worse for a move that is small beside its place.
        const size = Math.abs(move) / (roots[row] < NO_WEIGHT ? Math.max(1, Math.abs(predictor[row])) : 1);
        return isOutward ? size : -size;
      });
      return [gains];
    });
  }

  descendToEdge(start: Float64Array, free: number[], mostIterations: number): Steps<Descent | undefined> {
    return descendToEdge(this, start, free, mostIterations);
  }

  /** The first step, from means close to the responses. It gives whole coefficients, and finds the aliased columns. */
  *regressResponse(chosen: number[]): Steps<Solution> {
    const { y, weights } = this.outcomes;
    const toPredictor = LINKS[this.distribution.link];
    const nearby = this.nearbyMean();
    const predictor = this.predictor.view;
    for (let row = 0; row < y.length; row++) {
      predictor[row] = weights[row] > 0 ? toPredictor(nearby(y[row], weights[row])) : 0;
    }
    if (Number.isFinite(yield* this.pass(chosen, 0, true))) return yield* this.design.solve(WEIGHTED_ALIAS_TOLERANCE);
    const problem = "the response is too large or too small for floating point under this link";
    throw new EigengeneError("non-finite", this.design.scope.caller, `${problem}. Rescale it.`);
  }

  /** A mean that is close to a response, but inside the range of the family and the link. */
  nearbyMean(): (y: number, weight: number) => number {
    const { variance } = FAMILIES[this.distribution.family];
    if (variance === "binomial") return (y, weight) => Math.min((weight * y + 0.5) / (weight + 1), 1 - 1e-10);
    if (variance === "poisson" || variance === "negative.binomial") return (y) => y + 0.1;
    if (variance !== "gaussian" || this.distribution.link === "identity") return (y) => y;
    const small = sumOf(this.outcomes.y.map(Math.abs)) / this.design.rows / 10 || 1;
    return (y) => (y > 0 || (y < 0 && this.distribution.link === "inverse") ? y : small);
  }

  private get variance(): Variance {
    if (this.outcomes.isBinary) return "bernoulli";
    return this.distribution.theta === Infinity ? "poisson" : FAMILIES[this.distribution.family].variance;
  }

  private *pass(chosen: number[], cols: number, fromPredictor: boolean): Steps<number> {
    const { design, predictor, means, deviances, offset, data } = this;
    const { link, theta = 0 } = this.distribution;
    const model = { link: LINK_CODES[link], variance: VARIANCE_CODES[this.variance], theta, cols, fromPredictor };
    const job = { ...design.choose(chosen), ...data, ...model, offset, predictor, means, deviances };
    yield* design.scope.parallelSteps("rows", kernels.irlsPass, job, design.plan);
    const total = sumOf(data.totals.view);
    return Number.isNaN(total) ? Infinity : total;
  }
}
