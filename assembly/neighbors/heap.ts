import { Heap, isFarther } from "../support/heap";

/** The nearest points found so far. Ties go to the lower index. */
@unmanaged
export class Nearest extends Heap {
  /** Fills the heap with places that any point will take. */
  reset(): void {
    for (let slot = 0; slot < this.size; slot++) {
      this.distances[slot] = Infinity;
      this.indices[slot] = i32.MAX_VALUE;
    }
  }

  /** Takes the point in if it is nearer than the farthest. */
  @inline
  offer(distance: f64, index: i32): void {
    if (isFarther(this.distances[0], this.indices[0], distance, index)) this.replaceTop(distance, index, this.size);
  }

  /** Leaves the indices in order, nearest first. */
  sort(): void {
    for (let last = this.size - 1; last > 0; last--) {
      const farthest = this.indices[0];
      this.replaceTop(this.distances[last], this.indices[last], last);
      this.indices[last] = farthest;
    }
  }
}
