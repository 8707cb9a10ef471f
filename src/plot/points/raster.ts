// Paints points as pixels, so that a figure's size does not grow with their number.
import type { Size } from "../size.js";
import type { Bitmap } from "./png.js";

/** Points in a figure's own pixels, from its top left corner. */
export interface PixelPoints {
  x: Float32Array;
  y: Float32Array;
}

/**
 * A prime above any number of points, so that stepping by it visits each once. In a file's own order its last sample
 * would cover the others.
 */
const SCATTERING_STEP = 2_654_435_761;

const CLEAR_WHITE = 0x00ffffff;

/** Points get smaller as they get more, so that the structure inside a cluster shows. */
export function radiusFor(points: number, width: number, height: number): number {
  return Math.min(4, Math.max(0.35, 0.19 * Math.sqrt((width * height) / points)));
}

export function scatteredOrder(count: number): Int32Array {
  const order = new Int32Array(count);
  for (let at = 1; at < count; at++) order[at] = (order[at - 1] + SCATTERING_STEP) % count;
  return order;
}

/** Paints a disc for each point of `order`. `colorOf` gives its colour as 0xrrggbb. */
export function paintPoints(
  { x, y }: PixelPoints,
  order: Int32Array,
  colorOf: (point: number) => number,
  { resolution, radius, ...size }: Size & { radius: number; resolution: number },
): Bitmap {
  const [width, height] = [Math.round(resolution * size.width), Math.round(resolution * size.height)];
  // A PDF's viewer scales colour and opacity apart, so clear pixels that were black would give each point a dark rim.
  const pixels = new Uint8ClampedArray(new Uint32Array(width * height).fill(CLEAR_WHITE).buffer);
  const bitmap = { width, height, pixels };
  for (const point of order) {
    paintDisc(bitmap, resolution * x[point], resolution * y[point], resolution * radius, colorOf(point));
  }
  return bitmap;
}

/** Levels of opacity along a disc's edge. A few look smooth, and compress far better than 256. */
const EDGE_LEVELS = 5;

/** The disc must lie inside the bitmap. Colours are never mixed, since a mixture would look like another group. */
function paintDisc({ width, pixels }: Bitmap, x: number, y: number, radius: number, color: number): void {
  for (let row = Math.floor(y - radius); row <= y + radius; row++) {
    for (let col = Math.floor(x - radius); col <= x + radius; col++) {
      const distance = Math.sqrt((col + 0.5 - x) ** 2 + (row + 0.5 - y) ** 2);
      const cover = Math.round(EDGE_LEVELS * Math.min(1, radius + 0.5 - distance)) / EDGE_LEVELS;
      if (cover <= 0) continue;
      const at = 4 * (row * width + col);
      const beneath = pixels[at + 3] / 255;
      if (cover > beneath / 2) {
        pixels[at] = color >> 16;
        pixels[at + 1] = (color >> 8) & 255;
        pixels[at + 2] = color & 255;
      }
      pixels[at + 3] = 255 * Math.min(1, beneath + cover);
    }
  }
}
