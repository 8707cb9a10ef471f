// Whether two clusters differ by more than any split of structureless counts could.
//
// Without structure, each gene varies by itself: by counting, and by a dispersion of its own, however large. The deviances of
// p genes between two fixed groups then add up to a chi-square. But a clustering picks its groups to differ. It has C(n, m) ways
// to pick m of n cells, and by Laurent and Massart (2000), "Adaptive estimation of a quadratic functional by model selection",
// lemma 1, the best of e^L chi-squares stays below p + 2√(pL) + 2L. Nor can it pass (√n + √p)², the largest eigenvalue of
// such noise. Both hold whatever the pipeline, so they are a yardstick for a split without simulating null data.
import type { AsyncSteps } from "../../core/index.js";
import { logChoose, poissonDensity } from "../../distributions/index.js";
import { addTo } from "../passes/pass.js";
import { SAMPLE_SUMS } from "../passes/sums.js";
import type { Context } from "../step.js";

/** The counts of some cells. A cell's depth is its total. */
interface Stratum {
  cells: number;
  /** For each gene, the sum of the counts, and that of their squares over their cell's depth. */
  sums: Float64Array;
  squares: Float64Array;
  /** The sum of the depths, and that of their squares. */
  depth: number;
  squaredDepth: number;
}

/** A cluster's counts, by sample. */
export type ClusterTally = Map<number, Stratum>;

/** Where clusters share their samples so little, there is nothing to compare within those. */
const LEAST_OVERLAP = 0.1;

export async function* tallyClusters(
  context: Context,
  labels: Int32Array,
  groups: number,
  genes: number[],
): AsyncSteps<ClusterTally[]> {
  const tallies = Array.from({ length: groups }, (): ClusterTally => new Map());
  yield* context.eachSample(
    SAMPLE_SUMS,
    context.view(),
    ({ rows }) => ({ groupOfCell: rows.map((row) => labels[row]), groups, genes, withSquares: true }),
    (found, sample) => {
      for (const [group, cells] of found.size.entries()) {
        const [depth, squaredDepth] = [found.depths[group], found.squaredDepths[group]];
        if (depth === 0) continue;
        const [sums, squares] = [found.sums, found.squares].map((table) =>
          table.slice(group * genes.length, (group + 1) * genes.length),
        );
        tallies[group].set(sample.code, { cells, sums, squares, depth, squaredDepth });
      }
    },
  );
  return tallies;
}

function joinStrata(a: Stratum, b: Stratum): Stratum {
  return {
    cells: a.cells + b.cells,
    sums: addTo(a.sums.slice(), b.sums),
    squares: addTo(a.squares.slice(), b.squares),
    depth: a.depth + b.depth,
    squaredDepth: a.squaredDepth + b.squaredDepth,
  };
}

export function unionOf(a: ClusterTally, b: ClusterTally): ClusterTally {
  const union = new Map(a);
  for (const [sample, more] of b) union.set(sample, a.has(sample) ? joinStrata(a.get(sample) as Stratum, more) : more);
  return union;
}

/** Mantel and Haenszel's sums over the samples, for each gene. */
interface Margins {
  /** The counts of the first cluster, those that it would have by its depth, and those of both. */
  observed: Float64Array;
  expected: Float64Array;
  totals: Float64Array;
  /** Of `observed`, by counting alone. */
  variances: Float64Array;
  /** The same, with the gene's dispersion among the cells of both clusters. */
  dispersed: Float64Array;
}

