import { Pointer } from "./pointer";

/** How many `T` a vector holds. */
@inline
export function lanes<T>(): i32 {
  return 16 >> (<i32>alignof<T>());
}

/** `sum + a * b` in each lane, rounded twice, so that every processor gives the same bits. */
@inline
export function addProduct<T>(sum: v128, a: v128, b: v128): v128 {
  return v128.add<T>(sum, v128.mul<T>(a, b));
}


@inline
export function sumLanesF64(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1);
}


@inline
export function sumLanesF32(vector: v128): f32 {
  const pairs = f32x4.add(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1);
}


@inline
export function sumLanesI32(vector: v128): i32 {
  const pairs = i32x4.add(vector, v128.shuffle<i32>(vector, vector, 2, 3, 0, 1));
  return i32x4.extract_lane(pairs, 0) + i32x4.extract_lane(pairs, 1);
}


@inline
export function largestLaneF32(vector: v128): f32 {
  const pairs = f32x4.pmax(vector, v128.shuffle<f32>(vector, vector, 2, 3, 0, 1));
  return max(f32x4.extract_lane(pairs, 0), f32x4.extract_lane(pairs, 1));
}

/** The vector of the sums of the lanes of `a`, `b`, `c` and `d`. */
@inline
export function sumEachI32(a: v128, b: v128, c: v128, d: v128): v128 {
  const ab = i32x4.add(v128.shuffle<i32>(a, b, 0, 4, 1, 5), v128.shuffle<i32>(a, b, 2, 6, 3, 7));
  const cd = i32x4.add(v128.shuffle<i32>(c, d, 0, 4, 1, 5), v128.shuffle<i32>(c, d, 2, 6, 3, 7));
  return i32x4.add(v128.shuffle<i64>(ab, cd, 0, 2), v128.shuffle<i64>(ab, cd, 1, 3));
}

/** Writes four rows of four 32-bit numbers as columns. `step` is the distance between two vectors of the target. */
@inline
export function storeTransposed<T>(a: v128, b: v128, c: v128, d: v128, target: Pointer<T>, step: i32): void {
  const abLow = v128.shuffle<f32>(a, b, 0, 4, 1, 5);
  const abHigh = v128.shuffle<f32>(a, b, 2, 6, 3, 7);
  const cdLow = v128.shuffle<f32>(c, d, 0, 4, 1, 5);
  const cdHigh = v128.shuffle<f32>(c, d, 2, 6, 3, 7);
  target.setVector(0, v128.shuffle<f64>(abLow, cdLow, 0, 2));
  target.setVector(step, v128.shuffle<f64>(abLow, cdLow, 1, 3));
  target.setVector(2 * step, v128.shuffle<f64>(abHigh, cdHigh, 0, 2));
  target.setVector(3 * step, v128.shuffle<f64>(abHigh, cdHigh, 1, 3));
}
