// What is raced, and what the worker tells of it.

export const CONTESTS = {
  matmul: { title: "Matrix product", detail: "600 × 600, the kernel under PCA and least squares" },
  dist: { title: "Distances", detail: "Every pair of 2,000 rows of 100 numbers, as for a heat map's tree" },
  kmeans: { title: "k-means", detail: "10 steps for 20 clusters of 20,000 rows of 50 numbers" },
};

export type ContestName = keyof typeof CONTESTS;

export interface Timing {
  contest: ContestName;
  /** How many threads the library had. Plain JavaScript has none of them. */
  threads?: number;
  seconds: number;
}

export type RaceMessage =
  | { timing: Timing; done: number; total: number }
  | { problem: string }
  /** Before it starts threads the worker waits for any answer, so that the page always knows when it is doing so. */
  | { isStartingThreads: boolean };
