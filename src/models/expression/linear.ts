// A linear model for each feature, with the ordinary t or the moderated t of Smyth (2004).
import * as kernels from "#generated/kernels";
import { EigengeneError, findNonFinite, pickNumbers, show, type Steps } from "../../core/index.js";
import { meanOf, medianOf, orderOf, sumOf, varianceOf } from "../../describe/index.js";
import { tCdf } from "../../distributions/index.js";
import { type Span, withScopeSteps } from "../../engine/index.js";
import { scaleColumns } from "../../linalg/index.js";
import { testAbsences } from "./absent.js";
import { type Experiment, requireResidualDf, warnOf } from "./experiment.js";
import { genePlan, type Tests, upperTail, uploadGenes } from "./genes.js";
import { priorDfOf, priorVarianceOf, unbiasedLogs } from "./prior.js";
import { Trend } from "./trend.js";
import { filterTruncated } from "./truncated.js";
import { genesWhere } from "./which.js";

/** Each feature's residual standard deviation, and the degrees of freedom behind it. */
interface Spread {
  sigma: Float64Array;
  df: Float64Array;
}

interface LinearFits extends Spread {
  estimate: Float64Array;
  unscaledError: Float64Array;
  explained: Float64Array;
  testedDf: Float64Array;
  mean: Float64Array;
}

/** As in limma, a variance counts towards the prior as at least this share of the median, so that its log is finite. */
const LEAST_VARIANCE = 1e-5;

/** Fewer features than this cannot show a trend. */
const FEWEST_FOR_TREND = 50;

export function* testLinear(experiment: Experiment): Steps<Tests & { priorDf?: number }> {
  requireResidualDf(experiment);
  const fits = yield* fitGenes(experiment);
  const { estimate, unscaledError, explained, testedDf } = fits;
  const isModerated = experiment.method === "moderated";
  const { sigma, df, priorDf } = isModerated ? moderate(fits, experiment) : { ...fits, priorDf: undefined };
  const stdError = new Float64Array(estimate.length);
  const statistic = new Float64Array(estimate.length);
  const pValue = new Float64Array(estimate.length);
  for (let gene = 0; gene < estimate.length; gene++) {
    stdError[gene] = df[gene] > 0 ? unscaledError[gene] * sigma[gene] : NaN;
    if (sigma[gene] > 0 && (stdError[gene] === 0 || Math.max(stdError[gene], Math.abs(estimate[gene])) === Infinity)) {
      throw outOfRange(experiment, gene);
    }
    if (experiment.tested > 1) {
      statistic[gene] = sigma[gene] > 0 ? (explained[gene] / sigma[gene]) ** 2 : NaN;
      // As in limma, F has all of the prior's degrees of freedom, where t has no more than the features have together.
      pValue[gene] = upperTail(statistic[gene], testedDf[gene], fits.df[gene] + (priorDf ?? 0));
    } else {
      statistic[gene] = stdError[gene] > 0 ? estimate[gene] / stdError[gene] : NaN;
      pValue[gene] = stdError[gene] > 0 ? 2 * tCdf(-Math.abs(statistic[gene]), df[gene]) : NaN;
    }
  }
  const tests = { estimate, stdError, statistic, pValue, meanExpression: fits.mean, priorDf };
  if (experiment.kind === "intensities") testAbsences(experiment, tests);
  if (experiment.kind === "intensities" && experiment.filters) filterTruncated(experiment, estimate);

  if (findNonFinite(stdError) < 0 && !stdError.includes(0) && !fits.sigma.includes(0)) return tests;
  warnOf(experiment, "features-untested", "with an infinite value or too many missing ones got no test (NaN)", (gene) =>
    Number.isNaN(stdError[gene]),
  );
  warnOf(experiment, "no-variance", "with no residual variance got no test (NaN)", (gene) => stdError[gene] === 0);
  if (isModerated) {
    warnOf(
      experiment,
      "variance-borrowed",
      "with no residual variance borrowed that of the others, and would best be filtered out",
      (gene) => fits.sigma[gene] === 0 && fits.df[gene] > 0 && stdError[gene] > 0,
    );
  }
  return tests;
}

function outOfRange({ caller, features, coefficient }: Experiment, gene: number): EigengeneError {
  const problem = `the effect of ${show(coefficient)} on feature ${show(features[gene])} is beyond floating point`;
  return new EigengeneError("non-finite", caller, `${problem}. Rescale the values or the covariate.`);
}

function scaled(span: Span<Float64Array>, factor: number): Float64Array {
  return scaleColumns({ rows: span.length, cols: 1, data: span.download() }, [factor]).data;
}

