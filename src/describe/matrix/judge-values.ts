// Tells counts, intensities and logarithms apart. No one sign does that: the spread of an array's logarithms rises with
// their mean, and concentrations are as small as logarithms. So each sign adds its log likelihood ratio to the odds.
import { type Matrix, pickNumbers } from "../../core/index.js";
import { presentValues } from "../numerics/missing.js";
import { covarianceOf, meanOf, sdOf, varianceOf } from "../numerics/moments.js";
import { medianOf, quantilesOf } from "../numerics/quantiles.js";

export const VALUE_KINDS = ["counts", "intensities", "logarithms"] as const;

/** Intensities are any amounts on a linear scale that were not counted: peak areas, concentrations, shares or TPM. */
export type ValueKind = (typeof VALUE_KINDS)[number];

interface ValueJudgement {
  /** Absent where the data cannot tell. */
  kind?: ValueKind;
  /** Why, as a clause about the values: "they are whole numbers". */
  reason: string;
}

/** A feature's positive values. Zeros are set apart, since they may stand for "not detected". */
interface Profile {
  positives: Float64Array;
  mean: number;
  sd: number;
  hasZero: boolean;
}

/** A normal distribution. */
type Usual = [center: number, sd: number];

/** What each sign usually is among the stronger features, of logarithms and of amounts. All but the slope are logs. */
const USUAL = {
  /** Of log sd on log mean: 0 for noise that is added, 1/2 for counting, and 1 for noise that multiplies. */
  slope: { logarithms: [-0.1, 0.4], amounts: [0.9, 0.2] },
  /** The sd of the log means. Amounts span orders of magnitude. */
  breadth: { logarithms: [Math.log(0.2), 1], amounts: [Math.log(0.8), 0.9] },
  /** The median mean. Amounts come in any unit. */
  level: { logarithms: [Math.log(9), 0.9], amounts: [Math.log(100), 5] },
  /** The median sd of logarithms, and the median coefficient of variation of amounts. */
  noise: { logarithms: [Math.log(0.4), 1.1], amounts: [Math.log(0.3), 1] },
} satisfies Record<string, Record<string, Usual>>;

/** The log odds that decide. */
const DECISIVE = 1;

/** More features, or more samples, would tell no more. */
const MOST_FEATURES = 1000;
const MOST_SAMPLES = 24;

/** Fewer features than this show no pattern of their own, and are too few to choose among. */
const SEVERAL = 12;

/** Values with zeros may be log(x + 1), unless they go past this. */
const LARGEST_LOGARITHM = 25;

/** Fewer columns of whole numbers may well be clinical measurements, and smaller values genotypes, percentages or pixels. */
const LEAST_GENES = 500;
const LARGEST_SCORE = 255;

/** Whether a samples × features matrix holds counts, intensities or logarithms. Missing values take no part. */
export function judgeValues(x: Matrix): ValueJudgement {
  const features = someFeatures(x);
  let lowest = 0;
  let highest = 0;
  for (const values of features) {
    for (const value of values) {
      if (value < lowest) lowest = value;
      if (value > highest && value < Infinity) highest = value;
    }
  }
  // Taking off a background leaves amounts a little below 0, for their range.
  if (-lowest > highest / 20) return { kind: "logarithms", reason: "some are negative" };

  const profiles = profilesOf(features);
  const mayHaveAddedOne = highest < LARGEST_LOGARITHM && features.some((values) => values.includes(0));
  const odds = logOddsOfLogarithms(profiles, mayHaveAddedOne);
  if (lowest < 0) {
    if (odds > -DECISIVE) return { kind: "logarithms", reason: "some are negative" };
    return { reason: "some are negative, yet they spread as amounts do" };
  }
  const isWhole = features.every((values) => !values.some((value) => value > Math.floor(value)));
  if (isWhole && !isSteadierThanCounts(profiles)) {
    return isFarFromCounting(profiles)
      ? { kind: "intensities", reason: "they are whole, but even the least are large" }
      : { kind: "counts", reason: "they are whole numbers" };
  }
  if (odds > DECISIVE) return { kind: "logarithms", reason: "their spread is not in proportion to their size" };
  if (odds > -DECISIVE) return { reason: "their sizes and spreads would suit both amounts and logarithms" };
  return !isWhole && areEstimatedCounts(profiles)
    ? { kind: "counts", reason: "many are whole, as estimated counts are" }
    : { kind: "intensities", reason: "their spread grows with their size" };
}

/** Whether the values are counts of many genes, which the depth of each sample sways. */
export function areCountsOfGenes(x: Matrix): boolean {
  return x.cols >= LEAST_GENES && judgeValues(x).kind === "counts" && x.data.some((value) => value > LARGEST_SCORE);
}

/** Evenly spaced features, each in evenly spaced samples. */
function someFeatures({ rows, cols, data }: Matrix): Float64Array[] {
  const spaced = (count: number, most: number): number[] =>
    Array.from({ length: Math.min(count, most) }, (_, k) => Math.floor(k * Math.max(count / most, 1)));
  const starts = spaced(rows, MOST_SAMPLES).map((row) => row * cols);
  return spaced(cols, MOST_FEATURES).map((col) => pickNumbers(data.subarray(col), starts));
}

