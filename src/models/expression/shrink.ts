// Finite effects for ranking and plotting. The method is in the kernel.
import * as kernels from "#generated/kernels";
import { SHRINKAGE_PRIORS } from "#generated/kernels";
import { findNonFinite, pickColumns, pickNumbers, type Steps } from "../../core/index.js";
import { medianOf, presentValues, quantilesOf } from "../../describe/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { withScope } from "../../engine/index.js";
import type { Experiment } from "./experiment.js";
import type { Tests } from "./genes.js";
import { fitGenes } from "./linear.js";
import { logsOf } from "./log-expression.js";
import { genesWhere } from "./which.js";

/** More features would hardly change the prior. */
const MOST_FEATURES = 1000;

/** Where there is no estimate, it is the prior's 0. */
export function* shrinkEstimates(experiment: Experiment, tests: Tests): Steps<Float64Array> {
  const { caller, filtered } = experiment;
  const { estimate, stdError } = yield* withBounds(experiment, tests);
  const informs = (gene: number): boolean => !filtered[gene] && stdError[gene] > 0 && stdError[gene] < Infinity;
  const sample = genesWhere(estimate.length, informs, MOST_FEATURES);
  return withScope(caller, (scope) => {
    const shrunken = scope.upload(Float64Array, estimate);
    scope.call(kernels.shrinkEffects, {
      genes: estimate.length,
      estimate: shrunken,
      stdError: scope.upload(Float64Array, stdError),
      unit: medianOf(pickNumbers(stdError, sample)) || 1,
      sample: scope.upload(Int32Array, sample),
      sampled: sample.length,
      work: scope.reserve(Float64Array, (sample.length + 4) * SHRINKAGE_PRIORS),
    });
    return shrunken.download();
  });
}

/** The share of detected intensities that lie below the floor of detection. */
const BELOW_FLOOR = 0.01;

/**
 * For an infinite estimate, the least change that the data show: that of the logs of counts with a little added, or of
 * intensities whose gaps are at the floor of detection. Its standard error is what makes that as sure as the test is.
 */
function* withBounds(experiment: Experiment, tests: Tests): Steps<Pick<Tests, "estimate" | "stdError">> {
  if (findNonFinite(tests.estimate) < 0) return tests;
  const genes = genesWhere(tests.estimate.length, (gene) => Math.abs(tests.estimate[gene]) === Infinity);
  if (genes.length === 0) return tests;
  const { values, offset, groups = [] } = experiment;
  const logs = logsOf({ values: pickColumns(values, genes), offset });
  if (!offset) {
    const [floor] = quantilesOf(presentValues(values.data), [BELOW_FLOOR]);
    for (let col = 0; col < logs.cols; col++) {
      const places = groups.map((rows) => rows.map((row) => row * logs.cols + col));
      for (const group of places) {
        if (group.every((at) => Number.isNaN(logs.data[at]))) for (const at of group) logs.data[at] = floor;
      }
    }
  }
  const bounds = yield* fitGenes({ ...experiment, values: logs });
  const [estimate, stdError] = [tests.estimate.slice(), tests.stdError.slice()];
  for (const [k, gene] of genes.entries()) {
    const isSameWay = bounds.estimate[k] * estimate[gene] > 0;
    estimate[gene] = isSameWay ? bounds.estimate[k] : 0;
    stdError[gene] = Math.abs(estimate[gene] / normalQuantile(Math.max(tests.pValue[gene] / 2, Number.MIN_VALUE)));
  }
  return { estimate, stdError };
}
