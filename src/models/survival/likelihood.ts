// Cox's partial likelihood as an objective. Its information is the cross-products of the design under the expected
// events, less those of the risk sets' means, so both are sums of the one kernel for weighted products.
import * as kernels from "#generated/kernels";
import { COX_LONGEST_MOVE, type SerialJobs } from "#generated/kernels";
import { EigengeneError, type Matrix, pickNumbers, type Steps } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { type Scope, type Span, uploadDense } from "../../engine/index.js";
import { addMultiple } from "../../linalg/index.js";
import { ALIAS_TOLERANCE } from "../fit/aliasing.js";
import { linearPredictor } from "../fit/triangle.js";
import { descend, type ScoringObjective } from "../generalized/irls/descend.js";
import type { ColumnsFit } from "../generalized/irls/fit.js";
import type { Drift } from "../generalized/irls/separation.js";
import { type Solution, solveWithRidge, WeightedDesign } from "../generalized/irls/weighted-design.js";
import { driftOfHazards } from "./monotone.js";
import { countAtRisk, type RiskSets, type Ties, uploadRiskSets } from "./risk-sets.js";

/** What a Cox model is fitted to. The vectors go by row. */
export interface Cohort {
  sets: RiskSets;
  status: Float64Array;
  columns: Float64Array[];
  weights?: Float64Array;
  offset?: Float64Array;
}

/** Minus the second derivative of the log likelihood, as a lower triangle, and the first. */
export interface Derivatives {
  information: Matrix;
  score: Float64Array;
}

type Sweep = SerialJobs["coxDeviance"]["sweep"];

/** A root that would underflow stops here, so that a residual can be divided by it. */
const LEAST_ROOT = 1e-150;

/** The information is a difference. Its diagonal gains this share of the first part, so that rounding cannot turn it negative. */
const ROUNDING = 1e-14;

/** That rounding error grows with the events. This many count as one unit. */
const EVENTS_PER_UNIT = 10;

/**
 * A column by place, about its mean within each run of risk sets that overlap. That changes no likelihood, and makes
 * zeros of a column that the baseline hazards explain.
 */
function centeredByPlace({ order, starts, isLast }: RiskSets, column: Float64Array): Float64Array {
  const placed = pickNumbers(column, order.subarray(0, starts[isLast.length]));
  for (let moment = 0, start = 0; moment < isLast.length; moment++) {
    if (!isLast[moment]) continue;
    const [end, origin] = [starts[moment + 1], placed[start]];
    let sum = 0;
    for (let place = start; place < end; place++) sum += placed[place] -= origin;
    const mean = sum / (end - start);
    for (let place = start; place < end; place++) placed[place] -= mean;
    start = end;
  }
  return placed;
}

function rangeOf(centered: Float64Array): number {
  let [low, high] = [0, 0];
  for (let place = 0; place < centered.length; place++) {
    if (centered[place] < low) low = centered[place];
    if (centered[place] > high) high = centered[place];
  }
  return high - low;
}

/** All its vectors go by place, and are of the rows that are ever at risk. */
export class PartialLikelihood implements ScoringObjective {
  readonly sets: RiskSets;
  readonly design: WeightedDesign;
  readonly sweep: Pick<Sweep, "sets"> & Record<Exclude<keyof Sweep, "sets">, Span<Float64Array>>;
  /** The weight of each event, and 0 for any other row. */
  readonly events: Float64Array;
  /** In the rows of the events, the columns' means over their risk sets. */
  private readonly means: WeightedDesign;
  /** How far each column's values lie apart, at most. */
  readonly ranges: number[];
  private readonly offset?: Float64Array;
  private point: Float64Array = new Float64Array(0);

  constructor(scope: Scope, { sets, status, columns, weights, offset }: Cohort, ties: Ties) {
    const rows = sets.order.subarray(0, countAtRisk(sets));
    // The designs allow for the vectors of the sweep. The risk sets come on top.
    scope.require(
      2 * WeightedDesign.bytes(rows.length, columns.length) + 17 * sets.times.length + 4 * sets.entrants.length,
    );
    const placed = columns.map((column) => centeredByPlace(sets, column));
    const design = (this.design = new WeightedDesign(scope, placed, rows.length));
    const ownWeights = weights ? pickNumbers(weights, rows) : new Float64Array(rows.length).fill(1);
    this.sets = sets;
    this.ranges = placed.map(rangeOf);
    this.means = new WeightedDesign(scope, placed, rows.length);
    this.events = ownWeights.map((weight, place) => weight * status[rows[place]]);
    this.offset = offset && pickNumbers(offset, rows);
    this.sweep = {
      sets: uploadRiskSets(scope, sets, ties, design.paddedRows),
      weights: design.allocateRows(ownWeights),
      predictor: design.allocateRows(),
      shifts: design.allocateRows(),
      decays: design.allocateRows(),
      restarts: design.allocateRows(),
      risks: design.allocateRows(),
      entrantRisks: design.allocateRows(),
      shares: design.allocateRows(),
      fractions: design.allocateRows(),
      totals: design.allocateRows(),
      expected: design.allocateRows(),
    };
  }

