// Apart from figure.ts, so that the public types do not import Plot's, which need @types/d3.
import { is, isRecord, type Labels, readOptions, Rule, type Settings } from "../core/index.js";
import { type Colors, colorsRule, type Palette } from "./palette.js";

/** CSS pixels, or millimetres for print, such as `"89mm"`. */
export type Length = number | string;

export interface LookOptions {
  /** A heading above the plot. Most have none by default. */
  title?: string;
  /**
   * CSS colours: an array in the order of the groups, or an object or `Map` by their names, in which a group that is
   * not named is grey. Without groups, the first is that of the marks, and the second that of a fit or of what stands
   * out. In a heat map, a dot plot or a map of values, an array is the gradient from low to high, and one colour starts
   * from white. The default ones suit colour-blind readers.
   */
  colors?: Colors;
  /**
   * `"vector"` keeps each point a shape that an editor can select, and the file grows with their number. By default a
   * map, or over 2,000 points, is one image, of about 500 dpi in print.
   */
  points?: "vector" | "auto";
}

/** What every plot takes. */
export interface FigureOptions extends LookOptions {
  /**
   * From 160 to 2,000 pixels, or from `"33mm"` to `"411mm"`. By default it suits the plot and its content, and shrinks
   * to fit a narrower container. In millimetres the type is 7 points, as journals ask.
   */
  width?: Length;
  /**
   * As `width`, without the title and the legend, which add their own lines. By default a plot that is made narrower
   * gets lower too.
   */
  height?: Length;
}

/** What is done to any figure once its marks are drawn. */
export interface Look {
  title?: string;
  colors?: Palette;
  points?: "vector" | "auto";
  /** Whether its size is in millimetres. */
  isPrinted?: boolean;
}

/** In print a pixel is this long, which sets the usual 12 of them in the 7 points that journals ask for. */
export const MILLIMETERS_PER_PIXEL = (7 / 12) * (25.4 / 72);

const PIXELS = is.number({ min: 160, max: 2000 });

export function isMillimeters(value: unknown): value is string {
  return typeof value === "string" && /^[\d.]+ ?mm$/.test(value);
}

/** A side of a figure, in pixels. With `.optional()` it is the rule for a plot whose size follows its content. */
export const SIDE = new Rule(`${PIXELS.expected}, or from 33mm to 411mm`, (value) =>
  PIXELS.accept(isMillimeters(value) ? Number(value.slice(0, -2)) / MILLIMETERS_PER_PIXEL : value),
);

const LOOK_RULES = {
  title: is.string().optional(),
  colors: colorsRule(),
  points: is.oneOf("vector", "auto").optional(),
};

type LookRules = typeof LOOK_RULES;

/** A plot's options, once they are read. */
export type FigureSettings<Rules> = Omit<Settings<Rules>, keyof LookRules> & { look: Look };

/** Reads a plot's options, and sets apart those that `draw` applies. */
export function readFigure<Rules extends LookRules & Record<string, Rule<unknown>>>(
  caller: string,
  options: unknown,
  rules: Rules,
): FigureSettings<Rules> {
  const { title, colors, points, ...own } = readOptions(caller, options, rules);
  const given = isRecord(options) ? options : {};
  const isPrinted = [given.width, given.height].some(isMillimeters);
  const { width, height } = own as Partial<Size>;
  const isNarrowed = given.width !== undefined && given.height === undefined;
  const fitted = isNarrowed && width && height ? { height: heightFor(width, height) } : {};
  return { ...own, ...fitted, look: { title, colors, points, isPrinted } as Look };
}

/** Below this the margins would leave a plot too little. */
const LEAST_FITTED_HEIGHT = 300;

/** A plot that is only made narrower would become a tower, so it stops at a square. */
export function heightFor(width: number, usual: number): number {
  return Math.min(usual, Math.max(width, LEAST_FITTED_HEIGHT));
}

type FigureRules = LookRules & Record<"width" | "height", Rule<number>>;

/** The rules for `FigureOptions`, with a plot's own default size. */
export function figureRules(width: number, height: number): FigureRules {
  return { ...LOOK_RULES, width: SIDE.or(width), height: SIDE.or(height) };
}

/** The same for a plot whose size follows its content, unless it is given. */
export function fittedRules(): LookRules & Record<"width" | "height", Rule<number | undefined>> {
  return { ...LOOK_RULES, width: SIDE.optional(), height: SIDE.optional() };
}

export interface FacetOptions {
  /**
   * A label for each value or row, such as its condition. Each label gets a panel, and all have the same axes and
   * colours. `width` and `height` are then those of the whole.
   */
  facets?: Labels;
}

export type LogAxes = "x" | "y" | "xy";

export interface LogOption {
  /** The axes that are logarithmic, as in R. By default neither. A value of 0 or less is then refused. */
  log?: LogAxes;
}

/** What `plot` takes for a result of `emmeans`, `contrast`, `oddsRatio` or a test. */
export interface LogScaleOptions extends FigureOptions {
  /** Whether the axis of values is logarithmic. That of a ratio is by default, and a difference has no such option. */
  log?: boolean;
}

export const LOG_AXES = is.oneOf("x", "y", "xy").optional();

/** What a plot with two numeric axes takes. */
export interface AxesOptions extends FigureOptions {
  /** The name of the horizontal axis. By default, what the plot knows of its values. */
  xLabel?: string;
  /** The name of the vertical axis. By default, what the plot knows of its values. */
  yLabel?: string;
}

/** In pixels. */
export interface Size {
  width: number;
  height: number;
}

/** What two axes need, once the options are read. */
export type Axes = Size & Record<"xLabel" | "yLabel", string>;

/** The rules for `AxesOptions`, with a plot's own default names and size. */
export function axesRules(
  xLabel: string,
  yLabel: string,
  width: number,
  height: number,
): FigureRules & Record<"xLabel" | "yLabel", Rule<string>> {
  return { ...figureRules(width, height), xLabel: is.string().or(xLabel), yLabel: is.string().or(yLabel) };
}

/** The rules for `AxesOptions` and `FacetOptions`. The usual size depends on the number of panels. */
export function facetedRules(
  xLabel: string,
  yLabel: string,
): ReturnType<typeof fittedRules> & Record<"xLabel" | "yLabel", Rule<string>> & { facets: Rule<unknown> } {
  return {
    ...fittedRules(),
    xLabel: is.string().or(xLabel),
    yLabel: is.string().or(yLabel),
    facets: is.data().optional(),
  };
}

export type FacetedAxes = Partial<Size> & Omit<Axes, keyof Size> & { look: Look };
