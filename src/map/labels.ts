// The groups' names, on the map.
import type { Matrix } from "../core/index.js";
import type { Projection } from "./camera.js";
import type { Grouping } from "./data.js";
import { part } from "./parts.js";

/** Enough cells to find the middle of a group. */
const SAMPLED_CELLS = 100;

const MOST_LABELS = 150;

/** In pixels, as the style sheet has it. */
const LINE_HEIGHT = 17;

interface Label {
  element: HTMLElement;
  sample: number[];
  /** The cell on which it stands. */
  anchor?: number;
  /** How far half of the group's cells are from its middle, in the units of the map. */
  spread?: number;
}

export class GroupNames {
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

  place({ data }: Matrix, { scale, left, top }: Projection, frame: { width: number; height: number }): void {
    // All are measured before any is moved, so the page is laid out once.
    const widths = this.labels.map(({ element }) => element.offsetWidth);
    const taken: { x: number; y: number; width: number }[] = [];
    this.labels.forEach(({ element, anchor = NaN, spread = 0 }, at) => {
      const width = widths[at];
      const cell = { x: left + scale * data[2 * anchor], y: top - scale * data[2 * anchor + 1] };
      const isInView = cell.x >= 0 && cell.x <= frame.width && cell.y >= 0 && cell.y <= frame.height;
      // A name would hide a group no larger than itself, and so goes above it or, at the top, below.
      const offset = cell.y < 1.5 * LINE_HEIGHT ? LINE_HEIGHT : -LINE_HEIGHT;
      const isSmall = scale * spread < LINE_HEIGHT / 2;
      const x = within(frame.width, cell.x, width);
      const y = within(frame.height, cell.y + (isSmall ? offset : 0), LINE_HEIGHT);
      const overlaps = taken.some(
        (other) => Math.abs(other.x - x) < (other.width + width) / 2 && Math.abs(other.y - y) < LINE_HEIGHT,
      );
      const isShown = isInView && !overlaps;
      element.classList.toggle("shown", isShown);
      if (!isShown) return;
      element.style.transform = `translate(${x}px, ${y}px)`;
      taken.push({ x, y, width });
    });
  }
}

/** The place nearest to `middle` at which something of this `length` lies wholly in the `room`. */
function within(room: number, middle: number, length: number): number {
  return Math.max(length / 2, Math.min(room - length / 2, middle));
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
    element: part("span", "", levels[code]),
    sample,
  }));
}
