// Fisher scoring with step-halving, which makes it converge: Marschner (2011), "glm2: Fitting generalized linear models
// with convergence problems".
import type { Steps } from "../../../core/index.js";
import { euclideanLength } from "../../../linalg/index.js";
import type { Drift } from "./separation.js";
import type { Solution } from "./weighted-design.js";

/** A deviance, penalised or not, as a function of the coefficients. How a step is solved for is its own affair. */
export interface ScoringObjective {
  /** Moves to a point and gives the value there, which is not finite if the point is out of range. */
  evaluate(coefficients: Float64Array, free: number[]): Steps<number>;
  /** The scoring step of the free coefficients from the last point. */
  step(free: number[]): Steps<Solution>;
  /** The size of a change in the value that matters, such as the dispersion. By default 1. */
  unit?(value: number): number;
  /** Whether this step only takes some rows towards a perfect fit, and if so whether the value would fall for ever. */
  drift?(free: number[], step: Float64Array): Drift;
  /** Another way down, for an optimum that may be on the edge of the range. It gives nothing if it does not apply. */
  descendToEdge?(start: Float64Array, free: number[], mostIterations: number): Steps<Descent | undefined>;
}

export interface Descent {
  /** The objective is left at this point. */
  coefficients: Float64Array;
  value: number;
  /** The step that was not taken. */
  last: Solution;
  iterations: number;
  outcome: "converged" | "separated" | "stuck" | "unfinished";
}

/** The promised fall at which the estimates are within 1e-8 standard errors of the optimum. */
const SETTLED = 1e-16;

/** Below this promised fall, a step that promises no less than the one before is rounding error. */
const NEARLY_SETTLED = 1e-10;

/** A step must bring this share of its promise. One that brings less has jumped far past the optimum. */
const SUFFICIENT_SHARE = 0.25;

/** The rounding error of a value, as a share of it. */
const ROUNDING = 1e-13;

/** Steps are halved, then quartered and so on, so that this many tries span the whole range of floating point. */
const MOST_TRIES = 90;

/** An optimum inside the range is seldom this many iterations away. */
const CRAWLING = 25;

export const MOST_ITERATIONS = 200;

/** The fall that rounding errors in the predictor can seem to promise. */
function roundingFloor({ lengths }: Solution, coefficients: Float64Array, free: number[]): number {
  const sizes = lengths.map((length, k) => length * coefficients[free[k]]);
  return (4 * Number.EPSILON * euclideanLength(sizes)) ** 2;
}

/** Minimises over the `free` coefficients, from the point at which the objective was last evaluated. */
export function* descend(
  objective: ScoringObjective,
  { coefficients, value }: Pick<Descent, "coefficients" | "value">,
  free: number[],
  mostIterations = MOST_ITERATIONS,
): Steps<Descent> {
  // Under complete separation the unit vanishes with the value, so that is judged by the first.
  const firstUnit = objective.unit?.(value) ?? 1;
  let before = Infinity;
  for (let iterations = 0; ; iterations++) {
    const last = yield* objective.step(free);
    const end = (outcome: Descent["outcome"]): Descent => ({ coefficients, value, last, iterations, outcome });
    const promise = last.explained;
    const unit = objective.unit?.(value) ?? 1;
    const floor = roundingFloor(last, coefficients, free);
    // Near a finite optimum the promise mostly collapses; on the way to infinity it only shrinks.
    const isCreeping = promise <= NEARLY_SETTLED * firstUnit + floor && promise > before / 1000;
    const drift = isCreeping ? objective.drift?.(free, last.estimates) : "none";
    if (drift === "unbounded") return end("separated");
    // A row that still drifts hides, by its huge value, what the others would gain.
    const isNear = drift !== "bounded" && promise <= NEARLY_SETTLED * unit + floor;
    if (isNear && (promise <= SETTLED * unit + floor || promise >= before)) return end("converged");
    if (iterations >= mostIterations) return end(isNear ? "converged" : "unfinished");
    yield { step: "iterations", done: iterations, total: mostIterations };

    const noise = ROUNDING * (Math.abs(value) + unit) + Math.sqrt(floor * Math.abs(value));
    let length = 1;
    for (let tries = 0; ; tries++) {
      const trial = coefficients.slice();
      free.forEach((column, k) => (trial[column] += length * last.estimates[k]));
      if (tries === MOST_TRIES || trial.every((entry, column) => entry === coefficients[column])) {
        yield* objective.evaluate(coefficients, free);
        return end(isNear ? "converged" : "stuck");
      }
      const reached = yield* objective.evaluate(trial, free);
      if (tries === 0 && objective.descendToEdge && (reached === Infinity || iterations === CRAWLING)) {
        const rest = yield* objective.descendToEdge(coefficients, free, mostIterations - iterations);
        if (rest) return { ...rest, iterations: iterations + rest.iterations };
      }
      if (reached <= value - SUFFICIENT_SHARE * length * promise + noise) {
        [coefficients, value] = [trial, reached];
        break;
      }
      length /= 2 ** (1 + Math.floor(tries / 4));
    }
    before = promise;
  }
}

/** The best of several points, at which the objective is left; nothing if all are out of range. */
export function* bestStart(
  objective: ScoringObjective,
  candidates: Float64Array[],
  free: number[],
): Steps<Pick<Descent, "coefficients" | "value"> | undefined> {
  let best = { coefficients: candidates[0], value: Infinity };
  for (const coefficients of candidates) {
    const value = yield* objective.evaluate(coefficients, free);
    if (value < best.value) best = { coefficients, value };
  }
  if (best.value === Infinity) return undefined;
  if (best.coefficients !== candidates.at(-1)) yield* objective.evaluate(best.coefficients, free);
  return best;
}
