// The options of a whole analysis, and which steps they ask for.
import { is, refuseOptions } from "../core/index.js";
import { OPEN_HELP } from "./open.js";
import type { DescribedOption, Given, Options, Step } from "./step.js";
import { publicSteps } from "./steps/index.js";
import type { Study } from "./study.js";

export type CellEmbedding = "tsne" | "umap" | "both" | "none";

const USUAL_MAP = "tsne";

function mapNames(): string[] {
  return publicSteps().flatMap(([name, { isMap }]) => (isMap ? [name] : []));
}

const SKETCH_CELLS: DescribedOption<number | undefined> = {
  rule: is.integer({ min: 100 }).optional(),
  takes: "number",
  help: "cluster and map a sketch of so many cells, and project the others onto it",
  usual: "250,000 where all would not fit in memory",
};

/** Those of every step, the choice of maps and the size of a sketch. */
export function recipeOptions(): Options {
  const embedding: DescribedOption<string | undefined> = {
    rule: is.oneOf(...mapNames(), "both", "none").optional(),
    takes: "method",
    help: `the maps: ${mapNames().join(", ")}, both or none`,
    usual: USUAL_MAP,
  };
  const ofSteps = publicSteps().map(([, { options }]) => inRecipe(options));
  return Object.assign({}, ...ofSteps, { embedding, sketchCells: SKETCH_CELLS });
}

function inRecipe(options: Options): Options {
  return Object.fromEntries(Object.entries(options).filter(([, { isStepwiseOnly }]) => !isStepwiseOnly));
}

/** Whether an analysis takes a step for its own sake. */
export function isWanted(name: string, { isMap, isOnDemand, sequel }: Step, { embedding = USUAL_MAP }: Given): boolean {
  return isMap ? embedding === name || embedding === "both" : !isOnDemand && !sequel;
}

/** The value of `embedding` that makes the maps that a study has. */
export function embeddingOf(study: Study): string {
  const made = mapNames().filter((name) => study.recordOf(name));
  return made.length > 1 ? "both" : (made[0] ?? "none");
}

/** An option, for a form or a command. */
export interface CellOptionInfo extends Omit<DescribedOption<unknown>, "rule" | "isStepwiseOnly"> {
  name: string;
}

export interface CellStepInfo {
  /** As in progress reports. Except for `"read"`, it is also the method of a data set. */
  name: string;
  /** For a progress bar or a heading. */
  title: string;
  /** For a step that makes a map, the name of that embedding. */
  map?: string;
  options: CellOptionInfo[];
}

/**
 * Describes the steps of the single-cell recipe and their options, for an app that builds its forms and its progress bars
 * from them.
 *
 * @example
 * const titles = Object.fromEntries(cellSteps().map(({ name, title }) => [name, title]));
 */
export function cellSteps(...extra: []): CellStepInfo[] {
  refuseOptions("cellSteps", extra);
  const reading = Object.entries(OPEN_HELP).map(([name, info]) => ({ name, ...info }));
  return [
    { name: "read", title: "Reading counts", options: reading },
    ...publicSteps().map(([name, { title, isMap, embedding, options }]) => ({
      name,
      title,
      ...(isMap && { map: embedding }),
      options: describeOptions(inRecipe(options)),
    })),
  ];
}

/** Every option of `analyzeCells`, once. */
export function analysisOptions(): CellOptionInfo[] {
  return [...cellSteps()[0].options, ...describeOptions(recipeOptions())];
}

function describeOptions(options: Options): CellOptionInfo[] {
  return Object.entries(options).map(([name, { rule, ...info }]) => ({
    name,
    usual: rule.accept(undefined)?.value as CellOptionInfo["usual"],
    ...info,
  }));
}
