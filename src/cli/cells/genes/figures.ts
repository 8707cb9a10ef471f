// The figures of `eigengene genes`.
import type { CellDataSet, CellSummary, SummarizeOptions } from "../../../cells/index.js";
import {
  type Diagnostic,
  type Labels,
  pickEntries,
  pickNumbers,
  pickRows,
  type Supervision,
} from "../../../core/index.js";
import { annotationNamed } from "../../../io/index.js";
import type { Figure, FigureOptions } from "../../../plot/index.js";
import { type LookFlags, lookOf } from "../../tables/figure-files.js";
import { withMaps } from "../maps.js";

export const GENE_FIGURES = ["dots", "violin", "map"] as const;

export interface GeneFigureFlags extends SummarizeOptions, LookFlags {
  plotType?: (typeof GENE_FIGURES)[number];
  split?: string;
}

/** Smaller than the usual map, since several stand together. */
const MAP_SIDE = 400;

/** One of several panels' part of a side of the whole. */
function partOf(length: FigureOptions["width"], count: number): FigureOptions["width"] {
  return typeof length === "string" ? `${Number.parseFloat(length) / count}mm` : length && length / count;
}

export async function drawGenes(
  study: CellDataSet,
  summary: CellSummary,
  flags: GeneFigureFlags,
  supervision: Supervision,
): Promise<{ figure: Figure; diagnostics: Diagnostic[] }> {
  const { plotType = "dots", by, split, assay } = flags;
  const { combineFigures, plotEmbedding, plotMarkers, plotViolin } = await import("../../../plot/index.js");
  if (plotType === "dots") return { figure: plotMarkers(summary, lookOf(flags)), diagnostics: [] };

  const [map] = plotType === "map" ? (await withMaps("genes", study, supervision)).maps : [];
  const columns = await study.columns();
  const parts = split === undefined ? undefined : annotationNamed("genes", columns, split);
  // As in the table, the clusters that stand come before an annotation of the source that is called "cluster".
  const groups = by === undefined ? (study.results().cluster?.cluster ?? columns.cluster) : columns[by];

  const genes = [...new Set(summary.table.feature)];
  // A gene's split map is a row of its own. Other panels stand in a row of up to three, or in about a square.
  const across = map && parts ? 1 : genes.length <= 3 ? genes.length : Math.ceil(Math.sqrt(genes.length));
  const rows = Array.from({ length: Math.ceil(genes.length / across) }, (): Figure[] => []);
  const look = {
    width: partOf(flags.plotWidth, across) ?? (map && !parts ? MAP_SIDE : undefined),
    height: partOf(flags.plotHeight, rows.length),
    colors: flags.colors,
  };

  function drawPanel(values: Float64Array, valueLabel: string): Figure {
    if (!map) return plotViolin(values, groups, { valueLabel, subgroups: parts, ...look });
    const { title, points, placed } = map;
    const facets = parts && (pickEntries(parts, placed) as Labels);
    const shading = { values: pickNumbers(values, placed), valueLabel };
    return plotEmbedding(pickRows(points, placed), { axisLabel: title, ...shading, facets, ...look });
  }
  for (const [at, gene] of genes.entries()) {
    rows[Math.floor(at / across)].push(drawPanel(await study.expression(gene, { assay, ...supervision }), gene));
  }
  const figure = combineFigures(rows, { letters: false });
  return { figure, diagnostics: map?.diagnostics ?? [] };
}
