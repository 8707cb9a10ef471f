// A band for each group beside an axis of values. The bands stand where their names fit under them, and otherwise lie.
import { axisX, axisY, type Markish } from "@observablehq/plot";
import { numberAxes } from "../axes.js";
import { MARGINS, NAME_INSET, type Panel } from "../figure.js";
import { requireReadable } from "../input.js";
import { fitLabel, LINE_HEIGHT, marginFor, textWidth, wrapLabel } from "../labels.js";

export interface Bands {
  horizontal: boolean;
  /** In pixels: the breadth of one band, and the length of the axis of values. */
  breadth: number;
  length: number;
  /** The coordinates of a value in a band. The bands are centred on 0, 1, 2 and so on. */
  at(place: number, value: number): [number, number];
  /** The same for the two ends of a line, or the corners of a box, as the data of a mark with `ENDS`. */
  span(from: [number, number], to: [number, number]): Record<keyof typeof ENDS, number>;
  /** The corners of a bar from 0 to a value. */
  bar(place: number, value: number): Record<keyof typeof ENDS, number>;
  panel(valueLabel: string, domain: [number, number], marks: Markish[]): Panel;
}

export const ENDS = { x1: "x1", y1: "y1", x2: "x2", y2: "y2" };

const MOST_BANDS = 500;

/** In bands. */
const HALF_BAR = 0.38;

/** The breadth of a lying band whose name has two lines. */
const TWO_LINES = 2 * LINE_HEIGHT;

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
  /** What the bands are. */
  groupLabel?: string;
  /** What the axis of values would like beyond its usual length. */
  extraLength?: number;
}

export function layOutBands(caller: string, names: readonly string[], wishes: Wishes): Bands {
  const count = names.length;
  requireReadable(caller, count, "name", MOST_BANDS);
  const { marginLeft: standingLeft, marginRight } = MARGINS;
  const { marginTop = MARGIN_TOP, extraLength = 0, groupLabel } = wishes;
  const forLabel = groupLabel ? LINE_HEIGHT + 6 : 0;
  const standingWidth = wishes.width ?? wishes.standingWidth ?? Math.min(720, 200 + 70 * count);
  const standingBreadth = (standingWidth - standingLeft - marginRight) / count;
  const horizontal = wishes.horizontal ?? names.some((name) => Math.max(16, textWidth(name)) > standingBreadth - 4);
  const isSlanted = !horizontal && names.some((name) => textWidth(name) > standingBreadth - 4);
  const slanted = Math.min(marginFor(names), LONGEST_SLANTED) * Math.SQRT1_2 + LINE_HEIGHT;
  const marginBottom = isSlanted ? Math.max(slanted + forLabel, MARGINS.marginBottom) : MARGINS.marginBottom;

  const width = horizontal ? (wishes.width ?? 640 + extraLength) : standingWidth;
  const nameRoom = horizontal ? 0.42 * width : isSlanted ? LONGEST_SLANTED - 16 : standingBreadth;
  const wanted = Math.max(wishes.breadth, names.some((name) => textWidth(name) > nameRoom) ? TWO_LINES : 0);
  const lyingHeight = Math.round(count * Math.max(LINE_HEIGHT + 2, Math.min(wanted, 640 / count)));
  const height = wishes.height ?? (horizontal ? lyingHeight + marginTop + marginBottom : 360 + extraLength);
  const hasTwoLines = horizontal && height - marginTop - marginBottom >= TWO_LINES * count;
  const lines = names.map((name) => wrapLabel(name, nameRoom, hasTwoLines ? 2 : 1));
  const labels = lines.map((own) => own.join("\n"));
  const marginLeft = horizontal ? Math.max(marginRight, marginFor(lines.flat()) + forLabel) : standingLeft;
  const [across, up] = [width - marginLeft - marginRight, height - marginTop - marginBottom];
  const [breadth, length] = horizontal ? [up / count, across] : [across / count, up];

  // In a size that is too small for all the names, some are better than a blur.
  const stride = Math.ceil((horizontal || isSlanted ? LINE_HEIGHT : marginFor(labels) - 16) / breadth) || 1;
  const named = [...names.keys()].filter((place) => place % stride === 0);
  const ticks = {
    text: (place: number): string => labels[place],
    tickSize: 0,
    tickPadding: 8,
    label: groupLabel ? fitLabel(groupLabel, horizontal ? up + marginTop : across) : null,
    labelAnchor: "center",
    labelArrow: false,
    labelOffset: (horizontal ? marginLeft : marginBottom) - NAME_INSET,
  } as const;
  const at = (place: number, value: number): [number, number] => (horizontal ? [value, place] : [place, value]);
  const span: Bands["span"] = (from, to) => {
    const [[x1, y1], [x2, y2]] = [at(...from), at(...to)];
    return { x1, y1, x2, y2 };
  };
  return {
    horizontal,
    breadth,
    length,
    at,
    span,
    bar: (place, value) => span([place - HALF_BAR, 0], [place + HALF_BAR, value]),
    panel(valueLabel, domain, marks) {
      const { x, y } = numberAxes({ xLabel: valueLabel, yLabel: valueLabel, width, height }, domain, domain);
      // A long name of the axis reaches under those of the bands.
      const labelAnchor: "right" | "center" = textWidth(valueLabel) > across + 2 * marginRight ? "right" : "center";
      const scales = horizontal
        ? { x: { ...x, grid: true, labelAnchor }, y: { domain: [count - 0.5, -0.5] }, marginLeft }
        : { x: { domain: [-0.5, count - 0.5] }, y };
      const axis = horizontal ? axisY(named, ticks) : axisX(named, isSlanted ? { ...ticks, tickRotate: -45 } : ticks);
      return { width, height, marginTop, marginBottom, ...scales, marks: [axis, ...marks] };
    },
  };
}
