// The distribution of a 2 × 2 table's first cell given its margins and its odds ratio: Fisher (1935), "The logic of
// inductive inference". Each probability comes from its neighbour's, outwards from the mode, so none overflows and
// the work goes with the standard deviation, not with the counts.
import { firstWhere } from "../common/search.js";
import type { Tails } from "../common/sides.js";

/** The cells a, b, c, d of a 2 × 2 table, row after row. */
export type Fourfold = ArrayLike<number>;

/** A probability this far below the mode's is taken for zero. */
const NEGLIGIBLE = 1e-320;

export interface CellDistribution {
  /** The probability of each value of the first cell, in ascending order, as far out as they are above zero. */
  masses: number[];
  /** The index in `masses` of the observed table. It is out of range where that table is too improbable. */
  observed: number;
}

export function cellDistribution(table: Fourfold, oddsRatio: number): CellDistribution {
  const [a, b, c, d] = Array.from(table);
  const least = -Math.min(a, d);
  const most = Math.min(b, c);
  // How much likelier the table with the first cell a + shift + 1 is than the one with a + shift.
  const growth = (shift: number): number =>
    oddsRatio * (((b - shift) * (c - shift)) / ((a + shift + 1) * (d + shift + 1)));

  const mode = firstWhere(least, most, (shift) => growth(shift) <= 1);

  const weights = [1];
  for (let shift = mode, weight = 1; shift > least && weight > NEGLIGIBLE; shift--) {
    weights.push((weight /= growth(shift - 1)));
  }
  const observed = weights.length - 1 - mode;
  weights.reverse();
  for (let shift = mode, weight = 1; shift < most && weight > NEGLIGIBLE; shift++) {
    weights.push((weight *= growth(shift)));
  }
  const total = weights.reduce((sum, weight) => sum + weight);
  return { masses: weights.map((weight) => weight / total), observed };
}

/** The total probability of the values that are picked by their mass or their distance above the observed one. */
export function probabilityWhere(
  { masses, observed }: CellDistribution,
  isPicked: (shift: number, mass: number) => boolean,
): number {
  const total = masses.reduce((sum, mass, i) => (isPicked(i - observed, mass) ? sum + mass : sum), 0);
  return Math.min(1, total);
}

export function cellTails(distribution: CellDistribution): Tails {
  return {
    lower: probabilityWhere(distribution, (shift) => shift <= 0),
    upper: probabilityWhere(distribution, (shift) => shift >= 0),
  };
}

/** How far the expected first cell is above the observed one. */
export function expectedShift({ masses, observed }: CellDistribution): number {
  return masses.reduce((sum, mass, i) => sum + mass * (i - observed), 0);
}
