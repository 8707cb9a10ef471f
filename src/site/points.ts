// A map as two 16-bit numbers for each cell, with one scale on both axes.
import type { Matrix } from "../core/index.js";

/** Of a cell that the map leaves out. */
const NOWHERE = 0xffff;

/** Whether a cell has a place on a map. That of a subset, or of a slide, has none for the other cells. */
export function isPlaced({ cols, data }: Matrix, cell: number): boolean {
  return Number.isFinite(data[cell * cols] + data[cell * cols + 1]);
}

export function encodePoints(points: Matrix): Uint16Array {
  const { rows, cols, data } = points;
  const [least, most] = [Infinity, -Infinity].map((start) => [start, start]);
  function eachCoordinate(visit: (value: number, axis: number, cell: number) => void): void {
    for (let cell = 0; cell < rows; cell++) {
      if (!isPlaced(points, cell)) continue;
      visit(data[cell * cols], 0, cell);
      visit(data[cell * cols + 1], 1, cell);
    }
  }
  eachCoordinate((value, axis) => {
    least[axis] = Math.min(least[axis], value);
    most[axis] = Math.max(most[axis], value);
  });
  const scale = (NOWHERE - 1) / (Math.max(most[0] - least[0], most[1] - least[1]) || 1);
  const encoded = new Uint16Array(2 * rows).fill(NOWHERE);
  eachCoordinate((value, axis, cell) => (encoded[2 * cell + axis] = Math.round(scale * (value - least[axis]))));
  return encoded;
}

export function decodePoints(bytes: ArrayBuffer): Matrix {
  const data = new Float64Array(new Uint16Array(bytes)).map((value) => (value === NOWHERE ? NaN : value));
  return { rows: data.length / 2, cols: 2, data };
}
