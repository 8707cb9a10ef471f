// The usual limit on a cell's genes is meant for whole transcriptomes. A sound cell shows far fewer of a targeted panel.
import { countOf } from "../../core/index.js";
import { type Fitted, fitToData } from "../step.js";

export const USUAL_MIN_GENES = 200;

/** A cell must show one in so many of a panel's genes. */
const GENES_PER_DETECTED = 20;

/** Where the usual limit loses a smaller share of the cells, those are only the debris that it is meant for. */
const MOST_LOST = 0.05;

/** The limit for these cells, where none is given. */
export function defaultMinGenes(genes: number, genesDetected: Int32Array): number {
  const ofPanel = Math.ceil(genes / GENES_PER_DETECTED);
  const reaching = (limit: number): number => genesDetected.reduce((sum, own) => sum + Number(own >= limit), 0);
  return reaching(USUAL_MIN_GENES) < (1 - MOST_LOST) * reaching(ofPanel) ? ofPanel : USUAL_MIN_GENES;
}

export function fitMinGenes(
  caller: string,
  given: number | undefined,
  genes: number,
  genesDetected: Int32Array,
): Fitted<"minGenes"> {
  if (given !== undefined) return { used: { minGenes: given }, diagnostics: [] };
  const limits = { given, usual: USUAL_MIN_GENES, most: defaultMinGenes(genes, genesDetected) };
  return fitToData(caller, "minGenes", limits, `the data has only ${countOf(genes, "gene")}`);
}
