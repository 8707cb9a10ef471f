// Paints points straight into an image. That takes milliseconds for 200,000 of them and, unlike WebGL, is as quick on a
// machine without a graphics card, such as a remote desktop. Nothing has to be rebuilt when they move or change colour.
import type { Matrix } from "../core/index.js";
import type { Projection } from "./camera.js";
import { channelsOf, type Coloring, inScheme, type Scheme } from "./colors.js";

/** The cells in the order in which they are painted, and the pixel that each is painted with. */
export interface Strokes {
  cells: Int32Array;
  pixels: Int32Array;
}

/** A prime above any number of cells, so that stepping by it visits each once, and no sample of a file ends up on top. */
const SCATTER = 2_147_483_647;

/** The opacity, of 255, of the cells outside a selection. */
const FAINT = 48;

/** Selected cells lie over all others. Among each of the two, grey lies beneath and ranked colours rise. */
export function planStrokes({ palette, shades, isRanked }: Coloring, selected: Int32Array, scheme: Scheme): Strokes {
  const count = shades.length;
  const isVivid = new Uint8Array(count).fill(selected.length > 0 ? 0 : 1);
  for (const cell of selected) isVivid[cell] = 1;
  const layers = shades.map((shade, cell) => isVivid[cell] * palette.length + (isRanked ? shade : Math.min(shade, 1)));
  const next = new Int32Array(2 * palette.length + 1);
  for (let cell = 0; cell < count; cell++) next[layers[cell] + 1]++;
  for (let layer = 1; layer < next.length; layer++) next[layer] += next[layer - 1];

  const colors = palette.map((color) => {
    const [red, green, blue] = channelsOf(inScheme(color, scheme));
    return red | (green << 8) | (blue << 16);
  });
  const [cells, pixels] = [new Int32Array(count), new Int32Array(count)];
  const stride = SCATTER % count;
  for (let step = 0, cell = 0; step < count; step++, cell = (cell + stride) % count) {
    const at = next[layers[cell]]++;
    cells[at] = cell;
    pixels[at] = colors[shades[cell]] | ((isVivid[cell] ? 255 : FAINT) << 24);
  }
  return { cells, pixels };
}

/** `projection` and `radius` are in the image's pixels. */
export function paintStrokes(
  image: ImageData,
  { data }: Matrix,
  { cells, pixels }: Strokes,
  { scale, left, top }: Projection,
  radius: number,
): void {
  const { width, height } = image;
  const target = new Int32Array(image.data.buffer).fill(0);
  const { reach, inside, rim, coverage } = discOf(radius, width);
  for (let at = 0; at < cells.length; at++) {
    const x = left + scale * data[2 * cells[at]];
    const y = top - scale * data[2 * cells[at] + 1];
    // Written so that NaN fails.
    if (!(x >= reach && x < width - reach && y >= reach && y < height - reach)) continue;
    const center = (y | 0) * width + (x | 0);
    const pixel = pixels[at];
    for (let k = 0; k < inside.length; k++) target[center + inside[k]] = pixel;
    // The rim is smooth against the background. Over another point it takes the pixels that it half covers.
    for (let k = 0; k < rim.length; k++) {
      const opacity = ((pixel >>> 24) * coverage[k]) >> 8;
      const beneath = target[center + rim[k]] >>> 24;
      if (opacity <= beneath && coverage[k] < 128) continue;
      target[center + rim[k]] = (pixel & 0xffffff) | (Math.max(opacity, beneath) << 24);
    }
  }
}

/** Offsets from a disc's centre in an image of some width, and how much of each pixel of its rim it covers, of 256. */
function discOf(radius: number, width: number): { reach: number } & Record<"inside" | "rim" | "coverage", Int32Array> {
  const reach = Math.ceil(radius);
  const [inside, rim, coverage]: number[][] = [[], [], []];
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const covered = radius + 0.5 - Math.hypot(x, y);
      if (covered >= 0.85) inside.push(y * width + x);
      else if (covered > 0.15) {
        rim.push(y * width + x);
        coverage.push(256 * covered);
      }
    }
  }
  return { reach, inside: new Int32Array(inside), rim: new Int32Array(rim), coverage: new Int32Array(coverage) };
}
