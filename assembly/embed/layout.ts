import { Pointer } from "../support/pointer";

// A layout holds 2 floats for each point in two dimensions, and 4 in three. Hot loops take that point as a type, so that
// each number of dimensions gets code of its own. Two inlined calls with a constant would not: the optimiser merges them.
export type PointInPlane = u64;
export type PointInSpace = v128;


@inline
export function dimsOf<Point>(): i32 {
  return sizeof<Point>() == sizeof<PointInPlane>() ? 2 : 3;
}

/** A point's coordinates, with zeros in the other lanes. */
@inline
export function loadPoint(layout: Pointer<f32>, point: i32, dims: i32): v128 {
  return dims == 2 ? v128.load64_zero(layout.from(point * 2).address) : layout.vector(point * 4);
}


@inline
export function storePoint(layout: Pointer<f32>, point: i32, dims: i32, value: v128): void {
  if (dims == 2) v128.store64_lane(layout.from(point * 2).address, value, 0);
  else layout.setVector(point * 4, value);
}

/** The vector of the sums of the lanes of `a`, `b` and `c`, and a zero. */
@inline
export function sumEach(a: v128, b: v128, c: v128): v128 {
  const zero = f32x4.splat(0.0);
  const ab = f32x4.add(v128.shuffle<f32>(a, b, 0, 4, 1, 5), v128.shuffle<f32>(a, b, 2, 6, 3, 7));
  const c0 = f32x4.add(v128.shuffle<f32>(c, zero, 0, 4, 1, 5), v128.shuffle<f32>(c, zero, 2, 6, 3, 7));
  return f32x4.add(v128.shuffle<f64>(ab, c0, 0, 2), v128.shuffle<f64>(ab, c0, 1, 3));
}

/** The longest side of the box between two corners. */
@inline
export function longestSide(low: v128, high: v128): f32 {
  const sides = f32x4.sub(high, low);
  return max(max(f32x4.extract_lane(sides, 0), f32x4.extract_lane(sides, 1)), f32x4.extract_lane(sides, 2));
}

const ONES = memory.data<f32>([1.0, 1.0, 1.0, 1.0], 16);

/** Loaded from memory, a constant stays in a register; written as a literal, V8 rebuilds it in each pass of a loop. */
@inline
export function ones(): v128 {
  return v128.load(ONES);
}
