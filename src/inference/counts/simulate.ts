// Monte Carlo p-values for counts: Hope (1968), "A simplified Monte Carlo significance test procedure". A table is
// drawn a cell at a time, each given those before it: Patefield (1981), "An efficient method of generating random
// R × C tables with given row and column totals".
import { countOf, createRng, EigengeneError, is, option, type Rng, type Rule, say, set } from "../../core/index.js";
import { drawHypergeometric, smallUrns } from "../../distributions/index.js";
import type { Margins } from "./tables.js";

export interface SimulationOptions {
  /**
   * Whether to estimate the p-value from random tables. By default false. That holds for small counts and is quick for
   * a large table, but has a random error.
   */
  simulatePValue?: boolean;
  /**
   * How many random tables. By default 2,000. The p-value is at least 1 / (`B` + 1), and four times as many halve its
   * error.
   */
  B?: number;
  /** Picks the random tables. By default 1, so that results repeat. */
  seed?: number;
}

export function simulationRules(): { simulatePValue: Rule<boolean>; B: Rule<number>; seed: Rule<number> } {
  return { simulatePValue: is.boolean().or(false), B: is.integer({ min: 1 }).or(2000), seed: is.seed() };
}

/** The most cells that are drawn in all. */
export const MOST_DRAWS = 2e7;

/** A statistic this close to the observed one, as a share of it, is the same but for rounding. */
const ROUNDING = 64 * Number.EPSILON;

/** Up to this total, a search from the mode finds the count of a cell sooner than rejection does. */
const SMALL_TOTAL = 8000;

/** Overwrites `counts` with a draw from the null distribution. */
export type Sampler = (rng: Rng, counts: Float64Array) => void;

/** The share of draws with a statistic at least as large. The observed table counts as one, so it is never 0. */
export function simulatedPValue(
  caller: string,
  observed: Float64Array,
  statistic: (counts: Float64Array) => number,
  draw: Sampler,
  { B, seed }: { B: number; seed: number },
): number {
  if (!observed.every((count) => Number.isSafeInteger(count))) {
    const problem = say`${option("simulatePValue")} needs whole counts.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["round the table"]);
  }
  if (B * observed.length > MOST_DRAWS) {
    const problem = say`${option("B")} tables of ${countOf(observed.length, "cell")} pass the limit of ${countOf(MOST_DRAWS, "cell")}.`;
    const remedies = [say`${set("B", Math.floor(MOST_DRAWS / observed.length))} or less`];
    throw new EigengeneError("limit-exceeded", caller, problem, remedies);
  }
  const rng = createRng(seed);
  const counts = new Float64Array(observed.length);
  const threshold = statistic(observed) * (1 - ROUNDING);
  let extreme = 1;
  for (let replicate = 0; replicate < B; replicate++) {
    draw(rng, counts);
    if (statistic(counts) >= threshold) extreme++;
  }
  return extreme / (B + 1);
}

export function simulationNote(B: number): string {
  return `with a p-value simulated from ${countOf(B, "table")}`;
}

export function tablesWithMargins({ rowSums, colSums, total }: Margins): Sampler {
  const cols = colSums.length;
  const lastRow = (rowSums.length - 1) * cols;
  const drawCell = total <= SMALL_TOTAL ? smallUrns(total) : drawHypergeometric;
  return (rng, counts) => {
    // The last row holds what each column has left, and the last cell of a row takes what that row has left.
    for (let col = 0; col < cols; col++) counts[lastRow + col] = colSums[col];
    for (let row = 0, unplaced = total; row < rowSums.length - 1; unplaced -= rowSums[row++]) {
      let wanted = rowSums[row];
      let toTheRight = unplaced;
      for (let col = 0; col < cols; col++) {
        const unfilled = counts[lastRow + col];
        toTheRight -= unfilled;
        const count = toTheRight === 0 ? wanted : drawCell(rng, unfilled, toTheRight, wanted);
        counts[row * cols + col] = count;
        counts[lastRow + col] -= count;
        wanted -= count;
      }
    }
  };
}
