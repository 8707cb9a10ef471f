import { didYouMean, EigengeneError, say } from "../core/index.js";
import type { View } from "./view.js";

/** A gene's number, from its name or its id. */
export function findGene(caller: string, { geneNames, geneIds, sharedGenes }: View, gene: string): number {
  const named = geneNames.indexOf(gene);
  const index = named >= 0 ? named : geneIds.indexOf(gene);
  if (sharedGenes?.[index] === 0) {
    const problem = say`some samples do not list the gene ${{ gene }}, so it was left out.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["open those that do by themselves"]);
  }
  if (index >= 0) return index;
  const guess = didYouMean(gene, geneNames);
  const remedies = guess ? [] : [`give one as the source spells it, such as ${JSON.stringify(geneNames[0])}`];
  throw new EigengeneError("invalid-argument", caller, say`no gene has the name or id ${{ gene }}.${guess}`, remedies);
}
