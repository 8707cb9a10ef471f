// Finding a gene by what a reader types.
import { didYouMean } from "../../core/index.js";
import type { GeneIndex } from "../manifest.js";

const MOST_SUGGESTIONS = 30;

/** By its name or its id, in any letter case unless two differ only in that. */
export function findTypedGene({ names, ids }: GeneIndex, typed: string): number {
  const isTyped = (name: string): boolean => name.toLowerCase() === typed.toLowerCase();
  const gene = [names.indexOf(typed), names.findIndex(isTyped), ids.findIndex(isTyped)].find((place) => place >= 0);
  if (gene === undefined) {
    throw new Error(`This study has no gene ${JSON.stringify(typed)}.${didYouMean(typed, names)}`);
  }
  return gene;
}

/** The shortest names that start so. */
export function suggestGenes({ names }: GeneIndex, typed: string): string[] {
  const start = typed.toLowerCase();
  const matches = names.filter((name) => name.toLowerCase().startsWith(start));
  return matches.sort((a, b) => a.length - b.length).slice(0, MOST_SUGGESTIONS);
}
