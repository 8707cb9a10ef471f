// What a file keeps of a study, as plain data. It describes the kept cells and genes, since the file has no others.
import {
  type CountSet,
  listNames,
  pickAnnotations,
  pickCells,
  type Selection,
  withUsedLevels,
} from "../../io/index.js";
import { withNamesListed } from "../listed-names.js";
import { type CellRecipe, screenedDefaults } from "../recipes.js";
import type { Given, Named } from "../step.js";
import { STEP_LIST } from "../steps/index.js";
import type { StepRecord, Study } from "../study.js";
import { keptGenesOf, keptIndices } from "../view.js";

type SavedSource = Pick<
  CountSet,
  "cellData" | "geneData" | "embeddings" | "samples" | "sampleColumns" | "logBase" | "diagnostics"
> & {
  /** Without them, the names are those of the file. */
  cellNames?: string[];
};

interface SavedStep extends Omit<StepRecord, "view" | "named" | "isRestored"> {
  named: Named;
}

/** The options that decide which steps are taken. Without them, a later step could take one that was declined. */
export const CHOICES = ["withinSamples", "integrate", "refine", "integrateBy"];

/** A change of these forms needs a new version of the record. */
export interface SavedStudy {
  source: SavedSource;
  recipe: CellRecipe;
  /** The study's defaults for the `CHOICES`. */
  choices: Given;
  /** Whether the cells have been through a filter, in this study or in one that it is a subset of. */
  isScreened: boolean;
  logged: boolean;
  targetSum: number;
  steps: SavedStep[];
}

export function savedStudyOf(study: Study): SavedStudy {
  const { source, view } = study;
  const kept = pickCells({ ...source, parts: [] }, keptIndices(view.keptCells));
  const { cellData, embeddings, samples, sampleColumns, logBase, diagnostics = [] } = kept;
  const cellNames = listNames(kept.cellNames);
  const geneData = pickAnnotations(source.geneData, keptGenesOf(view));
  return {
    ...recipeOf(study),
    source: { cellNames, cellData, geneData, embeddings, samples, sampleColumns, logBase, diagnostics },
    steps: study.records.map((record) => savedStep(study, record)),
  };
}

/** Only the clusters and their markers stand, since no other step could be taken again in one heap. The rest are annotations. */
export function savedSketchedStudyOf(study: Study, source: CountSet, selection: Selection): SavedStudy {
  const [cluster, markers, sketch] = ["cluster", "markers", "sketch"].map((step) => study.recordOf(step));
  // The mark of the sketch, and all that was said on the way, stand and fall with the clusters.
  const ofClusters = { ...cluster?.named.cellData, ...sketch?.named.cellData };
  const said = study.records.flatMap((record) => (record === markers ? [] : record.diagnostics));
  const standing = [
    { ...(cluster as StepRecord), named: { cellData: ofClusters }, diagnostics: said },
    markers ?? [],
  ].flat();

  const cellData = Object.fromEntries(
    Object.entries(selection.cellData).filter(([name]) => !Object.hasOwn(ofClusters, name)),
  );
  const { geneData, embeddings, cells } = selection;
  const { sampleColumns, logBase, diagnostics = [] } = source;
  const samples = source.samples && withUsedLevels(source.samples, cells);
  return {
    ...recipeOf(study),
    source: { cellData, geneData, embeddings, samples, sampleColumns, logBase, diagnostics },
    steps: standing.map((record) => savedStep(study, record)),
  };
}

function recipeOf(study: Study): Omit<SavedStudy, "source" | "steps"> {
  const { view, defaults } = study;
  const isFiltered = study.recordOf("filter") !== undefined;
  const targetSum = isFiltered ? view.targetSum : ((defaults.targetSum as number | undefined) ?? view.targetSum);
  const wasScreened = Object.entries(screenedDefaults(targetSum)).every(([name, value]) => defaults[name] === value);
  return {
    recipe: defaults.recipe as CellRecipe,
    choices: Object.fromEntries(CHOICES.flatMap((name) => (name in defaults ? [[name, defaults[name]]] : []))),
    isScreened: isFiltered || wasScreened,
    logged: view.logged,
    targetSum,
  };
}

function savedStep(study: Study, record: StepRecord): SavedStep {
  const { step, settings, inputs, narrows, diagnostics } = record;
  // No user sees the result of a part, and it is made anew with the step that it serves.
  const isPart = STEP_LIST.some(([name, { partOf }]) => name === step && partOf);
  const named = { ...study.narrowed(record.named, record.view), graphs: record.named.graphs ?? {} };
  const result = isPart ? undefined : withNamesListed(record.result);
  const revised = Object.entries(record.revises ?? {}).map(([name, earlier]) => [name, withNamesListed(earlier)]);
  const revises = record.revises && Object.fromEntries(revised);
  return { step, settings, inputs, result, named, narrows, revises, diagnostics };
}
