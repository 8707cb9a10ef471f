// Gives every barcode its verdict: first by the limits that the user has set, and then by those fitted to each sample.
import { type AsyncSteps, indicesBelow, pickNumbers } from "../../core/index.js";
import type { SampleWork } from "../passes/pass.js";
import type { Context } from "../step.js";
import type { QualityMetrics } from "../steps/quality.js";
import { fitDamageLimits, isDamaged } from "./damage.js";
import { findEmpty } from "./empty.js";
import { reasonCode, KEPT, type Reason } from "./reasons.js";

/** Fewer cells do not show what a sound one is like. */
const LEAST_CELLS_TO_FIT = 20;

export interface CellLimits {
  minGenes: number;
  maxGenes?: number;
  minCounts?: number;
  maxCounts?: number;
  /** Without it, damaged cells are told by limits that are fitted. */
  maxPercentMito?: number;
  dropEmpty: boolean;
  /** 1 for each barcode that may stay. */
  mask?: Uint8Array;
}

export interface Screening {
  /** The code of each barcode's reason. */
  codes: Int32Array;
  /** For each sample, the percentage of mitochondrial counts above which a cell may be damaged. 100 where there is none. */
  mitoLimits: Float64Array;
}

export const SCREEN: SampleWork<{ qc: QualityMetrics; limits: CellLimits }, { codes: Int32Array; mitoLimit: number }> =
  {
    name: "screen",
    async *run(passes, view, { qc, limits }) {
      const { maxPercentMito, dropEmpty } = limits;
      const codes = qc.genesDetected.map((_, row) => {
        const reason = reasonByLimits(qc, row, limits);
        return reason ? reasonCode(reason) : KEPT;
      });
      const isKept = (row: number): boolean => codes[row] === KEPT;
      // Normalised values no longer tell a barcode's depth.
      if (dropEmpty && !view.logged) {
        for (const row of yield* findEmpty(passes, view, qc.totalCounts, isKept)) codes[row] = reasonCode("empty");
      }
      const cells = indicesBelow(view.cells).filter(isKept);
      const givenLimit = maxPercentMito ?? 100;
      if (cells.length === 0 || Number.isNaN(qc.percentMito[cells[0]])) return { codes, mitoLimit: givenLimit };
      const fitted =
        maxPercentMito === undefined && cells.length >= LEAST_CELLS_TO_FIT ? fitDamageLimits(qc, cells) : undefined;
      for (const row of cells) {
        if (fitted ? isDamaged(qc, row, fitted) : qc.percentMito[row] > givenLimit) codes[row] = reasonCode("damaged");
      }
      return { codes, mitoLimit: fitted ? Math.min(fitted.percentMito, 100) : givenLimit };
    },
  };

export async function* screenBarcodes(context: Context, qc: QualityMetrics, limits: CellLimits): AsyncSteps<Screening> {
  const view = context.view();
  const { mask } = limits;
  const codes = new Int32Array(view.cells);
  const mitoLimits = new Float64Array(view.samples?.levels.length ?? 1).fill(limits.maxPercentMito ?? 100);
  yield* context.eachSample(
    SCREEN,
    view,
    ({ rows }) => ({
      qc: {
        totalCounts: pickNumbers(qc.totalCounts, rows),
        genesDetected: rows.map((row) => qc.genesDetected[row]),
        percentMito: pickNumbers(qc.percentMito, rows),
      },
      limits: { ...limits, mask: mask && new Uint8Array(pickNumbers(mask, rows)) },
    }),
    (found, { rows, code }) => {
      rows.forEach((row, at) => (codes[row] = found.codes[at]));
      mitoLimits[code] = found.mitoLimit;
    },
  );
  return { codes, mitoLimits };
}

function reasonByLimits(
  { genesDetected, totalCounts }: QualityMetrics,
  row: number,
  limits: CellLimits,
): Reason | undefined {
  const { minGenes, maxGenes = Infinity, minCounts = 0, maxCounts = Infinity, mask } = limits;
  if (genesDetected[row] < minGenes) return "few genes";
  if (genesDetected[row] > maxGenes) return "many genes";
  if (totalCounts[row] < minCounts) return "few counts";
  if (totalCounts[row] > maxCounts) return "many counts";
  return mask?.[row] === 0 ? "not chosen" : undefined;
}
