// The adjusted profile likelihood of Cox and Reid (1987), "Parameter orthogonality and approximate conditional
// inference".
import { dot } from "../blas/rows";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { CountGene, CountsJob, EXACT } from "./counts";

/** Fits each gene at each dispersion of a grid. */
@unmanaged
class ProfileJob extends CountsJob {
  /** Positive dispersions, each near the one before. */
  grid: Pointer<f64>;
  points: i32;
  /** Genes × points, up to a constant for each gene. */
  likelihoods: Pointer<f64>;
  /** Genes × points. */
  deviances: Pointer<f64>;
  /** The residual degrees of freedom: 0 for an exact fit and NaN for a failed one, which have no rows above. */
  df: Pointer<f64>;
  /** Over the samples that are present; 0 if none is. */
  meanCount: Pointer<f64>;
}

/** The step that foretells a fall below this is still taken, and leaves about its square. */
const NEARLY = 1e-3;

/** A gene with less than this is constant within its groups, which is no evidence that its variance is 0. */
const LEAST_DEVIANCE = 1e-6;

export function profileCountGenes(job: ProfileJob, task: Task): void {
  const gene = changetype<CountGene>(task.scratch);
  gene.prepareCounts(job);
  for (let index = task.start; index < task.end; index++) {
    gene.read(job, index);
    job.meanCount[index] = dot(gene.values, gene.present, gene.length) / <f64>max(gene.observed, 1);
    job.df[index] = profileGene(job, gene, index);
  }
}

/** Returns the gene's `df`. */
function profileGene(job: ProfileJob, gene: CountGene, index: i32): f64 {
  gene.dispersion = job.grid[0];
  gene.start(job);
  if (!gene.maximize(EXACT)) return NaN;
  gene.dropVanished(job);
  if (gene.observed == gene.rank || gene.deviance() < LEAST_DEVIANCE) return 0.0;

  for (let point = 0; point < job.points; point++) {
    gene.dispersion = job.grid[point];
    if (!gene.maximize(NEARLY) || !gene.factorExpectedInformation()) return NaN;
    const deviance = gene.deviance();
    let likelihood = gene.saturatedLikelihood() - 0.5 * deviance;
    for (let k = 0; k < gene.rank; k++) likelihood -= Math.log(gene.pivot(k));
    job.likelihoods[index * job.points + point] = likelihood;
    job.deviances[index * job.points + point] = max(deviance, f64.EPSILON);
  }
  return <f64>(gene.observed - gene.rank);
}
