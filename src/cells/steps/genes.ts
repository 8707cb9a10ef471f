import { EigengeneError, nearestWord, show } from "../../core/index.js";
import type { CellData } from "./pass.js";

/** A gene's index, from its name or its id. */
export function findGene(caller: string, { geneNames, geneIds }: CellData, gene: string): number {
  const named = geneNames.indexOf(gene);
  const index = named >= 0 ? named : geneIds.indexOf(gene);
  if (index >= 0) return index;
  const advice = `Did you mean ${show(nearestWord(gene, geneNames))}?`;
  throw new EigengeneError("invalid-argument", `${caller}: no gene has the name or id ${show(gene)}. ${advice}`);
}
