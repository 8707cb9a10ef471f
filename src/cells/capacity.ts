// Whether so many cells can be taken through the recipe, found out before the work rather than minutes into it.
import { countOf, EigengeneError, showBytes } from "../core/index.js";
import { engineMemoryLimit } from "../engine/index.js";
import { affinityGraphBytes, searchBytes, tsneBytes, tsneNeighbors } from "../explore/index.js";
import { clusterMethod, DEFAULTS } from "./options.js";
import { leidenClustersBytes } from "./steps/cluster.js";
import type { AnalyzeCellsOptions } from "./types.js";

/** The engine memory of the hungriest of the steps that grow with the cells. Those that read the counts need less. */
function bytesFor(cells: number, options: AnalyzeCellsOptions): number {
  const { components = DEFAULTS.components, neighbors = DEFAULTS.neighbors, embedding = "tsne" } = options;
  const scores = { rows: cells, cols: Math.min(components, cells) };
  const others = (wanted: number): number => Math.max(1, Math.min(wanted, cells - 1));
  const usesLeiden = clusterMethod("analyzeCells", options) === "leiden";
  const usesTsne = embedding === "tsne" || embedding === "both";
  return Math.max(
    usesLeiden || embedding !== "none"
      ? searchBytes(scores, others(tsneNeighbors(DEFAULTS.perplexity)))
      : 8 * cells * scores.cols,
    usesLeiden ? leidenClustersBytes(scores, others(neighbors - 1)) : 0,
    embedding === "none" ? 0 : affinityGraphBytes(scores, others(neighbors - 1)),
    usesTsne ? tsneBytes(scores, others(tsneNeighbors(options.perplexity ?? DEFAULTS.perplexity))) : 0,
  );
}

/** The most cells, below `tooMany`, that fit in `limit`, rounded down to two digits. */
function mostCells(tooMany: number, limit: number, options: AnalyzeCellsOptions): number {
  let fitting = 0;
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (bytesFor(middle, options) <= limit) fitting = middle;
    else tooMany = middle;
  }
  return fitting - (fitting % 10 ** Math.max(0, String(fitting).length - 2));
}

export function requireRoomFor(caller: string, cells: number, options: AnalyzeCellsOptions): void {
  const limit = engineMemoryLimit();
  const needed = bytesFor(cells, options);
  if (cells === 0 || needed <= limit) return;
  const most = mostCells(cells, limit, options);
  const mostUnmapped = mostCells(2 ** 31, limit, { ...options, embedding: "none" });
  const problem = `${countOf(cells, "cell")} need about ${showBytes(needed)} of memory, and the limit is ${showBytes(limit)}`;
  const unmapped =
    mostUnmapped > most ? `, or ${mostUnmapped.toLocaleString("en-US")} if you set embedding to "none"` : "";
  const remedy = `${countOf(most, "cell")} would fit${unmapped}. Take a sample of the cells, or filter harder`;
  throw new EigengeneError("out-of-memory", `${caller}: ${problem}. ${remedy}.`);
}

/**
 * As `requireRoomFor`, from a file's header. A raw matrix lists millions of empty droplets, so where the average cell is
 * near or below `minGenes`, the verdict waits for the filter.
 */
export function admitMatrix(
  caller: string,
  cells: number,
  entries: number,
  options: AnalyzeCellsOptions & { minGenes: number },
): void {
  if (entries >= 2 * options.minGenes * cells) requireRoomFor(caller, cells, options);
}
