// How the samples compare in quality.
import type { CellReview, FilterResult } from "eigengene/cells";
import { plotViolin } from "eigengene/plot";
import { dataTable } from "../../ui/data-table.js";
import { box, type Child, fill } from "../../ui/element.js";
import { diagnosticMessages } from "../../ui/messages.js";

/** With more samples, the violins are too thin to read. */
const MOST_VIOLINS = 40;

/** Before any filter: what stands out, each sample's medians, and their spread. */
export function sampleQualityParts({ qc, sample, mitoGenes }: FilterResult, review: CellReview): Child[] {
  const metrics = {
    "Genes detected": qc.genesDetected,
    "Total counts": qc.totalCounts,
    ...(mitoGenes.length > 0 && { "Mitochondrial %": qc.percentMito }),
  };
  const violins = box("histograms");
  function draw(): void {
    const figures = Object.entries(metrics).map(([valueLabel, values]) =>
      plotViolin(values, sample, { valueLabel, width: 400, horizontal: true }),
    );
    fill(violins, ...figures.map((figure) => box("figure", figure)));
  }
  if (review.table.sample.length <= MOST_VIOLINS) setTimeout(draw);
  const odd = review.diagnostics.filter(({ code }) => code === "sample-stands-out");
  return [...diagnosticMessages(odd), samplesDataTable(review, { Barcodes: review.table.kept }), violins];
}

/** `counts` are the columns that follow the samples' names. */
export function samplesDataTable({ table }: CellReview, counts: Record<string, number[]>): HTMLElement {
  const hasMito = table.medianPercentMito.some(Number.isFinite);
  const columns = {
    Sample: table.sample,
    ...counts,
    "Median counts": table.medianCounts.map(Math.round),
    "Median genes": table.medianGenes.map(Math.round),
    ...(hasMito && { "Median mito %": table.medianPercentMito }),
  };
  const render = { "Median mito %": (row: number) => table.medianPercentMito[row].toFixed(1) };
  return dataTable(columns, { label: "Samples", pageSize: 16, render });
}
