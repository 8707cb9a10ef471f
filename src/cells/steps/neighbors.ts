import type { Matrix, Steps } from "../../core/index.js";
import { type NeighborLists, neighborListsSteps } from "../../explore/index.js";

/** The nearest neighbours among a set of components. One search serves every step that needs no more than it found. */
export class NeighborSearch {
  readonly scores: Matrix;
  private found: NeighborLists | undefined;

  constructor(scores: Matrix) {
    this.scores = scores;
  }

  *atLeast(caller: string, k: number): Steps<NeighborLists> {
    if (!this.found || this.found.k < k) this.found = yield* neighborListsSteps(caller, this.scores, k);
    return this.found;
  }
}
