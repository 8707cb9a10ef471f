// Keeps the barcodes that are sound cells, and then the genes that enough of those have.
import {
  type AsyncSteps,
  countOf,
  type Diagnostic,
  EigengeneError,
  indicesBelow,
  is,
  leaveOut,
  option,
  readArgument,
  type Rule,
  say,
  set,
  warning,
} from "../../core/index.js";
import { forSample } from "../../io/index.js";
import { sumOverTasks } from "../passes/blocks.js";
import { SURVEY } from "../passes/survey.js";
import { checkCopies } from "../quality/copies.js";
import { fitMinGenes, USUAL_MIN_GENES } from "../quality/panel.js";
import { KEPT } from "../quality/reasons.js";
import { noCellsLeft } from "../quality/refusals.js";
import { filterResult } from "../quality/result.js";
import { type CellLimits, screenBarcodes } from "../quality/screen.js";
import { type Context, step } from "../step.js";
import { samplesIn } from "../samples.js";
import { keepCells, keepGenes, TARGET_SUM, type View, keptGenesOf } from "../view.js";
import { QUALITY, type QualityMetrics } from "./quality.js";

const OPTIONS = {
  /**
   * Keeps the cells in which at least this many genes are detected. Lower it for shallow data, or to keep small cells
   * such as neutrophils, at the cost of more debris. By default 200, or for a panel of under 4,000 genes a twentieth of
   * them, where 200 would lose over 5% of the cells.
   */
  minGenes: {
    rule: is.integer({ min: 0, below: 2 ** 31 }).optional(),
    takes: "number",
    help: "keep the cells with at least this many genes detected; the default is lowered for a small panel",
    usual: USUAL_MIN_GENES,
    label: "Fewest genes in a cell",
  },
  /**
   * Keeps the cells in which at most this many genes are detected: a crude guard against doublets. By default there is
   * no limit.
   */
  maxGenes: {
    rule: is.integer({ min: 1 }).optional(),
    takes: "number",
    help: "keep the cells with at most this many genes detected",
  },
  /**
   * Keeps the cells with at least this many counts. It takes the place of `dropEmpty`. By default there is no limit.
   */
  minCounts: {
    rule: is.number({ min: 0 }).optional(),
    takes: "number",
    help: "keep the cells with at least this many counts",
  },
  /** Keeps the cells with at most this many counts. By default there is no limit. */
  maxCounts: {
    rule: is.number({ above: 0 }).optional(),
    takes: "number",
    help: "keep the cells with at most this many counts",
  },
  /**
   * Keeps the cells with at most this percentage of their counts in mitochondrial genes. A low limit also loses types
   * that are rich in them, such as muscle. 100 keeps all, and less is an error where no such gene is known. By default
   * a limit is fitted to each sample.
   */
  maxPercentMito: {
    rule: is.number({ min: 0, max: 100 }).optional(),
    takes: "number",
    help: "keep the cells with at most this percentage of mitochondrial counts",
    usual: "fitted to each sample",
    label: "Most mitochondrial %",
  },
  /**
   * Whether to leave out the shallow barcodes that hold only loose RNA. Log-normalised values are not tested. By
   * default it does, unless `minCounts` is given.
   */
  dropEmpty: {
    rule: is.boolean().optional(),
    takes: "switch",
    help: "leave out the droplets that hold no cell",
    usual: "unless the fewest counts are given",
  },
  /**
   * Keeps only the cells that have `true` or 1 here. It has an entry for each cell of the source. Only the method
   * `filter` takes it.
   */
  keep: {
    rule: (is.data() as Rule<ArrayLike<boolean | number>>).optional(),
    takes: "mask",
    help: "the cells that may stay",
    isStepwiseOnly: true,
  },
  /**
   * Keeps the genes that are detected in at least this many of the kept cells. A higher limit can lose the markers of a
   * rare type. By default, 3.
   */
  minCells: {
    rule: is.integer({ min: 0 }).or(3),
    takes: "number",
    help: "keep the genes detected in at least this many cells",
    label: "Fewest cells for a gene",
  },
  /**
   * The total that the kept genes of each cell are scaled to, before `log1p`. A higher one gives more weight to weakly
   * expressed genes, and to their noise. By default, 10,000.
   */
  targetSum: {
    rule: is.number({ min: 1, max: 1e9 }).or(TARGET_SUM),
    takes: "number",
    help: "the total that each cell is scaled to",
  },
};

