// The groups' names, on the map.
import type { Matrix } from "../core/index.js";
import type { Projection } from "./camera.js";
import type { Grouping } from "./data.js";
import { part } from "./parts.js";

/** Enough cells to find the middle of a group. */
const SAMPLED_CELLS = 100;

const MOST_LABELS = 150;

/** Estimates in pixels, since a hidden view cannot be measured. The stylesheet cuts a label at `widest`. */
const TEXT = { letter: 7.5, widest: 180, line: 17 };

interface Label {
  element: HTMLElement;
  width: number;
  sample: number[];
  /** The cell on which it stands. */
  anchor?: number;
  /** How far half of the group's cells are from its middle, in the units of the map. */
  spread?: number;
}

export class Labels {
  readonly element = part("div", "map-labels");
  private labels: Label[] = [];

  constructor() {
    // The legend says the same.
    this.element.setAttribute("aria-hidden", "true");
  }

  /** The largest groups come first, and so win where two names overlap. */
  setGrouping(grouping: Grouping | undefined): void {
    this.labels = grouping ? labelsOf(grouping) : [];
    this.element.replaceChildren(...this.labels.map((label) => label.element));
  }

  /** A name stands on a member, since the middle of a crescent or of two islands is outside the group. */
  anchor(points: Matrix): void {
    for (const label of this.labels) {
      const cells = label.sample.filter((cell) => Number.isFinite(points.data[2 * cell] + points.data[2 * cell + 1]));
      const [xs, ys] = [0, 1].map((axis) => cells.map((cell) => points.data[2 * cell + axis]));
      const [x, y] = [xs, ys].map(middleOf);
      const distances = cells.map((_, at) => Math.hypot(xs[at] - x, ys[at] - y));
      label.anchor = cells[distances.indexOf(Math.min(...distances))];
      label.spread = middleOf(distances);
    }
  }

  place({ data }: Matrix, { scale, left, top }: Projection, frameWidth: number): void {
    const taken: { x: number; y: number; width: number }[] = [];
    for (const { element, width, anchor = NaN, spread = 0 } of this.labels) {
      // A name would hide a group no larger than itself, and so goes above it.
      const lift = scale * spread < TEXT.line / 2 ? TEXT.line : 0;
      const [center, y] = [left + scale * data[2 * anchor], top - scale * data[2 * anchor + 1] - lift];
      const x = Math.max(width / 2, Math.min(frameWidth - width / 2, center));
      const overlaps = taken.some(
        (other) => Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < TEXT.line,
      );
      element.hidden = overlaps || !(center >= 0 && center <= frameWidth);
      if (element.hidden) continue;
      element.style.transform = `translate(${x}px, ${y}px)`;
      taken.push({ x, y, width });
    }
  }
}

function middleOf(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

function labelsOf({ levels, codes, listed }: Grouping): Label[] {
  const largest = listed.toSorted((a, b) => b.size - a.size).slice(0, MOST_LABELS);
  const samples = new Map(largest.map(({ code }): [number, number[]] => [code, []]));
  const strides = new Int32Array(levels.length);
  for (const { code, size } of largest) strides[code] = Math.ceil(size / SAMPLED_CELLS);
  const seen = new Int32Array(levels.length);
  for (let cell = 0; cell < codes.length; cell++) {
    const code = codes[cell];
    if (code >= 0 && strides[code] > 0 && seen[code]++ % strides[code] === 0) samples.get(code)?.push(cell);
  }
  return [...samples].map(([code, sample]) => ({
    element: Object.assign(part("span", "", levels[code]), { hidden: true }),
    width: Math.min(TEXT.widest, TEXT.letter * (levels[code].length + 1)),
    sample,
  }));
}
