// What several steps have in common.
import { countOf, is } from "../../core/index.js";
import type { DescribedOption } from "../step.js";

export const BASIS: DescribedOption<string | undefined> = {
  rule: is.string().optional(),
  takes: "name",
  help: "the embedding to cluster and map, such as one that the source holds",
  usual: "the principal components",
};

export const SEED: DescribedOption<number> = { rule: is.seed(), takes: "number", help: "the seed of the random steps" };

export const WITHIN_SAMPLES: DescribedOption<boolean> = {
  rule: is.boolean().or(true),
  takes: "switch",
  help: "select genes and find markers within each sample",
};

export function onlyCells(cells: number): string {
  return `the data has only ${countOf(cells, "kept cell")}`;
}

/** How many neighbours a cell can have, for an estimate of memory. */
export function othersAmong(cells: number, wanted: number): number {
  return Math.max(1, Math.min(wanted, cells - 1));
}
