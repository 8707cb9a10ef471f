// The usual limit on a cell's genes is meant for whole transcriptomes. A sound cell shows far fewer of a targeted panel.
import { countOf } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { type Fitted, fitToData } from "../step.js";
import type { Cells } from "../view.js";

export const USUAL_MIN_GENES = 200;

/** A cell must show one in so many of a panel's genes. */
const GENES_PER_DETECTED = 20;

/** Where the usual limit loses a smaller share of the cells, those are only the debris that it is meant for. */
const MOST_LOST = 0.05;

export function fitMinGenes(
  caller: string,
  given: number | undefined,
  { keptGenes }: Cells,
  genesDetected: Int32Array,
): Fitted<"minGenes"> {
  if (given !== undefined) return { used: { minGenes: given }, diagnostics: [] };
  const genes = sumOf(Float64Array.from(keptGenes));
  const ofPanel = Math.ceil(genes / GENES_PER_DETECTED);
  const reaching = (limit: number): number => genesDetected.reduce((sum, own) => sum + Number(own >= limit), 0);
  const most = reaching(USUAL_MIN_GENES) < (1 - MOST_LOST) * reaching(ofPanel) ? ofPanel : USUAL_MIN_GENES;
  const reason = `the data has only ${countOf(genes, "gene")}`;
  return fitToData(caller, "minGenes", { given, usual: USUAL_MIN_GENES, most }, reason);
}
