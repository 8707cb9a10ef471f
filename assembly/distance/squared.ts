import { addProduct, sumLanesF64 } from "../support/lanes";
import { Pointer } from "../support/pointer";

/** The squared Euclidean distance between two rows, from their differences, so that nothing cancels. */
@inline
export function squaredDistance(a: Pointer<f64>, b: Pointer<f64>, cols: i32): f64 {
  let low = i32x4.splat(0);
  let high = low;
  let col = 0;
  for (; col + 4 <= cols; col += 4) {
    const first = f64x2.sub(a.vector(col), b.vector(col));
    const second = f64x2.sub(a.vector(col + 2), b.vector(col + 2));
    low = addProduct<f64>(low, first, first);
    high = addProduct<f64>(high, second, second);
  }
  let sum = sumLanesF64(f64x2.add(low, high));
  for (; col < cols; col++) {
    const difference = a[col] - b[col];
    sum += difference * difference;
  }
  return sum;
}