export const FILTER = step({
  title: "Filtering",
  options: OPTIONS,
  needs: () => [],
  leavesOutCells: true,
  phases: { measure: [0, 0.7], screen: [0.7, 0.8], survey: [0.8, 1] },

  async *run(context, { keep, minCells, targetSum, ...given }) {
    const { caller } = context;
    const all = context.view();
    const { qc, mitoGenes, detections: inAll } = context.resultOf(QUALITY);
    if ((given.maxPercentMito ?? 100) < 100 && mitoGenes.length === 0) {
      const problem = say`${option("maxPercentMito")} needs mitochondrial genes, but none is known by its name or id.`;
      const remedies = [say`list them in ${option("mitoGenes")}`, leaveOut("maxPercentMito")];
      throw new EigengeneError("invalid-option", caller, problem, remedies);
    }
    const dropEmpty = given.dropEmpty ?? given.minCounts === undefined;
    const fitted = fitMinGenes(caller, given.minGenes, keptGenesOf(all).length, qc.genesDetected);
    const used = { ...fitted.used, dropEmpty };
    const limits = { ...given, ...used, mask: keep === undefined ? undefined : readMask(caller, keep, all.cells) };
    const { codes, mitoLimits } = yield* screenBarcodes(context, qc, limits);
    const kept = keepCells(all, (row) => codes[row] === KEPT);
    if (kept.cells === 0) throw noCellsLeft(caller, qc, { codes, rows: indicesBelow(all.cells) }, limits);
    const diagnostics = [...fitted.diagnostics, ...checkSamples(context, qc, codes, limits), ...checkCopies(all, qc)];

    const leftOut = keepCells(all, (row) => codes[row] !== KEPT);
    const detections = yield* detectionsIn(context, kept, leftOut, inAll);
    const view = { ...keepGenes(kept, (gene) => detections[gene] >= minCells), targetSum };
    if (!view.keptGenes.includes(1)) {
      const problem = say`no gene is detected in ${{ minCells }} of the ${countOf(view.cells, "kept cell")}.`;
      const most = detections.reduce((largest, cells) => Math.max(largest, cells), 0);
      throw new EigengeneError("degenerate-data", caller, problem, [
        say`${set("minCells", most)} or less`,
        "keep more cells",
      ]);
    }
    const result = filterResult(view, { qc, mitoGenes, mitoLimits }, codes);
    return { result, view, diagnostics, used: { ...used, keep: undefined } };
  },
  fields: (result) => result,
});

function readMask(caller: string, keep: unknown, cells: number): Uint8Array {
  const flags = readArgument(caller, "keep", keep, is.arrayOf(is.either(is.boolean(), is.integer({ min: 0, max: 1 }))));
  if (flags.length === cells) return Uint8Array.from(flags, Number);
  const problem = say`${option("keep")} has length ${{ length: flags.length }}.`;
  throw new EigengeneError("shape-mismatch", caller, problem, [
    `give an entry for each of the ${countOf(cells, "cell")} of the source`,
  ]);
}

/** A file of its own that gives no cell is likely the wrong one. A sample within one file may just be small. */
function checkSamples(
  { caller, view }: Context,
  qc: QualityMetrics,
  codes: Int32Array,
  limits: CellLimits,
): Diagnostic[] {
  const lost = samplesIn(view()).filter(({ rows }) => rows.every((row) => codes[row] !== KEPT));
  if (lost.length === 0) return [];
  if (view().parts.length > 1 && !limits.mask) {
    throw forSample(noCellsLeft(caller, qc, { codes, rows: lost[0].rows }, limits), lost[0].name);
  }
  return [warning("samples-lost", say`No cell is left of ${{ samples: lost.map(({ name }) => name) }}.`)];
}

/** In how many of the kept cells each gene is detected. It reads the cells that are left out instead, if they are fewer. */
async function* detectionsIn(
  context: Context,
  kept: View,
  leftOut: View,
  inAll: Float64Array,
): AsyncSteps<Float64Array> {
  if (leftOut.cells === 0) return inAll;
  const read = leftOut.cells < kept.cells ? leftOut : kept;
  const found = sumOverTasks((yield* context.pass(SURVEY, undefined, read)).detections);
  return read === kept ? found : inAll.map((cells, gene) => cells - found[gene]);
}