export function fitGenes(experiment: Experiment): Steps<LinearFits> {
  return withScopeSteps(experiment.caller, function* (scope) {
    const genes = yield* uploadGenes(scope, experiment, 7);
    const output = (): Span<Float64Array> => scope.reserve(Float64Array, experiment.values.cols);
    const job = {
      ...genes.job,
      estimate: output(),
      unscaledError: output(),
      sigma: output(),
      df: output(),
      explained: output(),
      testedDf: output(),
      mean: output(),
    };
    yield* scope.parallelSteps("fit", kernels.fitLinearGenes, job, genePlan(genes, 12));
    return {
      estimate: scaled(job.estimate, genes.unit),
      unscaledError: scaled(job.unscaledError, Math.abs(genes.unit)),
      sigma: job.sigma.download(),
      df: job.df.download(),
      explained: job.explained.download(),
      testedDf: job.testedDf.download(),
      mean: job.mean.download(),
    };
  });
}

/** Shrinks the variances towards their prior. They are taken in units of their median, where no square overflows. */
function moderate(
  { sigma, df, mean }: LinearFits,
  { filtered, mayHaveTrend }: Experiment,
): Spread & { priorDf: number } {
  const counts = (gene: number): boolean => df[gene] > 0 && !filtered[gene];
  const counted = genesWhere(df.length, counts);
  // Where most features are flat, the median gives their variances no floor, and the prior is that of the others.
  const typical = medianOf(pickNumbers(sigma, counted));
  const flatIsTypical = typical === 0;
  const informs = (gene: number): boolean => counts(gene) && (sigma[gene] > 0 || !flatIsTypical);
  const informers = flatIsTypical ? counted.filter(informs) : counted;
  const ofInformers = (values: Float64Array): Float64Array => pickNumbers(values, informers);
  const ownDf = ofInformers(df);
  if (ownDf.length === 0) return { sigma, df, priorDf: 0 };

  const unit = flatIsTypical ? medianOf(ofInformers(sigma)) : typical;
  const variances = new Float64Array(sigma.length);
  for (let gene = 0; gene < sigma.length; gene++) {
    variances[gene] = Math.min((sigma[gene] / unit) ** 2, Number.MAX_VALUE);
  }
  const floor = LEAST_VARIANCE * medianOf(ofInformers(variances));
  for (let gene = 0; gene < sigma.length; gene++) variances[gene] = Math.max(variances[gene], floor);
  const logs = unbiasedLogs(variances, df);
  if (informers.length < logs.length) for (const gene of logs.keys()) if (!informs(gene)) logs[gene] = 0;
  const trend = mayHaveTrend && ownDf.length >= FEWEST_FOR_TREND ? fitTrend(logs, mean, informs) : undefined;
  const departures = ofInformers(trend ? logs.map((log, gene) => log - trend[gene]) : logs);
  const priorDf = priorDfOf(departures, ownDf);
  const level =
    priorDf === Infinity && !trend ? meanOf(ofInformers(variances)) : priorVarianceOf(meanOf(departures), priorDf);
  const pooledDf = sumOf(pickNumbers(df, counted));
  const moderated = { sigma: new Float64Array(df.length), df: new Float64Array(df.length), priorDf };
  for (let gene = 0; gene < df.length; gene++) {
    const share = df[gene] > 0 ? df[gene] / (df[gene] + priorDf) : 0;
    const priorSigma = unit * Math.sqrt(trend ? level * Math.exp(trend[gene]) : level);
    moderated.sigma[gene] = Math.hypot(sigma[gene] * Math.sqrt(share), priorSigma * Math.sqrt(1 - share));
    moderated.df[gene] = Math.min(df[gene] + priorDf, pooledDf);
  }
  return moderated;
}

/**
 * The log variance that is usual at each feature's mean, where that explains clearly more than chance would: Law, Chen,
 * Shi and Smyth (2014), "voom: precision weights unlock linear model analysis tools for RNA-seq read counts".
 */
function fitTrend(
  logs: Float64Array,
  mean: Float64Array,
  informs: (gene: number) => boolean,
): Float64Array | undefined {
  const trend = new Trend(orderOf(mean.map((value) => (Number.isNaN(value) ? -Infinity : value))).order, informs);
  const usual = trend.smooth(logs, 1, (meanRow) => meanRow[0]);
  const { members, width } = trend;
  const before = varianceOf(pickNumbers(logs, members));
  const after = varianceOf(Float64Array.from(members, (gene) => logs[gene] - usual[gene]));
  // By chance this is about chi-squared, with a degree of freedom for each window that the features fill.
  const explained = members.length * (1 - after / before);
  return explained > (2 * members.length) / width + 8 ? usual : undefined;
}
