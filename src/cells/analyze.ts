import {
  type Diagnosed,
  diagnosed,
  type Diagnostic,
  type Labels,
  type Matrix,
  type Noted,
  noted,
  readOptions,
  runStepsAsync,
  type Steps,
  type Supervision,
} from "../core/index.js";
import type { TsneResult, UmapResult } from "../explore/index.js";
import {
  type Annotations,
  type Names,
  type Shelf,
  type SpillOptions,
  type StudySource,
  withShelf,
} from "../io/index.js";
import { admitMatrix, requireMachineFor, requireRoomFor, requireSketchFor, sketchSize } from "./capacity.js";
import { collectAfter } from "./collect.js";
import { contextOf } from "./context.js";
import { withNamesListed } from "./listed-names.js";
import type { CellMarkers } from "./markers/find.js";
import { OPEN_PHASES, OPEN_RULES, type OpenCellsOptions, type OpenRequest, openStudy } from "./open.js";
import { localExecutor } from "./passes/local.js";
import { runPhases } from "./progress.js";
import { USUAL_MIN_GENES } from "./quality/panel.js";
import type { FilterResult } from "./quality/result.js";
import { type CellEmbedding, embeddingOf, isWanted, recipeOptions } from "./recipe.js";
import { StepRunner, settingsOf } from "./runner.js";
import { analyseOnSketch, sketchOf } from "./sketch/analysis.js";
import { gathered } from "./sketch/coordinates.js";
import { ANY_STUDY, type Facts, type Given, overlaid, rulesOf, stated } from "./step.js";
import type { CellClusters } from "./steps/cluster.js";
import type { CellDoublets } from "./steps/doublets.js";
import { factsOf, publicSteps, type RecipeOptions, type ResultOf, STEP_LIST, type StepName } from "./steps/index.js";
import { type CellIntegration, INTEGRATED } from "./steps/integrate.js";
import type { CellPca } from "./steps/pca.js";
import type { Study } from "./study.js";
import { verdictsOf } from "./verdicts.js";
import type { Workplace } from "./workplace.js";

/** The options of `analyzeCells` that no method of a data set has. */
export interface WholeAnalysisOptions {
  /** Which maps to make: `"none"` is the quickest. No map changes the clusters. By default, `"tsne"`. */
  embedding?: CellEmbedding;
  /** The groups whose markers are found, as the `labels` of a data set's `markers`. By default, the clusters. */
  groupBy?: string | Labels;
  /**
   * With more kept cells than this, only a sketch of so many is integrated, clustered and mapped, and the others are
   * projected onto it. More tell finer types apart, and take more time and memory. By default 250,000, but only where
   * all would not fit the engine's memory.
   */
  sketchCells?: number;
}

/**
 * `RecipeOptions` are the options of all the steps together, from `FilterOptions` to `CellUmapOptions`. One `seed`,
 * `basis` or `withinSamples` serves every step that takes it.
 */
export type AnalyzeCellsOptions = WholeAnalysisOptions & OpenCellsOptions & RecipeOptions;

/**
 * The `step` of a progress report. Each but `"read"` and those of a sketch is a method of a data set. In each step,
 * `done / total` rises from 0 to 1.
 */
export type CellStep = "read" | StepName | "sketch" | "project";

type AlwaysSet =
  | "recipe"
  | "input"
  | "minGenes"
  | "minCells"
  | "targetSum"
  | "variableGenes"
  | "components"
  | "clusters"
  | "markerGenes"
  | "embedding"
  | "seed";

/** The options that a run used, with the defaults filled in and fitted to the data. Passing them again repeats it. */
export type CellSettings = Omit<AnalyzeCellsOptions, keyof Supervision | keyof SpillOptions> &
  Required<Pick<AnalyzeCellsOptions, AlwaysSet>>;

/** A step without `fields` has its result under its own name. */
type ResultsByStep = {
  [Name in Exclude<StepName, "filter" | "selectGenes" | "integrate" | "neighbors" | "cluster">]?: ResultOf<Name>;
};

/**
 * Lists and matrices have an entry or a row for each of `cellNames`. `notes` say what the reader chose or set aside,
 * such as antibodies. `format` prints the analysis and each of its parts.
 */