/** A feature with no positive value has none. */
function profilesOf(features: Float64Array[]): Profile[] {
  const profiles: Profile[] = [];
  for (const values of features) {
    const positives = values.every(isPositive) ? values : values.filter(isPositive);
    if (positives.length === 0) continue;
    profiles.push({ positives, mean: meanOf(positives), sd: sdOf(positives), hasZero: values.includes(0) });
  }
  return profiles;
}

/** Whether a value was detected and measured. */
export function isPositive(value: number): boolean {
  return value > 0 && value < Infinity;
}

function logOddsOfLogarithms(profiles: Profile[], mayHaveAddedOne: boolean): number {
  // Weak features lie near the floor of detection, or near the 1 of log(x + 1), where both scales look alike.
  const varying = profiles.filter(({ sd }) => sd > 0).sort((a, b) => b.mean - a.mean);
  const strong = varying.filter(
    ({ mean }, rank) => rank < Math.max(SEVERAL, varying.length / 4) || mean > varying[0].mean / 3,
  );
  const count = strong.length;
  if (count === 0) return 0;
  const levels = Float64Array.from(strong, ({ mean }) => Math.log(mean));
  const spreads = Float64Array.from(strong, ({ sd }) => Math.log(sd));
  // A small panel has too few strong features to leave the weak ones out. The log2(x + 1) of those has "faded" to
  // x / (x + 1) of a logarithm's spread, so that is undone, and the level and breadth, which they would sway, count less.
  const hasFaded = mayHaveAddedOne && varying.length < 4 * SEVERAL;
  const unfaded = hasFaded ? spreads.map((spread, k) => spread - Math.log(1 - 2 ** -strong[k].mean)) : spreads;
  const variation = medianOf(spreads.map((spread, k) => spread - levels[k]));
  const odds =
    (hasFaded ? weigh(USUAL.level, levels[0], 0) / 2 : weigh(USUAL.level, medianOf(levels), 0)) +
    weigh(USUAL.noise, medianOf(unfaded), 1 / count, variation);
  const breadth = varianceOf(levels);
  if (!(breadth > 0)) return odds;

  // Features whose means differ little more than chance makes them say nothing of how spread follows size.
  const chance = Math.exp(2 * variation) / strong[0].positives.length;
  const slope = covarianceOf(levels, spreads) / breadth;
  // A log sd strays from the line by about 1/2, which counts as two more features.
  const scatter = ((count - 1) * (varianceOf(spreads) - slope ** 2 * breadth) + 2 / 4) / count;
  const slopeVariance = scatter / ((count - 1) * breadth) + chance / breadth;
  return (
    odds +
    weigh(USUAL.slope, covarianceOf(levels, unfaded) / breadth, slopeVariance, slope) +
    (hasFaded ? 0 : weigh(USUAL.breadth, Math.log(breadth) / 2, 2 / (count - 1)))
  );
}

/** The log likelihood ratio of a sign that was measured with the given variance, perhaps in another way for amounts. */
function weigh(
  { logarithms, amounts }: Record<string, Usual>,
  sign: number,
  variance: number,
  ofAmounts = sign,
): number {
  return logDensity(logarithms, sign, variance) - logDensity(amounts, ofAmounts, variance);
}

function logDensity([center, sd]: Usual, value: number, variance: number): number {
  const total = sd ** 2 + variance;
  return -((value - center) ** 2 / total + Math.log(total)) / 2;
}

/** Each feature's variance over its mean, which counting alone makes 1. Small counts lose too much with their zeros. */
function dispersionIndices(profiles: Profile[]): Float64Array {
  return presentValues(Float64Array.from(profiles, ({ mean, sd, hasZero }) => (hasZero ? NaN : sd ** 2 / mean)));
}

/** As rounded logarithms or cycle thresholds are. */
function isSteadierThanCounts(profiles: Profile[]): boolean {
  const indices = dispersionIndices(profiles);
  return indices.length >= SEVERAL && quantilesOf(indices, [3 / 4])[0] < 1 / 3;
}

/** Counts reach 0 by way of 3, 2 and 1, and the weakest show the noise of counting. Rounded intensities do neither. */
function isFarFromCounting(profiles: Profile[]): boolean {
  const least = (members: Profile[]): Float64Array =>
    Float64Array.from(members, ({ positives }) => Math.min(...positives));
  if (profiles.length < SEVERAL) return medianOf(least(profiles)) > 1e5;
  const gapped = profiles.filter(({ hasZero }) => hasZero);
  if (gapped.length >= profiles.length / 20 && quantilesOf(least(gapped), [1 / 10])[0] > 100) return true;
  return (
    quantilesOf(least(profiles), [1 / 20])[0] > 1000 && quantilesOf(dispersionIndices(profiles), [1 / 10])[0] > 100
  );
}

/**
 * Reads that fit several genes are shared out in fractions, and the rest stay whole. Rounding also makes values whole,
 * but then it makes as many end in each other tenth.
 */
function areEstimatedCounts(profiles: Profile[]): boolean {
  let [small, whole, otherTenths] = [0, 0, 0];
  for (const { positives } of profiles) {
    // Larger values may have been cut to a few significant digits.
    for (const value of positives.filter((value) => value < 100)) {
      small++;
      if (Number.isInteger(value)) whole++;
      else if (value > 1 && Math.abs(10 * value - Math.round(10 * value)) < 1e-9) otherTenths++;
    }
  }
  return whole > Math.max(small / 10, otherTenths / 2, SEVERAL) && !isSteadierThanCounts(profiles);
}
