/** In a triangle of distances among `size` rows, that from `row` to a later row `other` is at this plus `other`. */
@inline
export function rowOffset(size: i32, row: i32): i32 {
  return <i32>((<i64>row * (2 * size - row - 3)) >> 1) - 1;
}
