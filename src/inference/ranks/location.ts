// The estimate and the interval that invert a Wilcoxon test. The statistic counts the pairwise differences, or the
// pairwise averages, that lie above the null value, so each limit is one of those: Bauer (1972), "Constructing
// confidence sets using rank statistics".
import { ranksOf } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import type { Alternative, Interval } from "../common/result.js";
import { firstWhere } from "../common/search.js";
import { intervalOf, tailArea } from "../common/sides.js";
import { atMost, type SymmetricDistribution } from "../exact/symmetric.js";
import { differencesBetween, type PairwiseSums, smallestSum, walshAverages } from "./pairwise-sums.js";
import { tieLoss } from "./ties.js";
import { signedRank, standardScore, type WilcoxonSettings } from "./wilcoxon.js";

export interface Location {
  estimate: number;
  confInt: Interval;
  /** The level asked for, or the highest that the data allow. */
  confLevel: number;
}

interface LocationSettings extends WilcoxonSettings {
  confLevel: number;
}

/** A tail area this close to the one wanted, as a share of it, is that area but for rounding. */
const ROUNDING = 1e-12;

/** The shift of `x` from `y`. */
export function locationShift(
  x: Float64Array,
  y: Float64Array,
  distribution: SymmetricDistribution | undefined,
  settings: LocationSettings,
): Location {
  const differences = differencesBetween(x, y);
  if (distribution) return exactLocation(differences, distribution, settings);
  // Between one difference and the next, the only ties are those within each sample.
  const n = x.length + y.length;
  const loss = tieLoss(ranksOf(x).ties) + tieLoss(ranksOf(y).ties);
  const variance = (differences.count / 12) * (n + 1 - loss / (n * (n - 1)));
  return normalLocation(differences, Math.sqrt(variance), settings);
}

/** The centre of symmetry of one sample. */
export function pseudomedian(
  x: Float64Array,
  distribution: SymmetricDistribution | undefined,
  settings: LocationSettings,
): Location {
  const averages = walshAverages(x);
  if (distribution) return exactLocation(averages, distribution, settings);
  const confLevel = reachableLevel(x, settings);
  if (confLevel === 0) return locationAt(averages, (averages.count + 1) / 2, settings.alternative, 0);
  const variance = (averages.count * (2 * x.length + 1)) / 12 - tieLoss(ranksOf(x).ties) / 48;
  return normalLocation(averages, Math.sqrt(variance), { ...settings, confLevel });
}

function exactLocation(
  sums: PairwiseSums,
  distribution: SymmetricDistribution,
  { alternative, confLevel }: LocationSettings,
): Location {
  const area = tailArea(alternative, confLevel);
  const depth = firstWhere(0, sums.count, (k) => atMost(distribution, k) >= area * (1 - ROUNDING));
  const leastArea = atMost(distribution, 0);
  const highestLevel = 1 - (alternative === "two.sided" ? 2 : 1) * leastArea;
  return locationAt(
    sums,
    Math.max(1, depth),
    alternative,
    leastArea > area * (1 + ROUNDING) ? highestLevel : confLevel,
  );
}

function normalLocation(
  sums: PairwiseSums,
  sd: number,
  { alternative, confLevel, correct }: LocationSettings,
): Location {
  const margin = sd * normalQuantile(tailArea(alternative, confLevel), false) + (correct ? 0.5 : 0);
  const depth = Math.floor(sums.count / 2 - margin) + 1;
  return locationAt(sums, Math.min(Math.max(1, depth), sums.count), alternative, confLevel);
}

/** The interval from the sum that is `depth` from the bottom to the one that is as far from the top. */
function locationAt(sums: PairwiseSums, depth: number, alternative: Alternative, confLevel: number): Location {
  const confInt = intervalOf(
    alternative,
    () => smallestSum(sums, depth),
    () => smallestSum(sums, sums.count + 1 - depth),
  );
  return { estimate: smallestSum(sums, (sums.count + 1) / 2), confInt, confLevel };
}

/** The level, with its chance of a miss doubled as R does until the test rejects at the ends of the sample; or 0. */
function reachableLevel(x: Float64Array, settings: LocationSettings): number {
  const { alternative } = settings;
  const sorted = x.toSorted();
  const scoreAt = (center: number): number => standardScore(signedRank(x.map((value) => value - center)), settings);
  const reach = Math.min(
    alternative === "less" ? Infinity : scoreAt(sorted[0]),
    alternative === "greater" ? Infinity : -scoreAt(sorted[x.length - 1]),
  );
  // R holds an upper bound to the critical value of a two-sided interval.
  const sides = alternative === "greater" ? alternative : "two.sided";
  for (let level = settings.confLevel; level > 0; level = 2 * level - 1) {
    if (normalQuantile(tailArea(sides, level), false) <= reach) return level;
  }
  return 0;
}
