import type { Matrix } from "./shape.js";

/** How far a long computation has come. */
export interface Progress {
  /** What is being done, such as "neighbors" or "tsne". */
  step: string;
  /** How much of this step is done, out of `total`. */
  done: number;
  total: number;
  /** While t-SNE or UMAP moves its points, some reports carry a copy of the map so far, a row for each row of the data. */
  embedding?: Matrix;
}

export type ProgressListener = (progress: Progress) => void;
