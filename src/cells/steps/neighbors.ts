import { is, type Matrix, type Shape, type Steps, type Supervision } from "../../core/index.js";
import {
  type KnnResult,
  knnSteps,
  type NeighborLists,
  neighborListsSteps,
  searchBytes,
  tsneNeighbors,
} from "../../explore/index.js";
import { fitToData, type OptionsOf, step } from "../step.js";
import { BASIS, onlyCells, othersAmong } from "./shared.js";

export const USUAL_NEIGHBORS = 15;

export const USUAL_PERPLEXITY = 30;

/**
 * As many as t-SNE needs by default. What an approximate search finds depends on how many it looks for, so the shared one
 * always looks for this many: asking for a map must not change the clusters.
 */
function sharedNeighbors(rows: number): number {
  return othersAmong(rows, tsneNeighbors(rows, USUAL_PERPLEXITY));
}

/** The shared search of each embedding, for as long as that stands. */
const searches = new WeakMap<Matrix, NeighborLists>();

export function* searchFor(caller: string, points: Matrix, atLeast: number): Steps<NeighborLists> {
  const shared = sharedNeighbors(points.rows);
  if (atLeast > shared) return yield* neighborListsSteps(caller, points, atLeast);
  const lists = searches.get(points) ?? (yield* neighborListsSteps(caller, points, shared));
  searches.set(points, lists);
  return lists;
}

export function bytesToSearch(points: Shape, atLeast: number): number {
  return searchBytes(points, othersAmong(points.rows, Math.max(atLeast, sharedNeighbors(points.rows))));
}

export interface NeighborsOptions extends OptionsOf<typeof NEIGHBORS.options>, Supervision {}

export const NEIGHBORS = step({
  title: "Finding neighbours",
  isOnDemand: true,
  options: {
    /**
     * The size of each cell's neighbourhood, the cell itself included, as in scanpy. More give smoother clusters and
     * maps, in which a rare type may be lost. By default, 15.
     */
    neighbors: {
      rule: is.integer({ min: 2 }).optional(),
      takes: "number",
      help: "the size of each cell's neighbourhood, itself included",
      usual: USUAL_NEIGHBORS,
    },
    /**
     * The embedding to search, such as one of the source's. `"X_pca"` and `"X_pca_harmony"` are always computed afresh.
     * By default the components, corrected if samples are integrated.
     */
    basis: BASIS,
  },
  needs: ({ basis }, _, { usualBasis }) => [{ embedding: basis ?? usualBasis }],
  phases: { index: [0, 0.08], neighbors: [0.08, 0.99], distances: [0.99, 1] },
  memory: (shape) => bytesToSearch(shape, shape.neighbors),

  *run(context, { neighbors: given, ...settings }) {
    const { caller } = context;
    const basis = context.basis(settings.basis);
    const points = context.embedding(basis);
    const limits = { given, usual: USUAL_NEIGHBORS, most: points.rows };
    const fitted = fitToData(caller, "neighbors", limits, onlyCells(points.rows));
    const k = fitted.used.neighbors - 1;
    const lists = yield* searchFor(caller, points, k);
    // No later step needs the distances, and a whole analysis does not give the neighbours.
    const result = context.isStepwise ? yield* knnSteps(points, k, lists) : ({ k } as KnnResult);
    return { ...fitted, result, graphs: { neighbors: { basis, points, k, lists } } };
  },
  largestFor: (cells) => ({ neighbors: cells }),
  fields: () => ({}),
});
