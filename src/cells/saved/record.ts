// What a file keeps of a study, as plain data. It describes the kept cells and genes, since the file has no others.
import { type CountSet, pickAnnotations, pickCells } from "../../io/index.js";
import { type CellRecipe, RECIPES, SCREENED, screenedDefaults } from "../recipes.js";
import type { Given, Named } from "../step.js";
import { STEP_LIST } from "../steps/index.js";
import type { StepRecord, Study } from "../study.js";
import { keptIndices } from "../view.js";

export type SavedSource = Pick<
  CountSet,
  "cellNames" | "cellData" | "geneData" | "embeddings" | "samples" | "sampleColumns" | "logBase" | "diagnostics"
>;

export interface SavedStep extends Omit<StepRecord, "view" | "named" | "isRestored"> {
  named: Named;
}

/** The options that decide which steps are taken. Without them, a later step could take one that was declined. */
export const CHOICES = [...Object.keys(RECIPES.scanpy).filter((name) => !(name in SCREENED)), "integrateBy"];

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

export function recordOf(study: Study): SavedStudy {
  const { source, view, defaults } = study;
  const kept = pickCells({ ...source, parts: [] }, keptIndices(view.keptCells));
  const { cellNames, cellData, embeddings, samples, sampleColumns, logBase, diagnostics = [] } = kept;
  const geneData = pickAnnotations(source.geneData, keptIndices(view.keptGenes));
  const isFiltered = study.recordOf("filter") !== undefined;
  const targetSum = isFiltered ? view.targetSum : ((defaults.targetSum as number | undefined) ?? view.targetSum);
  const wasScreened = Object.entries(screenedDefaults(targetSum)).every(([name, value]) => defaults[name] === value);
  return {
    source: { cellNames, cellData, geneData, embeddings, samples, sampleColumns, logBase, diagnostics },
    recipe: defaults.recipe as CellRecipe,
    choices: Object.fromEntries(CHOICES.flatMap((name) => (name in defaults ? [[name, defaults[name]]] : []))),
    isScreened: isFiltered || wasScreened,
    logged: view.logged,
    targetSum,
    steps: study.records.map((record) => savedStep(study, record)),
  };
}

function savedStep(study: Study, record: StepRecord): SavedStep {
  const { step, settings, inputs, narrows, revises, diagnostics } = record;
  // No user sees the result of a part, and it is made anew with the step that it serves.
  const isPart = STEP_LIST.some(([name, { partOf }]) => name === step && partOf);
  const named = { ...study.narrowed(record.named, record.view), graphs: record.named.graphs ?? {} };
  return { step, settings, inputs, result: isPart ? undefined : record.result, named, narrows, revises, diagnostics };
}
