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
import { columnNamed } from "../../../io/index.js";
import type { Figure } from "../../../plot/index.js";
import { withMaps } from "../maps.js";

export const GENE_FIGURES = ["dots", "violin", "map"] as const;

export interface GeneFigureFlags extends SummarizeOptions {
  plotType?: (typeof GENE_FIGURES)[number];
  split?: string;
}

/** Smaller than the usual map, since several stand together. */
const MAP_SIDE = 400;

export async function drawGenes(
  study: CellDataSet,
  summary: CellSummary,
  { plotType = "dots", by, split, assay }: GeneFigureFlags,
  supervision: Supervision,
): Promise<{ figure: Figure; diagnostics: Diagnostic[] }> {
  const { combineFigures, plotEmbedding, plotMarkers, plotViolin } = await import("../../../plot/index.js");
  if (plotType === "dots") return { figure: plotMarkers(summary), diagnostics: [] };

  const [map] = plotType === "map" ? (await withMaps("genes", study, supervision)).maps : [];
  const columns = await study.columns();
  const parts = split === undefined ? undefined : columnNamed("genes", columns, split);
  // As in the table, the clusters that stand come before an annotation of the source that is called "cluster".
  const groups = by === undefined ? (study.results().cluster?.cluster ?? columns.cluster) : columns[by];

  function drawPanel(values: Float64Array, valueLabel: string): Figure {
    if (!map) return plotViolin(values, groups, { valueLabel, subgroups: parts });
    const { title, points, placed } = map;
    const layout = parts ? { facets: pickEntries(parts, placed) as Labels } : { width: MAP_SIDE, height: MAP_SIDE };
    const shading = { values: pickNumbers(values, placed), valueLabel };
    return plotEmbedding(pickRows(points, placed), { axisLabel: title, ...shading, ...layout });
  }
  const panels: Figure[] = [];
  for (const gene of new Set(summary.table.feature)) {
    panels.push(drawPanel(await study.expression(gene, { assay, ...supervision }), gene));
  }
  const figure = combineFigures(map && parts ? panels.map((panel) => [panel]) : panels, { letters: false });
  return { figure, diagnostics: map?.diagnostics ?? [] };
}
