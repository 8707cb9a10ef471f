import type { Matrix, Steps } from "../../core/index.js";
import { type NeighborLists, neighborListsSteps, tsneNeighbors } from "../../explore/index.js";
import { DEFAULTS } from "../options.js";

/**
 * The nearest neighbours among a set of components. What an approximate search finds depends on how many it looks for,
 * so the shared one always looks for as many as the default map needs: asking for a map must not change the clusters.
 */
export class NeighborSearch {
  readonly scores: Matrix;
  private shared: NeighborLists | undefined;

  constructor(scores: Matrix) {
    this.scores = scores;
  }

  *atLeast(caller: string, k: number): Steps<NeighborLists> {
    const usual = Math.min(tsneNeighbors(DEFAULTS.perplexity), this.scores.rows - 1);
    if (k > usual) return yield* neighborListsSteps(caller, this.scores, k);
    this.shared ??= yield* neighborListsSteps(caller, this.scores, usual);
    return this.shared;
  }
}
