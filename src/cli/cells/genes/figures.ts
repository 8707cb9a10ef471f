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
import type { Figure } from "../../../plot/index.js";
import { type LookFlags, lookOf } from "../../tables/figure-files.js";
import { withMaps } from "../maps.js";
import { panelGrid } from "../panels.js";

export const GENE_FIGURES = ["dots", "violin", "map"] as const;

export interface GeneFigureFlags extends SummarizeOptions, LookFlags {
  plotType?: (typeof GENE_FIGURES)[number];
  split?: string;
}

/** Smaller than the usual map, since several stand together. */
const MAP_SIDE = 400;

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
  // A gene's split map is a row of its own.
  const { look, inRows } = panelGrid(genes.length, flags, map && parts ? 1 : undefined);
  if (map && !parts) look.width ??= MAP_SIDE;

  function drawPanel(values: Float64Array, valueLabel: string): Figure {
    if (!map) return plotViolin(values, groups, { valueLabel, subgroups: parts, ...look });
    const { title, points, placed } = map;
    const facets = parts && (pickEntries(parts, placed) as Labels);
    const shading = { values: pickNumbers(values, placed), valueLabel };
    return plotEmbedding(pickRows(points, placed), { axisLabel: title, ...shading, facets, ...look });
  }
  const panels: Figure[] = [];
  for (const gene of genes) panels.push(drawPanel(await study.expression(gene, { assay, ...supervision }), gene));
  const figure = combineFigures(inRows(panels), { letters: false });
  return { figure, diagnostics: map?.diagnostics ?? [] };
}