  *evaluate(coefficients: Float64Array): Steps<number> {
    const { scope, columns, rows } = this.design;
    // A coefficient of 0 is passed over like an aliased one.
    const used = coefficients.map((coefficient) => coefficient || NaN);
    this.sweep.predictor.view.set(linearPredictor(columns, used, { rows, offset: this.offset }));
    this.point = coefficients;
    const deviance = scope.call(kernels.coxDeviance, { sweep: this.sweep });
    yield { step: "rows", done: rows, total: rows };
    return Number.isNaN(deviance) ? Infinity : deviance;
  }

  *step(free: number[]): Steps<Solution> {
    const { scope } = this.design;
    const { information, score } = this.derivatives(free);
    const solution = scope.nested((temporary) => solveWithRidge(temporary, uploadDense(temporary, information), score));
    yield { step: "information", done: 1, total: 1 };
    if (solution) return this.shortened(solution, free);
    const remedies = ["rescale the variables", "merge rare levels", "drop terms"];
    throw new EigengeneError("no-convergence", scope.caller, "the information is singular.", remedies);
  }

  unit(): number {
    return Math.max(1, sumOf(this.events) / EVENTS_PER_UNIT);
  }

  drift(free: number[], step: Float64Array): Drift {
    const columns = free.map((column) => this.design.columns[column]);
    return driftOfHazards(this.sets, linearPredictor(columns, step, this.design));
  }

  /** At the last point. With `emphasis`, each event's term of the likelihood is multiplied by its entry of that. */
  derivatives(free: number[], emphasis?: Float64Array): Derivatives {
    const { design, means, sweep, events } = this;
    const { scope, rows } = design;
    const plainShares = emphasis && sweep.shares.download();
    if (plainShares) sweep.shares.view.set(emphasis.map((factor, place) => factor * plainShares[place]));
    scope.call(kernels.coxExpected, { sweep });
    this.average();

    const [expected, shares] = [sweep.expected.view, sweep.shares.view];
    const [roots, residuals, rootsOfMeans] = [design.roots.view, design.residuals.view, means.roots.view];
    for (let place = 0; place < rows; place++) {
      roots[place] = Math.sqrt(expected[place]) + LEAST_ROOT;
      residuals[place] = (events[place] * (emphasis ? emphasis[place] : 1) - expected[place]) / roots[place];
      rootsOfMeans[place] = Math.sqrt(shares[place]);
    }
    if (plainShares) shares.set(plainShares);
    const [whole, between] = [design, means].map((part) => {
      part.multiply(free);
      return scope.nested((temporary) => part.products(temporary).download().data);
    });
    const size = free.length;
    const data = whole.slice(0, size * size);
    addMultiple(data, -1, between);
    for (let k = 0; k < size; k++) data[k * (size + 1)] += ROUNDING * whole[k * (size + 1)];
    return { information: { rows: size, cols: size, data }, score: whole.slice(size * size) };
  }

  /** At the last point, each column's mean over the risk set of each event. Other places have no such mean. */
  riskMeans(): Float64Array[] {
    const { columns, entries, rows, paddedRows } = this.means;
    this.average();
    return columns.map((_, col) => entries.part(col * paddedRows, col * paddedRows + rows).download());
  }

  /** Fits the model of some of the columns, and is left at the optimum. */
  *fit(chosen: number[], maxIter?: number): Steps<ColumnsFit> {
    const { design } = this;
    design.roots.view.fill(1, 0, design.rows);
    design.multiply(chosen);
    const { triangle: first } = yield* design.solve(ALIAS_TOLERANCE);
    const free = first.kept.map((position) => chosen[position]);
    const coefficients = new Float64Array(design.columns.length);
    const value = yield* this.evaluate(coefficients);
    if (value === Infinity) {
      throw new EigengeneError(
        "non-finite",
        design.scope.caller,
        "the offsets or weights are too far apart. Rescale them.",
      );
    }
    const descent = yield* descend(this, { coefficients, value }, free, maxIter);
    return { ...descent, free, first };
  }

  /** Cuts a step so that no log hazard ratio moves too far. `LONGEST_MOVE` in assembly/regress/cox/screen.ts says why. */
  private shortened(solution: Solution, free: number[]): Solution {
    const { estimates, explained } = solution;
    const excess = free.reduce((most, col, k) => {
      return Math.max(
        most,
        Math.abs(estimates[k]) / Math.max(COX_LONGEST_MOVE / this.ranges[col], Math.abs(this.point[col])),
      );
    }, 1);
    return { ...solution, estimates: estimates.map((move) => move / excess), explained: explained / excess };
  }

  private average(): void {
    const { design, means, sweep } = this;
    const plan = { items: design.columns.length, grain: 1, work: 10 * design.rows * design.columns.length };
    const job = { sweep, columns: design.entries, means: means.entries, stride: design.paddedRows };
    design.scope.parallel(kernels.coxRiskMeans, job, plan);
  }
}
