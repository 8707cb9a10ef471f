// A band for each group beside an axis of values. The bands stand where their names fit under them, and otherwise lie.
import { axisX, axisY, type Markish } from "@observablehq/plot";
import { countOf, EigengeneError } from "../../core/index.js";
import { numberAxes } from "../axes.js";
import { MARGINS, type Panel } from "../figure.js";
import { fitLabel, marginFor, textWidth } from "../labels.js";

export interface Bands {
  horizontal: boolean;
  /** In pixels: the breadth of one band, and the length of the axis of values. */
  breadth: number;
  length: number;
  /** The coordinates of a value in a band. The bands are centred on 0, 1, 2 and so on. */
  at(place: number, value: number): [number, number];
  /** The same for the two ends of a line, or the corners of a box, as the data of a mark with `ENDS`. */
  span(from: [number, number], to: [number, number]): Record<keyof typeof ENDS, number>;
  panel(valueLabel: string, domain: [number, number], marks: Markish[]): Panel;
}

export const ENDS = { x1: "x1", y1: "y1", x2: "x2", y2: "y2" };

const MOST_BANDS = 500;
const LINE_HEIGHT = 14;

/** In pixels: names that must stand where they do not fit are slanted, and cut to this length. */
const LONGEST_SLANTED = 120;

export const MARGIN_TOP = 14;

interface Wishes {
  width?: number;
  height?: number;
  horizontal?: boolean;
  /** The breadth that a lying band would like, in pixels. */
  breadth: number;
  /** The width that standing bands would like together. */
  standingWidth?: number;
  marginTop?: number;
}

export function layOutBands(caller: string, names: readonly string[], wishes: Wishes): Bands {
  const count = names.length;
  if (count > MOST_BANDS) {
    const problem = `${countOf(count, "name")} along an axis are too many to read, and ${MOST_BANDS} is the limit`;
    throw new EigengeneError("limit-exceeded", caller, `${problem}. Draw some of them.`);
  }
  const { marginLeft: standingLeft, marginRight } = MARGINS;
  const { marginTop = MARGIN_TOP } = wishes;
  const standingWidth = wishes.width ?? wishes.standingWidth ?? Math.min(720, 200 + 70 * count);
  const standingBreadth = (standingWidth - standingLeft - marginRight) / count;
  const horizontal = wishes.horizontal ?? names.some((name) => Math.max(16, textWidth(name)) > standingBreadth - 4);
  const isSlanted = !horizontal && names.some((name) => textWidth(name) > standingBreadth - 4);
  const slanted = Math.min(marginFor(names), LONGEST_SLANTED) * Math.SQRT1_2 + LINE_HEIGHT;
  const marginBottom = isSlanted ? Math.max(slanted, MARGINS.marginBottom) : MARGINS.marginBottom;

  const lyingBreadth = Math.max(LINE_HEIGHT + 2, Math.min(wishes.breadth, 640 / count));
  const width = horizontal ? (wishes.width ?? 640) : standingWidth;
  const height = wishes.height ?? (horizontal ? Math.round(lyingBreadth * count) + marginTop + marginBottom : 360);
  const labels = names.map((name) =>
    fitLabel(name, horizontal ? 0.42 * width : isSlanted ? LONGEST_SLANTED - 16 : standingBreadth),
  );
  const marginLeft = horizontal ? Math.max(marginRight, marginFor(labels)) : standingLeft;
  const [across, up] = [width - marginLeft - marginRight, height - marginTop - marginBottom];
  const [breadth, length] = horizontal ? [up / count, across] : [across / count, up];

  // In a size that is too small for all the names, some are better than a blur.
  const stride = Math.ceil((horizontal || isSlanted ? LINE_HEIGHT : marginFor(labels) - 16) / breadth) || 1;
  const named = [...names.keys()].filter((place) => place % stride === 0);
  const ticks = { text: (place: number): string => labels[place], tickSize: 0, tickPadding: 8, label: null };
  const at = (place: number, value: number): [number, number] => (horizontal ? [value, place] : [place, value]);
  return {
    horizontal,
    breadth,
    length,
    at,
    span(from, to) {
      const [[x1, y1], [x2, y2]] = [at(...from), at(...to)];
      return { x1, y1, x2, y2 };
    },
    panel(valueLabel, domain, marks) {
      const room = horizontal ? width - marginLeft + standingLeft : width;
      const { x, y } = numberAxes({ xLabel: valueLabel, yLabel: valueLabel, width: room, height }, domain, domain);
      const scales = horizontal
        ? { x: { ...x, grid: true }, y: { domain: [count - 0.5, -0.5] }, marginLeft }
        : { x: { domain: [-0.5, count - 0.5] }, y };
      const axis = horizontal ? axisY(named, ticks) : axisX(named, isSlanted ? { ...ticks, tickRotate: -45 } : ticks);
      return { width, height, marginTop, marginBottom, ...scales, marks: [axis, ...marks] };
    },
  };
}
