import { Pointer } from "../support/pointer";

/** Entries of a matrix, in any order, with indices from 0: the host's `Entries`. */
@unmanaged
export class Entries {
  count: i32;
  rows: Pointer<i32>;
  cols: Pointer<i32>;
  values: Pointer<f64>;
}
