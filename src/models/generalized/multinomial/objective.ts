// Newton's method for baseline-category logits: Agresti (2013), "Categorical Data Analysis", section 8.1.
import { EigengeneError, type Steps } from "../../../core/index.js";
import { allocateDense, type DenseView, type Scope } from "../../../engine/index.js";
import { mirrorLower } from "../../../linalg/index.js";
import { linearPredictor } from "../../fit/triangle.js";
import type { ScoringObjective } from "../irls/descend.js";
import { type Drift, driftOf } from "../irls/separation.js";
import { type Solution, solveWithRidge, WeightedDesign } from "../irls/weighted-design.js";

export interface Classes {
  codes: Int32Array;
  /** How many there are. */
  count: number;
  weights: Float64Array;
}

/** Probabilities stop here, so that their products do not underflow. */
const SMALLEST = 1e-150;

/** The log odds of each class against the first. `coefficients` has those of the other classes, one after another. */
export function logOdds(
  columns: Float64Array[],
  coefficients: Float64Array,
  classes: number,
  rows: number,
): Float64Array[] {
  return Array.from({ length: classes }, (_, k) => {
    if (k === 0) return new Float64Array(rows);
    return linearPredictor(columns, coefficients.subarray((k - 1) * columns.length), { rows });
  });
}

/** Replaces each class's log odds with its probabilities. */
export function toProbabilities(odds: Float64Array[]): Float64Array[] {
  for (let row = 0; row < odds[0].length; row++) {
    let [largest, total] = [0, 0];
    for (const column of odds) largest = Math.max(largest, column[row]);
    for (const column of odds) total += column[row] = Math.exp(column[row] - largest);
    for (const column of odds) column[row] = Math.max(column[row] / total, SMALLEST);
  }
  return odds;
}

export class MultinomialDeviance implements ScoringObjective {
  /** For each class, at the last point. */
  probabilities: Float64Array[] = [];
  private readonly design: WeightedDesign;
  private readonly classes: Classes;

  constructor(scope: Scope, columns: Float64Array[], classes: Classes) {
    this.design = new WeightedDesign(scope, columns, classes.codes.length);
    this.classes = classes;
  }

  *evaluate(coefficients: Float64Array): Steps<number> {
    const { columns, rows } = this.design;
    const { codes, count, weights } = this.classes;
    this.probabilities = toProbabilities(logOdds(columns, coefficients, count, rows));
    yield { step: "rows", done: rows, total: rows };
    let sum = 0;
    for (let row = 0; row < rows; row++) sum += weights[row] * Math.log(this.probabilities[codes[row]][row]);
    return -2 * sum;
  }

  *step(free: number[]): Steps<Solution> {
    return yield* this.design.scope.nestedSteps((scope) => this.solve(scope, free.length));
  }

  /** A row gains where the step raises the odds of its own class against another. */
  drift(_free: number[], step: Float64Array): Drift {
    const { codes, count, weights } = this.classes;
    const { columns, rows } = this.design;
    const steps = Array.from({ length: count - 1 }, (_, k) =>
      step.subarray(k * columns.length, (k + 1) * columns.length),
    );
    return driftOf("multinom", columns, steps, (parts) => {
      const moves = [new Float64Array(rows), ...parts.map((part) => linearPredictor(columns, part, { rows }))];
      return moves.map((move) => move.map((other, row) => (weights[row] > 0 ? moves[codes[row]][row] - other : NaN)));
    });
  }

  private *solve(scope: Scope, size: number): Steps<Solution> {
    const { count } = this.classes;
    const width = this.design.columns.length;
    const information = allocateDense(scope, size, size);
    const score = new Float64Array(size);
    for (let k = 1; k < count; k++) {
      for (let other = 1; other < k; other++) {
        this.weighPair(k, other);
        this.fillBlock(information.block((k - 1) * width, (other - 1) * width, width, width), -1);
      }
      this.weighClass(k);
      score.set(this.fillBlock(information.block((k - 1) * width, (k - 1) * width, width, width), 1), (k - 1) * width);
      yield { step: "classes", done: k, total: count - 1 };
    }
    const solution = solveWithRidge(scope, information, score);
    if (solution) return solution;
    throw new EigengeneError(
      "no-convergence",
      "multinom",
      "the information is singular. Merge rare levels, or drop terms.",
    );
  }

  /** Puts the cross-products under the present weights in a block, and returns those with the residuals. */
  private fillBlock(block: DenseView, sign: number): Float64Array {
    const { design } = this;
    const width = block.rows;
    design.multiply([...design.columns.keys()]);
    return design.scope.nested((scope) => {
      const products = design.products(scope);
      mirrorLower(scope, products.block(0, 0, width));
      const { data } = products.download();
      const entries = block.data.view;
      for (let row = 0; row < width; row++) {
        for (let col = 0; col < width; col++) entries[row * block.rowStride + col] = sign * data[row * width + col];
      }
      return data.subarray(width * width);
    });
  }

  private weighPair(first: number, second: number): void {
    const [a, b, roots] = [this.probabilities[first], this.probabilities[second], this.design.roots.view];
    for (let row = 0; row < a.length; row++) roots[row] = Math.sqrt(this.classes.weights[row] * a[row] * b[row]);
  }

  private weighClass(k: number): void {
    const { codes, weights } = this.classes;
    const [own, roots, residuals] = [this.probabilities[k], this.design.roots.view, this.design.residuals.view];
    const others = this.probabilities.filter((column) => column !== own);
    for (let row = 0; row < own.length; row++) {
      // The others' sum keeps the digits that 1 − p would lose.
      let rest = 0;
      for (const column of others) rest += column[row];
      const scale = Math.sqrt(weights[row] / (own[row] * rest));
      roots[row] = scale * own[row] * rest;
      residuals[row] = scale * (codes[row] === k ? rest : -own[row]);
    }
  }
}