export interface CellAnalysis extends Omit<FilterResult, "kind">, ResultsByStep, Diagnosed, Noted {
  kind: "cellAnalysis";
  /** The names of the variable genes, in the order of the source. */
  variableGenes: string[];
  pca: CellPca;
  /** The corrected components, where samples were integrated. */
  integration?: CellIntegration;
  clusters: CellClusters;
  /** Absent with `markerGenes: 0` and, with a warning, where there is one cluster or over 1,000. */
  markers?: CellMarkers;
  /** Where `embedding` asks for it, and there are at least four cells. */
  tsne?: TsneResult;
  /** Where `embedding` asks for it. */
  umap?: UmapResult;
  /** Where only a sketch was clustered and mapped: 1 for each of its cells, and 0 for each that was projected onto it. */
  sketched?: Uint8Array;
  /** What was left out and why, and whatever stands out among the samples and the clusters. `explain` words each. */
  verdicts: Diagnostic[];
  /** The results for each kept cell and gene again, under the names that they have in an AnnData file. */
  named: Annotations;
  /** Where doublets were looked for. */
  doublets?: CellDoublets;
  /** How long each step took, in the order in which they ran. */
  seconds: Partial<Record<CellStep, number>>;
  options: CellSettings;
}

/** An analysis that holds no string for each cell. After a sketch, its components are those of the sketched cells alone. */
export type HeldAnalysis = Omit<CellAnalysis, "cellNames"> & { cellNames: Names };

const CALLER = "analyzeCells";

/** Before all is read, it is not known whether there are samples to integrate. That takes the most memory. */
const INTEGRATING: Facts = { ...ANY_STUDY, usualBasis: INTEGRATED };

/**
 * Takes the counts of one sample or of a study from barcodes to clusters: it leaves out empty droplets, damaged cells
 * and doublets, integrates the samples, finds the clusters that the data support and their markers, and makes a map.
 *
 * On data too small for the default `variableGenes`, `components`, `neighbors`, `k` or `perplexity`, that is lowered
 * with a warning. A given value is never lowered, nor is a filter loosened: the error states a value that would work.
 * It also throws on values that are negative or missing, and with `out-of-memory` where the cells would not fit.
 *
 * @param source Anything that `readCounts` takes, a study of several samples, or counts in memory with a row for each
 * cell.
 * @example
 * const { cellNames, clusters, markers, tsne } = await analyzeCells("examples/pbmc700");
 */
export async function analyzeCells(source: StudySource, options?: AnalyzeCellsOptions): Promise<CellAnalysis> {
  return withAnalysis(source, options, {}, (held, study) =>
    runStepsAsync(CALLER, inFull(held, study), { signal: options?.signal }),
  );
}

function* inFull(held: HeldAnalysis, study: Study): Steps<CellAnalysis> {
  const { doublets, pca, integration, named } = held;
  const analysis = withNamesListed({
    ...held,
    ...(doublets && { doublets: withNamesListed(doublets) }),
  }) as CellAnalysis;
  const embeddings: Record<string, Matrix> = {};
  for (const [name, matrix] of Object.entries(sketchOf(CALLER, study)?.components ?? {})) {
    embeddings[name] = { ...(yield* gathered(CALLER, matrix)), colNames: pca.scores.colNames };
  }
  if (!embeddings.X_pca) return analysis;
  return {
    ...analysis,
    pca: { ...pca, scores: embeddings.X_pca },
    ...(integration && { integration: { ...integration, scores: embeddings[INTEGRATED] } }),
    named: { ...named, embeddings: { ...embeddings, ...named.embeddings } },
  };
}

/** Analyses a source, and hands the outcome to `use`. With `keepCounts`, or after a sketch, that can still read the counts. */
export async function withAnalysis<Result>(
  source: StudySource,
  options: AnalyzeCellsOptions | undefined,
  { keepCounts = false, prepare }: { keepCounts?: boolean; prepare?: () => Promise<Workplace> },
  use: (analysis: HeldAnalysis, study: Study) => Promise<Result>,
): Promise<Result> {
  const ofSteps = recipeOptions();
  const rules = { ...rulesOf(ofSteps), ...OPEN_RULES };
  const { spillAfter, spillFolder, onProgress, signal, ...settings } = readOptions(CALLER, options, rules);
  const spilling = { spillAfter, spillFolder };
  const supervision = { onProgress, signal };
  const filled: Given = settings;
  const given = Object.fromEntries(Object.entries(stated(options, filled)).filter(([name]) => name in ofSteps));
  // Settings that contradict each other should come to light before the reading.
  for (const [, step] of STEP_LIST) step.needs(settingsOf(CALLER, step, given), CALLER, ANY_STUDY);
  requireSketchFor(CALLER, given);

  return withShelf(CALLER, spilling, async (shelf) => {
    const { checkpoints, executor, readElsewhere } = (await prepare?.()) ?? {};
    if (executor && checkpoints) shelf.divert(checkpoints.begin());
    const minGenes = (given.minGenes as number | undefined) ?? USUAL_MIN_GENES;
    let mostKept = 0;
    function admit(cells: number, entries: number): void {
      admitMatrix(CALLER, cells, entries, { ...given, minGenes });
      mostKept += minGenes > 0 ? Math.min(cells, Math.ceil(entries / minGenes)) : cells;
      if (checkpoints && sketchSize(mostKept, given, INTEGRATING)) shelf.divert(checkpoints.begin());
    }
    const withEmbeddings = keepCounts || given.basis !== undefined;
    const remember: OpenRequest["remember"] = checkpoints && ((read) => checkpoints.remember("read", read));
    const request = { ...settings, signal, shelf, admit, withEmbeddings, readElsewhere, remember };
    const start = performance.now();
    const opening = openStudy(CALLER, source, request, executor ?? localExecutor(spilling), given);
    const runner = new StepRunner(
      await runPhases(CALLER, "read", OPEN_PHASES, opening, supervision),
      false,
      checkpoints,
    );
    runner.seconds.read = (performance.now() - start) / 1000;

    const skipped = await takeSteps(runner, runner.study.defaults, supervision, keepCounts ? undefined : shelf);
    collectAfter(runner.study.whole.cells);
    const analysis = analysisOf(runner, filled, skipped);
    collectAfter(runner.study.whole.cells);
    return use(analysis, runner.study);
  });
}

