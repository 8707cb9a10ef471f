// The dispersion follows a trend in abundance, which maximises the mean adjusted profile likelihood of like genes:
// McCarthy, Chen and Smyth (2012), "Differential expression analysis of multifactor RNA-Seq experiments with respect to
// biological variation". A gene departs from it by a factor on its variance, its quasi-dispersion, which is shrunken as
// a variance is for the moderated t: Lund, Nettleton, McCarthy and Smyth (2012), "Detecting differential expression in
// RNA-sequence data using quasi-likelihood with shrunken dispersion estimates".
import * as kernels from "#generated/kernels";
import { EigengeneError, set, type Steps } from "../../core/index.js";
import { meanOf, orderOf } from "../../describe/index.js";
import type { Scope, Span } from "../../engine/index.js";
import { genePlan, type Genes } from "./genes.js";
import { priorDfOf, priorVarianceOf, unbiasedLogs } from "./prior.js";
import { Trend } from "./trend.js";

/** Likelihoods are worked out on a grid of dispersions that double, from 6e-5 to 64. */
const LOWEST_POWER = -14;
const POINTS = 21;

/** The float64 that `estimateDispersions` allocates for each gene. */
export const PROFILE_NUMBERS = 2 * POINTS + 2;

/** The deviance of fewer counts than this, in all samples together, is too far from chi-squared to inform the prior. */
const LEAST_TOTAL = 5;

/** The mean count from which genes show how much their true variances differ. Poisson noise hides it in the others. */
const WELL_EXPRESSED = 10;

/** Too many degrees of freedom harm the far tail more than too few help it. So a test's are a standard error low. */
const CAUTION = 1;

/** Fewer genes than this are too few to be singled out for a prior. */
const FEWEST_GENES = 50;

export interface Dispersions {
  dispersion: Float64Array;
  quasiDispersion: Float64Array;
  /** The degrees of freedom behind each quasi-dispersion. */
  df: Float64Array;
  priorDf?: number;
}

/** The outputs of the kernel `profileCountGenes`. */
type Profiles = Record<"likelihoods" | "deviances" | "df" | "meanCount", Float64Array>;

/** The `filtered` genes have no say in the others' trend or prior. Being noisier, they get their own if they are enough. */
export function* estimateDispersions(
  scope: Scope,
  genes: Genes,
  offsets: Span<Float64Array>,
  filtered: Uint8Array,
): Steps<Dispersions> {
  const profiles = yield* scope.nestedSteps((temporary) => profileGenes(temporary, genes, offsets));
  const { order } = orderOf(profiles.meanCount);
  const [strong, weak] = [0, 1].map(
    (flag) => new Trend(order, (gene) => profiles.df[gene] > 0 && filtered[gene] === flag),
  );
  if (strong.members.length === 0) {
    const problem = "no feature varies between replicates, so the dispersion cannot be estimated.";
    throw new EigengeneError("degenerate-data", scope.caller, problem, [set("dispersion")]);
  }
  const samples = genes.job.values.rows;
  const found = followTrend(profiles, strong, samples);
  if (weak.members.length < FEWEST_GENES) return found;
  const ofWeak = followTrend(profiles, weak, samples);
  // Poisson noise hides how much weak genes differ, which must not make their tests surer than the others'.
  ofWeak.df = ofWeak.df.map((own, gene) => Math.min(own, found.df[gene]));
  for (const name of ["dispersion", "quasiDispersion", "df"] as const) {
    found[name] = found[name].map((value, gene) => (filtered[gene] ? ofWeak[name][gene] : value));
  }
  return found;
}

function followTrend(profiles: Profiles, trend: Trend, samples: number): Dispersions {
  const { likelihoods, deviances, df } = profiles;
  const places = trend.smooth(likelihoods, POINTS, peakBetweenPoints);
  const variances = df.map((own, gene) => (own > 0 ? interpolateLog(deviances, gene * POINTS, places[gene]) / own : 0));
  return {
    dispersion: places.map((place) => 2 ** (LOWEST_POWER + place)),
    ...shrinkVariances(variances, profiles, trend, samples),
  };
}

