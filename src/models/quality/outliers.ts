// Which samples lie much further from their replicates than those lie from each other.
import { type Matrix, pickNumbers } from "../../core/index.js";
import { medianOf, membersOf, presentValues } from "../../describe/index.js";
import { Residuals } from "./residuals.js";

export interface Verdicts {
  /** Each sample's distance from what the others predict, where the usual distance is 1. */
  distance: Float64Array;
  /** Each is one sample, or several of which the design cannot tell which is at fault. */
  outliers: number[][];
}

/** Sound replicates differ in their scatter too, but seldom by this factor. */
const LEAST_DISTANCE = 2;

/** Among people, scatter varies more than among cultures. So an outlier must also be this many robust sds above the rest. */
const LEAST_DEVIATES = 3.5;

/** Fewer samples say too little of how much the scatter varies, so they are held to a wider limit. */
const FEW = { samples: 8, distance: 2.5 };

/** With fewer, a sample's mean square is too uncertain. */
export const LEAST_FEATURES = 50;

/** Floors on a sample's variance: in squared logarithms, and for counts as a share of what its noise predicts. */
const LEAST_VARIANCE = 1e-12;
const LEAST_SHARE_OF_NOISE = 0.25;

const MOST_OUTLIERS = 20;

const MAD_TO_SD = 1.4826;

/**
 * `logs` is samples × features, and `counting` each sample's variance from counting. `groupings` have a code for each
 * sample, which is held to the most scattered of the groups that it is in.
 */
export function findOutliers(
  caller: string,
  logs: Matrix,
  counting: Float64Array | undefined,
  design: Float64Array[],
  groupings: Int32Array[],
): Verdicts {
  if (logs.cols < LEAST_FEATURES) return { distance: new Float64Array(logs.rows).fill(NaN), outliers: [] };
  const plain = new Residuals(caller, logs, design, new Float64Array(logs.rows).fill(1));
  const fit = counting && plain.df > 0 ? new Residuals(caller, logs, design, noiseOf(plain, counting)) : plain;
  // Made-up values may fit all but exactly, and then their rounding is no evidence.
  const least = fit === plain ? LEAST_VARIANCE : LEAST_SHARE_OF_NOISE;
  const measure = (): Float64Array => fit.variances().map((variance) => Math.max(variance, least));
  const stages = [measure()];
  const suspects: number[][] = [];
  const most = Math.min(Math.ceil(logs.rows / 4), MOST_OUTLIERS);
  while (suspects.length < most && fit.df > 1) {
    const ratios = overUsual(stages[suspects.length], stages[suspects.length], groupings);
    const worst = ratios.reduce(
      (best, ratio, sample) => (ratio > ratios[best] || Number.isNaN(ratios[best]) ? sample : best),
      0,
    );
    suspects.push(fit.takeOut(worst));
    stages.push(measure());
  }

  // The last suspect that stands out from those that are left shows that all before it do.
  const isOutlier = ([sample]: number[], at: number): boolean => {
    const rest = stages[at + 1];
    return overUsual(stages[at], rest, groupings)[sample] > limitAmong(overUsual(rest, rest, groupings));
  };
  const outliers = suspects.slice(0, suspects.findLastIndex(isOutlier) + 1);
  const sound = stages[outliers.length];
  const variances = sound.slice();
  outliers.forEach((samples, at) => samples.forEach((sample) => (variances[sample] = stages[at][sample])));
  return { distance: overUsual(variances, sound, groupings).map(Math.sqrt), outliers };
}

/** A shallow library scatters more by the chance of counting alone. The tests allow for that, and so must this. */
function noiseOf(plain: Residuals, counting: Float64Array): Float64Array {
  const biology = Math.max(usualOf(plain.variances().map((variance, sample) => variance - counting[sample])), 0);
  return counting.map((variance) => Math.sqrt(variance + biology));
}

function usualOf(values: Float64Array): number {
  return medianOf(presentValues(values));
}

/** Each of `variances` over what is usual among `others`: in all, or in one of the sample's groups if that is more. */
function overUsual(variances: Float64Array, others: Float64Array, groupings: Int32Array[]): Float64Array {
  const usual = new Float64Array(variances.length).fill(usualOf(others));
  for (const codes of groupings) {
    for (const samples of membersOf(codes)) {
      const own = presentValues(pickNumbers(others, samples));
      const ofGroup = medianOf(own);
      for (const sample of samples) {
        // It takes two other samples to say what is usual in a group.
        if (own.length >= (Number.isNaN(others[sample]) ? 2 : 3)) usual[sample] = Math.max(usual[sample], ofGroup);
      }
    }
  }
  return variances.map((variance, sample) => variance / usual[sample]);
}

/** The ratio of variances past which a sample is an outlier beside samples with these ratios. */
function limitAmong(ratios: Float64Array): number {
  const logs = presentValues(ratios).map(Math.log);
  if (logs.length < FEW.samples) return FEW.distance ** 2;
  const center = medianOf(logs);
  const spread = MAD_TO_SD * medianOf(logs.map((log) => Math.abs(log - center)));
  return Math.max(LEAST_DISTANCE ** 2, Math.exp(LEAST_DEVIATES * spread));
}
