// Estimates with their intervals, one to a line.
import { dot, link, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, type Rule } from "../../core/index.js";
import { domainOf } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { ENDS, layOutBands } from "../distribution/bands.js";
import { draw, type Panel } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw } from "../input.js";
import { logOfLimit, withLogTicks } from "../scale.js";
import { fittedRules, readFigure } from "../size.js";

interface Row {
  name: string;
  estimate: number;
  lower: number;
  upper: number;
  /** By default, whether the interval excludes the reference. */
  standsOut?: boolean;
}

export interface Intervals {
  rows: Row[];
  /** What is estimated, and its value where there is no effect. */
  label: string;
  reference?: number;
  /** What the axis calls that, if not the number itself. */
  referenceName?: string;
  title?: string;
  /** By default, a key to the colours. */
  legend?: LegendEntry[];
  /** Whether the axis is logarithmic, unless the option `log` says otherwise. Without it there is no such option. */
  log?: boolean;
  /** Whether lines that are infinite are worth a figure of their own. */
  hasArrows?: boolean;
  /** Last changes to the plot, such as another axis. */
  finish?: (panel: Panel) => Panel;
}

/** `own` has the rules of any options that the caller has used already. */
export function drawIntervals(
  caller: string,
  intervals: Intervals,
  options: unknown,
  own: Record<string, Rule<unknown>> = {},
): Figure {
  const scaleRules: typeof own = intervals.log === undefined ? {} : { log: is.boolean().or(intervals.log) };
  const { look, ...size } = readFigure(caller, options, { ...own, ...scaleRules, ...fittedRules() });
  const isLog = "log" in size && size.log === true;
  const placeOf = (value: number): number => (isLog ? logOfLimit(caller, value) : value);
  const { label, referenceName = intervals.reference, finish = (panel) => panel } = intervals;
  const reference = intervals.reference === undefined ? undefined : placeOf(intervals.reference);
  const rows = intervals.rows.map((row) => {
    return { ...row, estimate: placeOf(row.estimate), lower: placeOf(row.lower), upper: placeOf(row.upper) };
  });
  const numbers = rows.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper]);
  if (!numbers.some(Number.isFinite) && !(intervals.hasArrows && rows.length > 0)) {
    throw nothingToDraw(caller, "no estimate or limit is finite");
  }
  const names = rows.map(({ name }) => name);
  const bands = layOutBands(caller, names, { ...size, horizontal: true, breadth: Math.max(24, 60 / rows.length) });
  const [low, high] = domainOf(caller, numbers, [reference ?? NaN]);
  const shown = (value: number): number => Math.max(low, Math.min(high, value));
  const colorOf = ({ lower, upper, standsOut }: Row): string =>
    (standsOut ?? (reference !== undefined && (lower > reference || upper < reference))) ? ACCENT_COLOR : MAIN_COLOR;

  const lines = rows.map(({ lower, upper }, place) => bands.span([place, shown(lower)], [place, shown(upper)]));
  const openEnds = rows.flatMap((row, y) =>
    [row.lower, row.upper].filter((end) => Math.abs(end) === Infinity).map((end) => ({ end, y, row })),
  );
  const legend = intervals.legend ?? [
    { label: `Excludes ${referenceName}`, color: ACCENT_COLOR },
    { label: `Includes ${referenceName}`, color: MAIN_COLOR },
  ];
  const marks = [
    ruleX(reference === undefined ? [] : [reference], { strokeDasharray: "4 3" }),
    link(lines, { ...ENDS, stroke: (_, place) => colorOf(rows[place]), strokeWidth: 2, className: "intervals" }),
    openEnds.map(({ end, y, row }) =>
      dot([[shown(end), y]], { symbol: "triangle", rotate: 90 * Math.sign(end), r: 4, fill: colorOf(row) }),
    ),
    dot(rows, { x: (row: Row) => shown(row.estimate), y: (_, place) => place, r: 4, fill: colorOf }),
  ];
  return draw(caller, {
    ariaLabel: label,
    look: { ...look, title: look.title ?? intervals.title },
    legend,
    ...finish(withLogTicks(bands.panel(label, [low, high], marks), isLog ? "x" : undefined)),
  });
}
