// Which of a file's matrices are maps of its cells. It may also hold antibodies' counts, scores or probabilities there.
import type { Matrix } from "eigengene";

/** Words in the name of an embedding, the one that is likeliest to be meant for the eye first. */
const MAP_WORDS = [
  /umap/i,
  /t[-_.]?sne/i,
  /spatial|coord|draw_graph|phate|pacmap|trimap|densmap|(^|[^a-z])(mde|fle|fa2?)($|[^a-z])/i,
  /pca|harmony|diffmap|(^|[^a-z])(lsi|scvi|scanvi)($|[^a-z])/i,
];

/** The likeliest first. */
export function mapsAmong(embeddings: Record<string, Matrix>): [string, Matrix][] {
  const all = Object.entries(embeddings).filter(([, { cols }]) => cols >= 2);
  const named = MAP_WORDS.flatMap((word) => all.filter(([name]) => word.test(name)));
  const maps = [...new Set([...named, ...all.filter(([, matrix]) => isPlane(matrix))])];
  // The library gives this ending to a map that a newer one has taken the name of.
  const isSuperseded = ([name]: [string, Matrix]): number => Number(name.endsWith("_source"));
  return maps.sort((a, b) => isSuperseded(a) - isSuperseded(b));
}

/** Two columns that are not counts. */
function isPlane({ cols, data }: Matrix): boolean {
  return cols === 2 && data.some((value) => value < 0 || value % 1 > 0);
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