function shrinkVariances(
  variances: Float64Array,
  { df, meanCount }: Profiles,
  trend: Trend,
  samples: number,
): Omit<Dispersions, "dispersion"> {
  const logs = unbiasedLogs(variances, df).map((log, gene) => (df[gene] > 0 ? log : 0));
  const meanLogs = trend.smooth(logs, 1, (meanRow) => meanRow[0]);
  const priorDfFrom = (leastMean: number, caution?: number): number => {
    const abundant = trend.members.filter((gene) => meanCount[gene] >= leastMean);
    const used = abundant.length >= FEWEST_GENES ? abundant : trend.members;
    const ownDf = Float64Array.from(used, (gene) => df[gene]);
    const departures = Float64Array.from(used, (gene) => logs[gene] - meanLogs[gene]);
    // A gene cannot borrow more than the others in its window have.
    return Math.min(priorDfOf(departures, ownDf, caution), (trend.width - 1) * meanOf(ownDf));
  };
  const priorDf = priorDfFrom(LEAST_TOTAL / samples);
  const testDf = Math.min(priorDf, priorDfFrom(WELL_EXPRESSED, CAUTION));
  return {
    quasiDispersion: variances.map((variance, gene) => {
      const share = df[gene] > 0 ? df[gene] / (df[gene] + priorDf) : 0;
      return share * variance + (1 - share) * priorVarianceOf(meanLogs[gene], priorDf);
    }),
    df: df.map((own) => own + testDf),
    priorDf,
  };
}

function* profileGenes(scope: Scope, genes: Genes, offsets: Span<Float64Array>): Steps<Profiles> {
  const count = genes.job.values.cols;
  const grid = Array.from({ length: POINTS }, (_, point) => 2 ** (LOWEST_POWER + point));
  const job = {
    ...genes.job,
    offsets,
    grid: scope.upload(Float64Array, grid),
    points: POINTS,
    likelihoods: scope.reserve(Float64Array, count * POINTS),
    deviances: scope.reserve(Float64Array, count * POINTS),
    df: scope.reserve(Float64Array, count),
    meanCount: scope.reserve(Float64Array, count),
  };
  const plan = genePlan(genes, POINTS * 4 * (genes.job.basis.rows + 20));
  yield* scope.parallelSteps("dispersions", kernels.profileCountGenes, job, plan);
  return {
    likelihoods: job.likelihoods.download(),
    deviances: job.deviances.download(),
    df: job.df.download(),
    meanCount: job.meanCount.download(),
  };
}

/** The place of a curve's maximum between the points of the grid, by the quartic through the five nearest. */
function peakBetweenPoints(curve: Float64Array): number {
  let best = 0;
  for (let point = 1; point < POINTS; point++) if (curve[point] > curve[best]) best = point;
  if (best < 2 || best > POINTS - 3) return best;

  const nearSlope = (curve[best + 1] - curve[best - 1]) / 2;
  const farSlope = (curve[best + 2] - curve[best - 2]) / 4;
  const nearBend = curve[best + 1] + curve[best - 1] - 2 * curve[best];
  const farBend = (curve[best + 2] + curve[best - 2] - 2 * curve[best]) / 4;
  const cubic = (farSlope - nearSlope) / 3;
  const quartic = (farBend - nearBend) / 6;
  const linear = nearSlope - cubic;
  const quadratic = nearBend / 2 - quartic;
  const slope = (x: number): number => linear + x * (2 * quadratic + x * (3 * cubic + x * 4 * quartic));

  // Bisection to a thousandth of the grid's spacing.
  let shift = 0;
  for (let stride = 0.5; stride > 1e-3; stride /= 2) shift += Math.sign(slope(shift)) * stride;
  return best + shift;
}

/** The value between the points of the grid of a positive curve, which begins at `start` of a table. */
function interpolateLog(table: Float64Array, start: number, place: number): number {
  const below = table[start + Math.floor(place)];
  return below * (table[start + Math.ceil(place)] / below) ** (place % 1);
}
