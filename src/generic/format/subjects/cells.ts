import type {
  CellAnalysis,
  CellClusters,
  CellMarkers,
  CellPca,
  CellTable,
  FilterResult,
} from "../../../cells/index.js";
import type { Printer, Text } from "../printer.js";
import { byEvidence, type RankedTests } from "./expression.js";

const MARKERS_PER_LINE = 6;

export function formatCellAnalysis(analysis: CellAnalysis, print: Printer): Text[] {
  const { pca, clusters, markers, tsne, umap } = analysis;
  const maps = [tsne && "t-SNE", umap && "UMAP"].filter(Boolean).join(" and ");
  return [
    print.lines(
      "Single-cell analysis",
      ...analysis.notes,
      keptLine(analysis, print),
      componentsLine(pca, print),
      clustersLine(clusters, print),
      maps && `Mapped by ${maps}`,
    ),
    markers ? markersOverview(markers, print) : clusterSizes(clusters, print),
  ];
}

export function formatCellFilter(result: FilterResult, print: Printer): Text[] {
  const { totalCounts, genesDetected, percentMito } = result.qc;
  return [
    keptLine(result, print),
    print.table([
      ["cell", result.cellNames],
      ["counts", totalCounts],
      ["genes", genesDetected],
      ["% mito", percentMito],
    ]),
  ];
}

export function formatCellPca(pca: CellPca, print: Printer): Text[] {
  return [
    componentsLine(pca, print),
    print.table([
      ["", pca.scores.colNames ?? []],
      ["variance", pca.variance],
      ["share", pca.varianceExplained],
    ]),
  ];
}

export function formatCellClusters(clusters: CellClusters, print: Printer): Text[] {
  return [clustersLine(clusters, print), clusterSizes(clusters, print)];
}

/** The rows that there is room for are shared out among the groups. */
export function formatCellMarkers({ groups, table, omitted, compared }: CellMarkers, print: Printer): Text[] {
  const listed = table.gene.length / groups.length;
  const shown = Math.max(Math.floor(print.style.maxRows / groups.length), 1);
  const top = (column: ArrayLike<unknown>): unknown[] => Array.from(column).filter((_, row) => row % listed < shown);
  const columns = [
    ["group", top(table.group)],
    ["gene", top(table.gene)],
    ["AUC", top(table.auc)],
    ["score", top(table.score)],
    ["log2 fold", top(table.log2FoldChange)],
    ["share", top(table.share)],
    ["in rest", top(table.shareRest)],
    ["adjusted p", top(table.pAdj), "p"],
  ] as const;
  return [
    print.lines(
      `Markers of ${print.count(groups.length, "group")}, each against the rest, by ${compared === "samples" ? "their samples" : "Wilcoxon's rank-sum test"}`,
      omitted > 0 && `${print.count(omitted, "cell")} omitted for want of a label`,
    ),
    print.table(columns, table.gene.length),
  ];
}

/** A table of tests begins with its smallest p-values. */
export function formatCellTable(
  { comparison, notes, table }: CellTable & { comparison?: string },
  print: Printer,
): Text[] {
  const [colNames, columns] = [Object.keys(table), Object.values(table)];
  const order = comparison ? byEvidence(table as RankedTests) : Array.from(columns[0], (_, row) => row);
  const shape = { rows: order.length, cols: columns.length, colNames };
  return [
    print.lines(comparison && print.value(comparison), ...notes),
    print.grid(shape, (row, col) => columns[col][order[row]] ?? undefined),
  ];
}

function keptLine({ cellNames, geneNames, unfiltered }: Omit<FilterResult, "kind">, print: Printer): string {
  const cells = `${print.count(cellNames.length, "cell")} of ${unfiltered.cells.toLocaleString("en-US")}`;
  return `Kept ${cells}, and ${print.count(geneNames.length, "gene")} of ${unfiltered.genes.toLocaleString("en-US")}`;
}

function componentsLine({ rotation, varianceExplained }: CellPca, print: Printer): string {
  const share = print.percent(varianceExplained.reduce((sum, part) => sum + part, 0));
  const genes = print.count(rotation.rows, "variable gene");
  return `${print.count(rotation.cols, "principal component")}, with ${share} of the variance in ${genes}`;
}

function clustersLine({ size, modularity }: CellClusters, print: Printer): string {
  const method = modularity === undefined ? "k-means" : `Leiden, modularity ${print.number(modularity)}`;
  return `${print.count(size.length, "cluster")} by ${method}`;
}

function clusterSizes({ size }: CellClusters, print: Printer): string {
  return print.table([
    ["cluster", [...size.keys()]],
    ["cells", size],
  ]);
}

function markersOverview({ groups, size, table }: CellMarkers, print: Printer): string {
  const listed = table.gene.length / groups.length;
  const leaders = groups.map((_, group) => {
    const start = group * listed;
    const genes = table.gene.slice(start, start + Math.min(listed, MARKERS_PER_LINE));
    return genes.filter((_, place) => table.score[start + place] > 0).join(", ");
  });
  return print.table([
    ["group", groups],
    ["cells", size],
    ["top markers", leaders],
  ]);
}
