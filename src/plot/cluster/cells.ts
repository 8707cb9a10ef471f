// A grid of coloured cells: rectangles where they are few, and one picture where they are many.
import { image, type Markish, rect } from "@observablehq/plot";
import { toNumber } from "../colors.js";
import { pngDataUrl } from "../points/png.js";

/** In a figure's own pixels. */
export interface PixelBox {
  left: number;
  top: number;
  width: number;
  height: number;
}

export interface CellGrid {
  rows: number;
  cols: number;
  /** As `#rrggbb`. */
  colorAt: (row: number, col: number) => string;
}

const MOST_RECTANGLES = 2500;

export function cellMarks(grid: CellGrid, box: PixelBox, className: string): Markish {
  const { rows, cols, colorAt } = grid;
  const { left, top, width, height } = box;
  if (rows * cols > MOST_RECTANGLES) {
    const place = { x: left + width / 2, y: top + height / 2, width, height, preserveAspectRatio: "none" };
    return image([0], { ...place, src: paintCells(grid, box), imageRendering: "pixelated", className });
  }
  const cells = Array.from({ length: rows * cols }, (_, at) => ({ row: Math.floor(at / cols), col: at % cols }));
  const xOf = (col: number): number => toHundredths(left + (width * col) / cols);
  const yOf = (row: number): number => toHundredths(top + (height * row) / rows);
  return rect(cells, {
    x1: ({ col }) => xOf(col),
    x2: ({ col }) => xOf(col + 1),
    y1: ({ row }) => yOf(row),
    y2: ({ row }) => yOf(row + 1),
    fill: { value: ({ row, col }) => colorAt(row, col), scale: null },
    shapeRendering: "crispEdges",
    className,
  });
}

function toHundredths(pixels: number): number {
  return Math.round(100 * pixels) / 100;
}

/** A wide cell gets several pixels, for the viewers that blur a picture as they enlarge it. */
function paintCells({ rows, cols, colorAt }: CellGrid, box: PixelBox): string {
  const [across, down] = [Math.ceil(box.width / cols), Math.ceil(box.height / rows)];
  const [width, height] = [across * cols, down * rows];
  const pixels = new Uint8ClampedArray(4 * width * height);
  const view = new DataView(pixels.buffer);
  for (let row = 0; row < rows; row++) {
    const start = 4 * width * down * row;
    for (let col = 0; col < cols; col++) {
      const rgba = (toNumber(colorAt(row, col)) << 8) | 255;
      for (let copy = 0; copy < across; copy++) view.setUint32(start + 4 * (across * col + copy), rgba);
    }
    for (let copy = 1; copy < down; copy++) pixels.copyWithin(start + 4 * width * copy, start, start + 4 * width);
  }
  return pngDataUrl({ width, height, pixels });
}

/** Rows or columns in runs that are drawn as one: a run for each, unless that is more than two to a pixel. */
export function binsOf(order: Int32Array, pixels: number): Int32Array[] {
  const count = Math.min(order.length, Math.ceil(2 * pixels));
  const startOf = (bin: number): number => Math.floor((bin * order.length) / count);
  return Array.from({ length: count }, (_, bin) => order.subarray(startOf(bin), startOf(bin + 1)));
}
