// A recipe is the options that stand where the user gives none. The default one is that of the steps' own defaults.
import { USUAL_MIN_GENES } from "./quality/panel.js";
import type { Given } from "./step.js";

/** For cells that have been screened once, of which a second screening would only trim the edges. */
const SCREENED = { dropEmpty: false, maxPercentMito: 100, doublets: false } satisfies Given;

export const RECIPES = {
  default: {},
  scanpy: { ...SCREENED, minGenes: USUAL_MIN_GENES, withinSamples: false, integrate: false, refine: false },
} satisfies Record<string, Given>;

export type CellRecipe = keyof typeof RECIPES;

/** A recipe's options and its name, which a subset or a saved study needs to know. */
export function defaultsOf(recipe: CellRecipe): Given {
  return { ...RECIPES[recipe], recipe };
}

/** For the kept cells of another study, which all stay and are normalised as they were there. */
export function screenedDefaults(targetSum: number): Given {
  return { ...SCREENED, minGenes: 0, targetSum };
}
