import { Pointer } from "../support/pointer";

/** The nearest points found so far, as a binary heap with the farthest on top. Ties go to the lower index. */
@unmanaged
export class Nearest {
  distances: Pointer<f64>;
  indices: Pointer<i32>;
  size: i32;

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

  private replaceTop(distance: f64, index: i32, size: i32): void {
    const distances = this.distances;
    const indices = this.indices;
    let slot = 0;
    for (let child = 1; child < size; child = slot * 2 + 1) {
      const sibling = min(child + 1, size - 1);
      child += <i32>isFarther(distances[sibling], indices[sibling], distances[child], indices[child]);
      if (!isFarther(distances[child], indices[child], distance, index)) break;
      distances[slot] = distances[child];
      indices[slot] = indices[child];
      slot = child;
    }
    distances[slot] = distance;
    indices[slot] = index;
  }
}

/** Without branches, since the outcome is a coin toss. */
@inline
function isFarther(distance: f64, index: i32, otherDistance: f64, otherIndex: i32): bool {
  return <bool>((<i32>(distance > otherDistance)) | ((<i32>(distance == otherDistance)) & (<i32>(index > otherIndex))));
}
