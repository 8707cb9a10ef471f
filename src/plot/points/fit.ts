import type { Matrix } from "../../core/index.js";
import type { PixelPoints } from "./raster.js";

/** Keeps the points whole, and clear of the axes' names. */
const PADDING = 24;

/** Centres the points in a figure, as large as they fit, with the second coordinate growing upwards. */
export function fitInto(coordinates: Matrix, width: number, height: number): PixelPoints {
  const { rows, cols, data } = coordinates;
  const [across, up] = [spanOf(coordinates, 0), spanOf(coordinates, 1)];
  const unitsPerPixel = Math.max(across.half / (width / 2 - PADDING), up.half / (height / 2 - PADDING)) || 1;
  const points = { x: new Float32Array(rows), y: new Float32Array(rows) };
  for (let row = 0; row < rows; row++) {
    points.x[row] = width / 2 + (data[row * cols] - across.center) / unitsPerPixel;
    points.y[row] = height / 2 - (data[row * cols + 1] - up.center) / unitsPerPixel;
  }
  return points;
}

function spanOf({ cols, data }: Matrix, col: number): { center: number; half: number } {
  let [low, high] = [Infinity, -Infinity];
  for (let at = col; at < data.length; at += cols) {
    low = Math.min(low, data[at]);
    high = Math.max(high, data[at]);
  }
  const center = low / 2 + high / 2;
  return { center, half: Math.max(high - center, center - low) };
}
