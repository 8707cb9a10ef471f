import * as kernels from "#generated/kernels";
import { allocatePartialSums, sumOverTasks, visitBlocks } from "./blocks.js";
import { addTo, type Pass, type SampleWork } from "./pass.js";

/** For each gene, the sum of its normalised counts and then the sum of their squares. */
export const MOMENTS: Pass<undefined, Float64Array> = {
  name: "moments",
  *map(scope, shard) {
    const moments = allocatePartialSums(scope, 2 * shard.keptGenes.length);
    for (const { job, plan, progress } of visitBlocks(scope, shard)) {
      scope.parallel(kernels.sumGeneMoments, { ...job, moments }, plan);
      yield progress;
    }
    return sumOverTasks(moments.data.view);
  },
  merge: addTo,
};

export const SAMPLE_MOMENTS: SampleWork<undefined, Float64Array> = {
  name: "samples",
  run: (passes, view) => passes.pass(MOMENTS, undefined, view),
};

/** A variance below this share of the squared mean is the rounding error of the sums. */
export const ROUNDING = 1e-10;

export interface Spreads {
  means: Float64Array;
  /** It is 0 for a gene that does not vary. */
  variances: Float64Array;
}

/** Each gene's mean, and its variance within groups of cells, from each group's moments. */
export function spreadsOf(groups: { cells: number; moments: Float64Array }[]): Spreads {
  const genes = groups[0].moments.length / 2;
  const [means, variances] = [new Float64Array(genes), new Float64Array(genes)];
  const all = groups.reduce((sum, { cells }) => sum + cells, 0);
  for (let gene = 0; gene < genes; gene++) {
    let [sum, squares] = [0, 0];
    for (const { cells, moments } of groups) {
      sum += moments[2 * gene];
      squares += moments[2 * gene + 1] - cells * (moments[2 * gene] / cells) ** 2;
    }
    means[gene] = sum / all;
    const variance = squares / (all - groups.length);
    if (all > groups.length && variance > ROUNDING * means[gene] ** 2) variances[gene] = variance;
  }
  return { means, variances };
}
