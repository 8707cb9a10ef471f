// A file's maps of its cells.
import type { Matrix } from "eigengene";
import { findMaps } from "eigengene/map";

/** The likeliest first. Components count, since they can be shown without an analysis. */
export function mapsAmong(embeddings: Record<string, Matrix>): [string, Matrix][] {
  return findMaps(embeddings, { components: true }).map((name) => [name, embeddings[name]]);
}

/** The first two columns of some rows. A lone component lies on a line. */
export function planeOf({ cols, data }: Matrix, cells: number[]): Matrix {
  const plane = new Float64Array(2 * cells.length);
  cells.forEach((cell, row) => {
    plane[2 * row] = data[cell * cols];
    plane[2 * row + 1] = cols > 1 ? data[cell * cols + 1] : 0;
  });
  return { rows: cells.length, cols: 2, data: plane };
}
