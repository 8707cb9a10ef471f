import { is, type Supervision } from "../../core/index.js";
import { graphBytes, umapSteps } from "../../explore/index.js";
import { type OptionsOf, step } from "../step.js";
import { SEED } from "./shared.js";

export interface CellUmapOptions extends OptionsOf<typeof UMAP.options>, Supervision {}

export const UMAP = step({
  title: "UMAP",
  embedding: "X_umap",
  isMap: true,
  options: {
    /** How closely UMAP may pack cells, from 0 to 1. Less gives tighter islands. By default 0.5, as in scanpy. */
    minDist: {
      rule: is.number({ min: 0, max: 1 }).or(0.5),
      takes: "number",
      help: "how closely UMAP may pack cells, from 0 to 1",
    },
    /**
     * How many epochs UMAP takes. More settle the map further, and take longer. By default 500, or 200 above 10,000
     * cells.
     */
    epochs: {
      rule: is.integer({ min: 0, max: 1_000_000 }).optional(),
      takes: "number",
      help: "how many epochs UMAP takes",
      usual: "500, or 200 above 10,000 cells",
    },
    /** Another seed gives another layout. The same one gives the same bits, on any number of threads. By default, 1. */
    seed: SEED,
  },
  needs: () => ["neighbors"],
  phases: { affinities: [0, 0.05], umap: [0.05, 1] },
  memory: (shape) => graphBytes(shape.rows, shape.neighbors),

  *run(context, settings) {
    const { points, k, lists } = context.graph("neighbors");
    const result = yield* umapSteps(points, { ...settings, neighbors: k + 1 }, lists);
    return { result, embeddings: { X_umap: result.embedding } };
  },
});