function addStratum(margins: Margins, first: Stratum, second: Stratum): void {
  const { observed, expected, totals, variances, dispersed } = margins;
  const [cells, depth] = [first.cells + second.cells, first.depth + second.depth];
  const share = first.depth / depth;
  // What exceeds counting grows with a cell's depth. Deep cells weigh the most in a sum, and the smaller sum in a difference.
  const weighedDepth = (first.squaredDepth / first.depth) * (1 - share) + (second.squaredDepth / second.depth) * share;
  const deepening = weighedDepth / (depth / cells);
  for (let gene = 0; gene < totals.length; gene++) {
    const total = first.sums[gene] + second.sums[gene];
    if (total === 0) continue;
    const pearson = ((first.squares[gene] + second.squares[gene]) * depth) / total - total;
    const variance = total * share * (1 - share);
    observed[gene] += first.sums[gene];
    expected[gene] += total * share;
    totals[gene] += total;
    variances[gene] += variance;
    dispersed[gene] += variance * (1 + (pearson / (cells - 1) - 1) * deepening);
  }
}

/** How far the clusters' difference lies above its mean under chance, as a share of the most that noise could give. */
export function evidence(a: ClusterTally, b: ClusterTally): number {
  const strata = strataOf(a, b);
  const genes = strata[0]?.[0].sums.length ?? 0;
  const [observed, expected, totals, variances, dispersed] = Array.from({ length: 5 }, () => new Float64Array(genes));
  let ways = 0;
  let cells = 0;
  for (const [first, second] of strata) {
    addStratum({ observed, expected, totals, variances, dispersed }, first, second);
    cells += first.cells + second.cells;
    ways += logChoose(first.cells + second.cells, first.cells);
  }

  let [deviance, byChance] = [0, 0];
  for (let gene = 0; gene < genes; gene++) {
    if (!(variances[gene] > 0)) continue;
    const rest = totals[gene] - expected[gene];
    // The deviance is that of one binomial, whose variance is not quite that of the samples' own.
    const dispersion = (Math.max(dispersed[gene], variances[gene]) * totals[gene]) / (expected[gene] * rest);
    deviance +=
      (2 * (logRatio(observed[gene], expected[gene]) + logRatio(totals[gene] - observed[gene], rest))) / dispersion;
    byChance += meanDeviance(variances[gene] / dispersion);
  }
  if (byChance === 0) return 0;
  const most = Math.min(2 * Math.sqrt(byChance * ways) + 2 * ways, 2 * Math.sqrt(byChance * cells) + cells);
  return (deviance - byChance) / most;
}

/** The samples that both have, so that no difference between samples counts. Failing those, all their cells. */
function strataOf(a: ClusterTally, b: ClusterTally): Stratum[][] {
  const shared = [...a].flatMap(([sample, first]) => (b.has(sample) ? [[first, b.get(sample) as Stratum]] : []));
  const information = (first: number, second: number): number => (first * second) / (first + second);
  const depthOf = (tally: ClusterTally): number => [...tally.values()].reduce((sum, { depth }) => sum + depth, 0);
  const within = shared.reduce((sum, [first, second]) => sum + information(first.depth, second.depth), 0);
  if (a.size === 0 || b.size === 0 || within >= LEAST_OVERLAP * information(depthOf(a), depthOf(b))) return shared;
  return [[a, b].map((tally) => [...tally.values()].reduce(joinStrata))];
}

function logRatio(count: number, expected: number): number {
  return count > 0 ? count * Math.log(count / expected) : 0;
}

/** From this expected count on, the mean is as good as 1. */
const PLENTY = 8;
const STEPS_PER_COUNT = 64;

let meanDeviances: Float64Array | undefined;

/** The mean deviance of a Poisson count, which is far below 1 for a gene that a small cluster is unlikely to have at all. */
function meanDeviance(expected: number): number {
  if (expected >= PLENTY) return 1 + 1 / (6 * expected);
  meanDeviances ??= Float64Array.from({ length: PLENTY * STEPS_PER_COUNT + 1 }, (_, at) => {
    const mean = at / STEPS_PER_COUNT;
    let sum = 0;
    for (let count = 1; count < 5 * PLENTY && mean > 0; count++) {
      sum += poissonDensity(count, mean) * 2 * logRatio(count, mean);
    }
    return sum;
  });
  return meanDeviances[Math.ceil(expected * STEPS_PER_COUNT)];
}
