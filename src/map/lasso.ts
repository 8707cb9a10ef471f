import { distance, type Place } from "./camera.js";

/** A stroke whose ends are this share of its length apart is nearly straight. Two sides of a square come to 0.71. */
const STRAIGHT = 0.85;

/** Whether a stroke was not meant to go around anything, as when a finger tries to scroll the page. */
export function isSwipe(stroke: Place[]): boolean {
  const length = stroke.slice(1).reduce((sum, place, at) => sum + distance(stroke[at], place), 0);
  return distance(stroke[0], stroke[stroke.length - 1]) >= STRAIGHT * length;
}

/**
 * A test of whether a place is inside an outline, by the number of times that the outline winds around it. The edges
 * are filed by the rows of pixels that they cross, so a test looks at a few of them however long the outline is.
 */
export function insideOf(outline: Place[]): (x: number, y: number) => boolean {
  const rows = new Map<number, [Place, Place][]>();
  outline.forEach((from, at) => {
    const to = outline[(at + 1) % outline.length];
    for (let row = Math.floor(Math.min(from.y, to.y)); row <= Math.max(from.y, to.y); row++) {
      rows.set(row, [...(rows.get(row) ?? []), [from, to]]);
    }
  });
  return (x, y) => {
    let winding = 0;
    for (const [from, to] of rows.get(Math.floor(y)) ?? []) {
      if (from.y > y === to.y > y) continue;
      if (x < from.x + ((y - from.y) * (to.x - from.x)) / (to.y - from.y)) winding += Math.sign(to.y - from.y);
    }
    return winding !== 0;
  };
}

/** In the canvas's own text colour. */
export function drawLasso(context: CanvasRenderingContext2D, lasso: Place[], ratio: number): void {
  const outline = new Path2D();
  for (const { x, y } of lasso) outline.lineTo(ratio * x, ratio * y);
  outline.closePath();
  context.fillStyle = context.strokeStyle = getComputedStyle(context.canvas).color;
  context.lineWidth = 1.5 * ratio;
  context.globalAlpha = 0.12;
  context.fill(outline);
  context.globalAlpha = 1;
  context.stroke(outline);
}
