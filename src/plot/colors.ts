// Colours that stay apart for colour-blind readers: Paul Tol's "muted" scheme, then three of Okabe and Ito's.

export const GROUP_COLORS: readonly string[] = [
  "#332288",
  "#cc6677",
  "#44aa99",
  "#ddcc77",
  "#117733",
  "#88ccee",
  "#882255",
  "#999933",
  "#aa4499",
  "#e69f00",
  "#0072b2",
  "#d55e00",
];

/** The marks of a plot that has no groups. */
export const MAIN_COLOR = "#4477aa";

/** A line to which the eye should go, such as a cut-off. */
export const ACCENT_COLOR = "#b3400a";

/** What is left out or has no group. */
export const MUTED_COLOR = "#bbbbbb";

/** Cells that do not express a gene. */
export const ZERO_COLOR = "#d9d9d9";

/** Text and axes. */
export const INK_COLOR = "#1c2330";

/** The palette, then the same lighter, then darker. */
export const EXTENDED_COLORS: readonly string[] = [...GROUP_COLORS, ...mixedWith(255), ...mixedWith(0)];

/** The colour of the group with this code. No two of the first 36 are the same, and a missing group (-1) is grey. */
export function groupColor(code: number): string {
  return code < 0 ? MUTED_COLOR : EXTENDED_COLORS[code % EXTENDED_COLORS.length];
}

/** The same for one of `count` curves. One alone is no group. */
export function curveColor(at: number, count: number): string {
  return count > 1 ? groupColor(at) : MAIN_COLOR;
}

function mixedWith(grey: number): string[] {
  const mix = (channel: string): string =>
    Math.round(0.55 * Number.parseInt(channel, 16) + 0.45 * grey)
      .toString(16)
      .padStart(2, "0");
  return GROUP_COLORS.map((color) => color.replace(/\w\w/g, mix));
}

/** `#rrggbb` as 0xrrggbb. */
export function toNumber(color: string): number {
  return Number.parseInt(color.slice(1), 16);
}
