// A negative binomial regression for each feature, and the likelihood ratio test of its last coefficients.
import * as kernels from "#generated/kernels";
import { countOf, EigengeneError, type Matrix, option, readVector, say, set, type Steps } from "../../core/index.js";
import { logCpmOf, meanOf } from "../../describe/index.js";
import { type Span, withScopeSteps } from "../../engine/index.js";
import { type Dispersions, estimateDispersions, PROFILE_NUMBERS } from "./dispersions.js";
import { type Experiment, requireResidualDf, warnOf } from "./experiment.js";
import { genePlan, type Tests, upperTail, uploadGenes } from "./genes.js";

export interface CountTests extends Tests {
  dispersion: Float64Array;
  quasiDispersion: Float64Array;
  offset: Float64Array;
  priorDf?: number;
}

const LARGEST_DISPERSION = 1e4;

export function* testCounts(experiment: Experiment, offset: Float64Array, given: unknown): Steps<CountTests> {
  const { caller, filtered, values } = experiment;
  const { rows, cols } = values;
  const known = given === undefined ? undefined : readDispersions(caller, given, cols);
  if (!known) requireResidualDf(experiment, set("dispersion"));

  const tests = yield* withScopeSteps(caller, function* (scope): Steps<CountTests> {
    const genes = yield* uploadGenes(scope, experiment, known ? 5 : PROFILE_NUMBERS);
    const offsets = scope.allocate(Float64Array, rows + 1);
    offsets.view.set(offset);
    const { dispersion, quasiDispersion, df, priorDf } =
      known ?? (yield* estimateDispersions(scope, genes, offsets, filtered));

    const output = (): Span<Float64Array> => scope.reserve(Float64Array, cols);
    const dispersions = scope.upload(Float64Array, dispersion);
    const job = {
      ...genes.job,
      offsets,
      dispersions,
      estimate: output(),
      stdError: output(),
      statistic: output(),
      testedDf: output(),
    };
    yield* scope.parallelSteps("fit", kernels.testCountGenes, job, genePlan(genes, 12 * (genes.job.basis.rows + 20)));
    const unit = genes.unit / Math.LN2;
    const testedDf = job.testedDf.download();
    const rises = job.statistic.download();
    const ratios = rises.map((rise, gene) => rise / (testedDf[gene] * quasiDispersion[gene]));
    return {
      estimate: job.estimate.download().map((value) => value * unit + 0),
      stdError: job.stdError.download().map((value, gene) => value * Math.abs(unit) * Math.sqrt(quasiDispersion[gene])),
      statistic: known ? rises : ratios,
      pValue: ratios.map((ratio, gene) => upperTail(ratio, testedDf[gene], df[gene])),
      meanExpression: logMeanCpm(values, offset.map(Math.exp)),
      dispersion,
      quasiDispersion,
      offset,
      priorDf,
    };
  });

  const { estimate, stdError, pValue } = tests;
  warnOf(
    experiment,
    "features-untested",
    "with too few values, or no converged fit, got no test (NaN)",
    (gene) => Number.isNaN(pValue[gene]) || Number.isNaN(estimate[gene]),
  );
  warnOf(
    experiment,
    "infinite-estimates",
    "with only zeros on one side got an infinite estimate, and a valid test",
    (gene) => Math.abs(estimate[gene]) === Infinity,
  );
  warnOf(experiment, "only-zeros", "with only zeros on both sides got an estimate of 0 and a p-value of 1", (gene) => {
    return stdError[gene] === Infinity && estimate[gene] === 0;
  });
  return tests;
}

/** The log2 of each gene's mean count per million, with the prior count of `logCpm`. */
function logMeanCpm({ rows, cols, data }: Matrix, sizes: Float64Array): Float64Array {
  const [sums, present] = [new Float64Array(cols), new Int32Array(cols).fill(rows)];
  for (let row = 0, at = 0; row < rows; row++) {
    const share = 1 / sizes[row];
    for (let col = 0; col < cols; col++, at++) {
      if (Number.isNaN(data[at])) present[col]--;
      else sums[col] += data[at] * share;
    }
  }
  const size = meanOf(sizes);
  const means = sums.map((sum, col) => (sum / present[col]) * size);
  return logCpmOf({ rows: 1, cols, data: means }, Float64Array.of(size)).data;
}

function readDispersions(caller: string, given: unknown, features: number): Dispersions {
  const dispersion =
    typeof given === "number"
      ? new Float64Array(features).fill(given)
      : readVector(caller, "dispersion", given).slice();
  if (dispersion.length !== features) {
    const problem = say`${option("dispersion")} has ${countOf(dispersion.length, "value")} for ${countOf(features, "feature")}.`;
    throw new EigengeneError("shape-mismatch", caller, problem, ["give one number", "one for each"]);
  }
  const stray = dispersion.findIndex((value) => !(value >= 0 && value <= LARGEST_DISPERSION));
  if (stray < 0) return { dispersion, quasiDispersion: dispersion.map(() => 1), df: dispersion.map(() => Infinity) };
  const index = typeof given === "number" ? "" : `[${stray}]`;
  const message = say`${option("dispersion")}${index} must be from 0 to ${LARGEST_DISPERSION}, but got ${dispersion[stray]}.`;
  throw new EigengeneError("invalid-option", caller, message);
}
