// The figures of `eigengene genes`.
import type { CellDataSet, CellSummary, SummarizeOptions } from "../../../cells/index.js";
import { factor, isFactor, type Labels, showList, type Supervision } from "../../../core/index.js";
import type { Figure } from "../../../plot/index.js";
import { mistake } from "../../messages.js";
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
  { plotType = "dots", by = "cluster", split, assay }: GeneFigureFlags,
  supervision: Supervision,
): Promise<Figure> {
  const { combineFigures, plotEmbedding, plotMarkers, plotViolin } = await import("../../../plot/index.js");
  if (plotType === "dots") return plotMarkers(summary);

  const [map] = plotType === "map" ? (await withMaps("genes", study, supervision)).maps : [];
  const columns = await study.columns();
  if (split !== undefined && !Object.hasOwn(columns, split)) {
    throw mistake(`--split names no annotation of the cells, which have ${showList(Object.keys(columns))}.`);
  }
  const parts = split === undefined ? undefined : (columns[split] as Labels);
  const groups = isFactor(columns[by]) ? columns[by] : factor(columns[by] as Labels);
  const panels: Figure[] = [];
  for (const valueLabel of new Set(summary.table.feature)) {
    const values = await study.expression(valueLabel, { assay, ...supervision });
    const size = parts ? {} : { width: MAP_SIDE, height: MAP_SIDE };
    panels.push(
      map
        ? plotEmbedding(map.points, { axisLabel: map.title, values, valueLabel, facets: parts, ...size })
        : plotViolin(values, groups, { valueLabel, subgroups: parts }),
    );
  }
  return combineFigures(map && parts ? panels.map((panel) => [panel]) : panels, { letters: false });
}