/** Goes through the table, and says why it left out any step. It closes the `shelf` once only maps are left to make. */
async function takeSteps(
  runner: StepRunner,
  given: Given,
  supervision: Supervision,
  shelf?: Shelf,
): Promise<Diagnostic[]> {
  const steps = publicSteps().filter(([name, step]) => isWanted(name, step, given));
  const skipped: Diagnostic[] = [];
  for (const [index, [name, step]] of steps.entries()) {
    const context = contextOf(runner.study, CALLER, false);
    const reasons = step.skip?.(context, settingsOf(CALLER, step, given), given.embedding !== undefined);
    skipped.push(...(reasons ?? []));
    if (reasons) continue;
    // The maps take the most memory.
    if (!runner.study.recordOf("sketch") && steps.slice(index).every(([, { isMap }]) => isMap)) await shelf?.close();
    await runner.need(CALLER, name, supervision);

    if (!runner.study.recordOf(name)?.narrows) continue;
    const [{ cells }, facts] = [runner.study.view, factsOf(runner.study)];
    requireRoomFor(CALLER, cells, given, facts);
    const onDemand = publicSteps().filter(([, { isOnDemand }]) => isOnDemand);
    checkAhead(runner.study, [...onDemand, ...steps.slice(index + 1)], given);
    const size = sketchSize(cells, given, facts);
    const maps = steps.filter(([, { isMap }]) => isMap);
    if (size) await analyseOnSketch(CALLER, runner, { size, maps }, supervision);
    else requireMachineFor(CALLER, cells, given, facts);
  }
  return skipped;
}

/** Refuses the settings of later steps that do not fit the kept cells, before the work that leads up to them. */
function checkAhead(study: Study, steps: typeof STEP_LIST, given: Given): void {
  const context = contextOf(study, CALLER, false);
  const isMade = STEP_LIST.some(([, { embedding, isMap }]) => !isMap && embedding === given.basis);
  if (typeof given.basis === "string" && !isMade) context.embedding(given.basis);
  for (const [, step] of steps) step.check?.(context, settingsOf(CALLER, step, given));
}

function analysisOf({ study, seconds }: StepRunner, given: Given, skipped: Diagnostic[]): HeldAnalysis {
  const fields = STEP_LIST.map(([name, step]) => {
    const result = study.resultOf(name);
    return result && (step.fields?.(result) ?? { [name]: result });
  });
  const { layer, logBase } = study.source;
  const reading = { layer, ...(study.whole.logged ? { input: "logNormalized", logBase } : { input: "counts" }) };
  const used = overlaid(study.defaults, ...study.records.map(({ settings }) => settings));
  const options = { ...given, ...used, ...reading };
  const diagnostics = [...study.diagnostics, ...skipped];
  const marks = study.recordOf("sketch")?.named.cellData?.sketched as boolean[] | undefined;
  return Object.assign({}, ...fields, {
    kind: "cellAnalysis",
    ...(marks && { sketched: new Uint8Array(marks.length).map((_, cell) => Number(marks[cell])) }),
    verdicts: verdictsOf(CALLER, study),
    named: study.annotations(),
    seconds,
    options: structuredClone({ ...options, embedding: embeddingOf(study) }),
    ...noted(diagnostics),
    ...diagnosed(diagnostics),
  });
}
