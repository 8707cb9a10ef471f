import type {
  ChooseKResult,
  CmdscaleResult,
  DianaResult,
  Distances,
  HclustResult,
  KmeansResult,
  LeaderClusterResult,
  PamResult,
  SilhouetteResult,
  SomResult,
  Tree,
} from "../../../explore/index.js";
import type { Printer, TableColumn, Text } from "../printer.js";

export function formatDistances({ size, values, labels }: Distances, print: Printer): Text[] {
  const lower = { rows: size, cols: size - 1, rowNames: labels, colNames: labels };
  const entry = (row: number, col: number): number | undefined =>
    row > col ? values[(col * (2 * size - col - 3)) / 2 + row - 1] : undefined;
  return [`Distances among ${print.count(size, "row")}`, size > 1 && print.grid(lower, entry)];
}

/** From the root down, since the last merges are those that say most. */
function formatMerges({ merge, height, labels }: Tree, print: Printer): string {
  const size = merge.length + 1;
  const name = (node: number): string => (node >= size ? `node ${node}` : (labels?.[node] ?? `row ${node}`));
  const downwards = merge.toReversed();
  return print.table([
    ["Node", downwards.map((_, depth) => 2 * size - 2 - depth)],
    ["Height", height.toReversed()],
    ["Joins", downwards.map(([left]) => name(left))],
    ["With", downwards.map(([, right]) => name(right))],
  ]);
}

export function formatHclust(tree: HclustResult, print: Printer): Text[] {
  return [
    `Hierarchical clustering of ${print.count(tree.order.length, "row")}, ${tree.method} linkage`,
    formatMerges(tree, print),
  ];
}

export function formatDiana(tree: DianaResult, print: Printer): Text[] {
  const title = `Divisive clustering of ${print.count(tree.order.length, "row")}`;
  return [`${title}, ${print.equations({ coefficient: tree.coefficient })}`, formatMerges(tree, print)];
}

function formatPartition(
  method: string,
  { cluster, size }: Pick<PamResult, "cluster" | "size">,
  print: Printer,
  ...columns: TableColumn[]
): Text[] {
  return [
    `${method}: ${print.count(cluster.length, "row")} in ${print.count(size.length, "cluster")}`,
    print.sizes("Cluster", size, ...columns),
  ];
}

export function formatKmeans(fit: KmeansResult, print: Printer): Text[] {
  return [
    ...formatPartition("K-means", fit, print, ["Sum of squares", fit.withinss]),
    print.titled("Centres", fit.centers),
    fit.totss > 0 && `Between clusters: ${print.percent(fit.betweenss / fit.totss)} of the total sum of squares`,
  ];
}

export function formatPam(fit: PamResult, print: Printer): Text[] {
  return [
    ...formatPartition("Partitioning around medoids", fit, print, ["Medoid", fit.medoids]),
    `Mean distance to the medoid: ${print.number(fit.objective)}`,
  ];
}

export function formatLeaderCluster(fit: LeaderClusterResult, print: Printer): Text[] {
  return [...formatPartition("Leader clustering", fit, print), print.titled("Centres", fit.centers)];
}

export function formatSom({ cluster, grid, size, quantizationError }: SomResult, print: Printer): Text[] {
  const [rows, cols] = grid;
  return [
    `Self-organising map: ${print.count(cluster.length, "row")} on a ${rows} × ${cols} grid`,
    print.lines(
      "Rows in each unit",
      print.grid({ rows, cols }, (row, col) => size[row * cols + col]),
    ),
    `Mean distance to the code: ${print.number(quantizationError)}`,
  ];
}

export function formatSilhouette({ widths, mean }: SilhouetteResult, print: Printer): Text[] {
  return [
    `Silhouette widths of ${print.count(widths.length, "row")}, ${print.equations({ mean })}`,
    print.vector(widths),
  ];
}

export function formatChooseK({ k, wss, silhouette, best }: ChooseKResult, print: Printer): Text[] {
  return [
    `The mean silhouette is largest for k = ${best}`,
    print.table([
      ["k", k],
      ["Sum of squares", wss],
      ["Mean silhouette", silhouette],
    ]),
  ];
}

export function formatCmdscale({ points, eig }: CmdscaleResult, print: Printer): Text[] {
  return [
    `Classical scaling of ${print.count(points.rows, "row")} in ${print.count(points.cols, "dimension")}`,
    print.matrix(points),
    print.lines("Eigenvalues", print.vector(eig)),
  ];
}
