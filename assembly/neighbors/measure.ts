import { squaredDistance } from "../distance/squared";
import { Pointer } from "../support/pointer";
import { DenseView } from "../support/views";

/** The numbers in a line of the cache. */
const LINE = 8;

/** Beyond so many lines of a row, the processor fetches ahead by itself. */
const LINES_FETCHED = 16;

/** Writes the squared distances from a point to `count` rows. */
export function measureRows(
  points: DenseView<f64>,
  point: Pointer<f64>,
  rows: Pointer<i32>,
  count: i32,
  squares: Pointer<f64>,
): void {
  const cols = points.cols;
  const fetched = min(cols, LINE * LINES_FETCHED);
  // WebAssembly has no prefetch. But in a loop that does little else than read, many lines come from main memory at once.
  for (let at = 0; at < count; at++) {
    const row = points.row(rows[at]).cast<i64>();
    let bits = row[fetched - 1];
    for (let col = 0; col < fetched; col += LINE) bits |= row[col];
    squares.cast<i64>()[at] = bits;
  }
  for (let at = 0; at < count; at++) squares[at] = squaredDistance(point, points.row(rows[at]), cols);
}
