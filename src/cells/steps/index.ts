// The table of steps, in the order in which `analyzeCells` takes them. The methods of a data set, the options and flags of
// an analysis, the worker's proxy, the check of capacity and the workbench's forms all come from it.
import type { Supervision } from "../../core/index.js";
import type { FilterResult } from "../quality/result.js";
import type { Facts, OptionsOf, Step } from "../step.js";
import type { Study } from "../study.js";
import { CLUSTER } from "./cluster.js";
import { type CellDoublets, type DoubletOptions, DOUBLETS } from "./doublets.js";
import { FILTER } from "./filter.js";
import { INTEGRATE, INTEGRATED, isIntegrated } from "./integrate.js";
import { MARKERS } from "./markers.js";
import { NEIGHBORS } from "./neighbors.js";
import { PCA } from "./pca.js";
import { QUALITY } from "./quality.js";
import { SELECT_GENES } from "./select-genes.js";
import { TSNE } from "./tsne.js";
import { UMAP } from "./umap.js";

export const STEPS = {
  quality: QUALITY,
  /**
   * Measures every barcode, leaves out empty droplets, damaged cells and doublets, and then the rare genes. It throws
   * if no cell is left, of all or of a sample's own file. Takes `FilterOptions`.
   */
  filter: FILTER,
  /**
   * Scores again the cells that the filter's limits keep, and leaves out the doublets. `filter` does this by itself.
   * Takes `DoubletOptions`.
   */
  doublets: DOUBLETS,
  /** Selects the variable genes, and gives their names. Takes `SelectGenesOptions`. */
  selectGenes: SELECT_GENES,
  /** The centred principal components of the variable genes' log-normalised values. Takes `CellPcaOptions`. */
  pca: PCA,
  /**
   * The components without the differences between samples, by Harmony. No count is changed. Takes `IntegrateOptions`.
   */
  integrate: INTEGRATE,
  /**
   * Each cell's nearest other cells, by `knn`: one fewer than `neighbors`, and exact under 10,000 cells. Takes
   * `NeighborsOptions`.
   */
  neighbors: NEIGHBORS,
  /** Leiden's clusters on the neighbour graph, or k-means on the components. Takes `ClusterOptions`. */
  cluster: CLUSTER,
  markers: MARKERS,
  /** A t-SNE map of the components. Takes `CellTsneOptions`. */
  tsne: TSNE,
  /** A UMAP of the neighbour graph. Takes `CellUmapOptions`. */
  umap: UMAP,
};

type Table = typeof STEPS;

/** The steps that users know by name. */
export type StepName = Exclude<keyof Table, "quality">;

export type ResultOf<Name extends keyof Table> =
  Table[Name] extends Step<Table[Name]["options"], infer Result> ? AsGiven<Result> : never;

/** See `withNamesListed`. */
type AsGiven<Result> =
  Result extends FilterResult<unknown> ? FilterResult : Result extends CellDoublets<unknown> ? CellDoublets : Result;

export type StepOptions<Name extends keyof Table> = OptionsOf<Table[Name]["options"]> & Supervision;

type Intersection<Union> = (Union extends unknown ? (each: Union) => void : never) extends (all: infer All) => void
  ? All
  : never;

/** The options of all the steps together, but for the mask, which only `filter` itself takes. */
export type RecipeOptions = Omit<Intersection<{ [Name in keyof Table]: StepOptions<Name> }[keyof Table]>, "keep">;

export interface FilterOptions extends OptionsOf<typeof FILTER.options & typeof QUALITY.options>, DoubletOptions {}

export function factsOf(study: Study): Facts {
  const isCorrected = study.recordOf("integrate") !== undefined || isIntegrated(study.defaults, study.whole);
  return { isFinished: study.isFinished, usualBasis: isCorrected ? INTEGRATED : "X_pca" };
}

/** The table's entries, for code that treats all alike. */
export const STEP_LIST = Object.entries(STEPS) as unknown as [name: string, step: Step][];

/** A step, after those that are parts of it. */
export function withParts(name: string): [name: string, step: Step][] {
  return STEP_LIST.filter(([own, { partOf }]) => own === name || partOf === name);
}

/** The steps that users know, each with its options and those of its parts. */
export function publicSteps(): [name: string, step: Step][] {
  return STEP_LIST.filter(([, { partOf }]) => !partOf).map(([name, step]) => {
    const options = Object.assign({}, step.options, ...withParts(name).map(([, part]) => part.options));
    return [name, { ...step, options }];
  });
}
