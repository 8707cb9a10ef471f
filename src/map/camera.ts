import type { Matrix } from "../core/index.js";

/** The share of the frame that the points fill at first. */
const FILL = 0.92;

const [LEAST_ZOOM, MOST_ZOOM] = [0.5, 500];

/** In CSS pixels, from the frame's top left corner. */
export interface Place {
  x: number;
  y: number;
}

export function distance(a: Place, b: Place): number {
  return Math.hypot(a.x - b.x, a.y - b.y);
}

/** A point at (x, y) is at `left + scale * x` and `top - scale * y`, in CSS pixels. */
export interface Projection {
  scale: number;
  left: number;
  top: number;
}

/** Which part of the points is in view. It is kept relative to their extent, so it holds while they move. */
export class Camera {
  zoom = 1;
  private shift = { x: 0, y: 0 };
  private frame = { width: 0, height: 0 };
  private extent = { x: 0, y: 0, width: 1, height: 1 };

  /** What is in the middle stays there. */
  resize(width: number, height: number): void {
    const before = this.fitting;
    this.frame = { width, height };
    const growth = before > 0 ? this.fitting / before : 1;
    this.shift = { x: growth * this.shift.x, y: growth * this.shift.y };
  }

  fit({ data }: Matrix): void {
    let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
    for (let at = 0; at < data.length; at += 2) {
      if (!Number.isFinite(data[at] + data[at + 1])) continue;
      left = Math.min(left, data[at]);
      right = Math.max(right, data[at]);
      bottom = Math.min(bottom, data[at + 1]);
      top = Math.max(top, data[at + 1]);
    }
    this.extent = { x: (left + right) / 2, y: (bottom + top) / 2, width: right - left, height: top - bottom };
  }

  reset(): void {
    this.zoom = 1;
    this.shift = { x: 0, y: 0 };
  }

  pan(right: number, down: number): void {
    this.shift = { x: this.shift.x + right, y: this.shift.y + down };
  }

  /** What is at (x, y), by default the middle, stays there. */
  zoomBy(factor: number, x = this.frame.width / 2, y = this.frame.height / 2): void {
    const zoom = Math.max(LEAST_ZOOM, Math.min(MOST_ZOOM, this.zoom * factor));
    const growth = zoom / this.zoom - 1;
    const { frame, shift } = this;
    this.pan(growth * (shift.x + frame.width / 2 - x), growth * (shift.y + frame.height / 2 - y));
    this.zoom = zoom;
  }

  get projection(): Projection {
    const { frame, extent, shift } = this;
    const scale = this.zoom * FILL * this.fitting;
    return {
      scale,
      left: frame.width / 2 + shift.x - scale * extent.x,
      top: frame.height / 2 + shift.y + scale * extent.y,
    };
  }

  /** The scale at which the points fill the frame. Points that all coincide fit at any. */
  private get fitting(): number {
    const { frame, extent } = this;
    const scale = Math.min(frame.width / extent.width, frame.height / extent.height);
    return Number.isFinite(scale) ? scale : 1;
  }
}
