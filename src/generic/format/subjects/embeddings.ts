import type { KnnResult, TsneResult, UmapResult } from "../../../explore/index.js";
import type { Printer, Text } from "../printer.js";

export function formatKnn({ k, indices, distances }: KnnResult, print: Printer): Text[] {
  const shape = { rows: indices.length / k, cols: k };
  return [
    `Nearest neighbours: ${k} for each of ${print.count(shape.rows, "row")}`,
    print.lines(
      "Indices:",
      print.grid(shape, (row, rank) => indices[row * k + rank]),
    ),
    print.lines("Distances:", print.matrix({ ...shape, data: distances })),
  ];
}

export function formatTsne({ embedding, klDivergence }: TsneResult, print: Printer): Text[] {
  const divergence = `Kullback-Leibler divergence ${print.number(klDivergence)}`;
  return [`t-SNE map of ${print.count(embedding.rows, "row")}, ${divergence}`, print.matrix(embedding)];
}

export function formatUmap({ embedding }: UmapResult, print: Printer): Text[] {
  return [`UMAP of ${print.count(embedding.rows, "row")}`, print.matrix(embedding)];
}
