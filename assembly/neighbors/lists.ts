// Points in lists of near ones, each point rounded as its residual from its list's centre.
import { squaredDistance } from "../distance/squared";
import { addProduct, storeTransposed, sumEachI32 } from "../support/lanes";
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { DenseView } from "../support/views";
import { Rounded } from "./panels";

/** The slots hold list after list, each with its rows rising. `packed` has slot after slot, and three to spare. */
@unmanaged
export class Lists extends Rounded {
  centers: DenseView<f64>;
  /** Each list's first slot, and the end of the last. None is empty. */
  starts: Pointer<i32>;
  /** The mean squared length of each list's residuals. */
  spreads: Pointer<f32>;


  @inline
  at(slot: i32): Pointer<i32> {
    return this.packed.from(slot * this.depth);
  }

  /** Copies four slots, which `order` counts from `first`, into the layout of a panel that is `stride` wide. */
  @inline
  interleave(first: i32, order: Pointer<i32>, target: Pointer<i32>, stride: i32): void {
    const a = this.at(first + order[0]);
    const b = this.at(first + order[1]);
    const c = this.at(first + order[2]);
    const d = this.at(first + order[3]);
    for (let word = 0, depth = this.depth; word < depth; word += 4) {
      storeTransposed<i32>(
        a.vector(word),
        b.vector(word),
        c.vector(word),
        d.vector(word),
        target.from(word * stride),
        stride,
      );
    }
  }

  /**
   * For the residual `r` of `count` slots from `first` on, writes `r²` to `norms` and `r² + factor · r · shift` to `sums`, in
   * whole vectors. `shift` is a rounded row that ends in zeros.
   */
  project(first: i32, count: i32, shift: Pointer<i32>, factor: f32, norms: Pointer<f32>, sums: Pointer<f32>): void {
    const depth = this.depth;
    const pairs = this.pairs;
    for (let at = 0; at < count; at += 4) {
      const a = this.at(first + at);
      const b = a.from(depth);
      const c = b.from(depth);
      const d = c.from(depth);
      let ofA = i32x4.splat(0);
      let ofB = ofA;
      let ofC = ofA;
      let ofD = ofA;
      for (let word = 0; word < pairs; word += 4) {
        const entries = shift.vector(word);
        ofA = i32x4.add(ofA, i32x4.dot_i16x8_s(entries, a.vector(word)));
        ofB = i32x4.add(ofB, i32x4.dot_i16x8_s(entries, b.vector(word)));
        ofC = i32x4.add(ofC, i32x4.dot_i16x8_s(entries, c.vector(word)));
        ofD = i32x4.add(ofD, i32x4.dot_i16x8_s(entries, d.vector(word)));
      }
      const upper = v128.load64_lane(b.from(pairs).address, v128.load64_zero(a.from(pairs).address), 1);
      const lower = v128.load64_lane(d.from(pairs).address, v128.load64_zero(c.from(pairs).address), 1);
      const units = f32x4.mul(v128.shuffle<f32>(upper, lower, 0, 2, 4, 6), f32x4.splat(factor));
      const squares = v128.shuffle<f32>(upper, lower, 1, 3, 5, 7);
      norms.setVector(at, squares);
      sums.setVector(at, addProduct<f32>(squares, units, f32x4.convert_i32x4_s(sumEachI32(ofA, ofB, ofC, ofD))));
    }
  }
}

/** Moves each centre to its list's mean, and rounds the residuals. Items are lists. */
export function roundLists(lists: Lists, task: Task): void {
  const cols = lists.points.cols;
  for (let list = task.start; list < task.end; list++) {
    const start = lists.starts[list];
    const end = lists.starts[list + 1];
    const center = lists.centers.row(list);
    center.clear(cols);
    // Unlike a sum, a running mean of duplicates is exact.
    for (let slot = start; slot < end; slot++) {
      const point = lists.points.row(lists.members[slot]);
      const share = 1.0 / <f64>(slot - start + 1);
      for (let col = 0; col < cols; col++) center[col] += share * (point[col] - center[col]);
    }
    let sum = 0.0;
    for (let slot = start; slot < end; slot++) {
      const point = lists.points.row(lists.members[slot]);
      const norm = squaredDistance(point, center, cols);
      lists.round(point, center, norm, lists.at(slot), 1);
      sum += norm;
    }
    lists.spreads[list] = <f32>(sum / <f64>(end - start));
  }
}
