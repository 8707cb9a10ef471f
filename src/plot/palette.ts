// The colours that a user chooses. Every plot draws in its usual ones, which are then exchanged in one place.
import { scale } from "@observablehq/plot";
import { countOf, EigengeneError, isRecord, option, Rule, say } from "../core/index.js";
import { ACCENT_COLOR, MAIN_COLOR, MUTED_COLOR } from "./colors.js";
import type { Look } from "./size.js";

/** CSS colours, in the order of the groups or by their names. One alone is for a plot without groups. */
export type Colors = string | readonly string[] | Readonly<Record<string, string>> | ReadonlyMap<string, string>;

/** The same, checked and written as `#rrggbb`. */
export type Palette = string[] | Map<string, string>;

/** A group, and the colour in which it is drawn unless another is chosen. */
export interface ColoredGroup {
  group: string;
  color: string;
}

/** Plot gives some colours as `rgb(r, g, b)`. */
export function toHex(color: string): string {
  if (color.startsWith("#")) return color;
  const channels = color.slice("rgb(".length, -1).split(",");
  return `#${channels.map((channel) => Number(channel).toString(16).padStart(2, "0")).join("")}`;
}

/** The colour at each share of the way through some evenly spaced ones. */
export function colorsThrough(stops: readonly string[]): (share: number) => string {
  const domain = stops.map((_, at) => at / (stops.length - 1));
  const { apply } = scale({ color: { type: "linear", domain, range: stops } });
  return (share) => apply(share) as string;
}

/** In a plot of values a list of colours is a gradient, and one alone starts from white. Names stay, for any groups. */
export function takeGradient(look: Look): { stops?: string[]; look: Look } {
  const { colors, ...rest } = look;
  if (!Array.isArray(colors)) return { look };
  return { stops: colors.length > 1 ? colors : ["white", ...colors], look: rest };
}

/** A gradient passes over a colour that it cannot read, so only then does its start depend on its end. */
function readColor(given: unknown): string | undefined {
  if (typeof given !== "string") return undefined;
  const [one, other] = ["white", "black"].map((end) => colorsThrough([given, end])(0));
  return one === other && one.startsWith("rgb(") ? toHex(one) : undefined;
}

export function colorsRule(): Rule<Palette | undefined> {
  const expected = "opaque CSS colours, such as teal or #cc6677, in order or by the groups' names";
  return new Rule<Palette>(expected, (given) => {
    const list: unknown = typeof given === "string" ? [given] : given;
    if (!Array.isArray(list) && !isRecord(list)) return undefined;
    const entries: [unknown, unknown][] = list instanceof Map ? [...list] : Object.entries(list);
    const colors = entries.flatMap(([, color]) => readColor(color) ?? []);
    if (colors.length === 0 || colors.length < entries.length) return undefined;
    return { value: Array.isArray(list) ? colors : new Map(entries.map(([name], at) => [String(name), colors[at]])) };
  }).optional();
}

/** The chosen colour of each group. */
export function chooseColors(caller: string, palette: Palette, groups: readonly string[]): string[] {
  if (Array.isArray(palette)) {
    if (palette.length >= groups.length) return palette.slice(0, groups.length);
    const problem = say`${option("colors")} has ${countOf(palette.length, "colour")} for ${countOf(groups.length, "group")}.`;
    throw new EigengeneError("invalid-option", caller, problem, ["give one for each, or name the groups to colour"]);
  }
  if (groups.some((group) => palette.has(group))) return groups.map((group) => palette.get(group) ?? MUTED_COLOR);
  const problem =
    groups.length > 0
      ? say`${option("colors")} names none of the groups, which are ${{ groups: [...groups] }}.`
      : say`${option("colors")} names groups, but this plot colours none.`;
  throw new EigengeneError("invalid-option", caller, problem, ["list the colours in their order"]);
}

/** Gives the colour that takes the place of each usual one. Without groups, those are of the marks and of their accents. */
export function exchangeColors(
  caller: string,
  palette: Palette | undefined,
  groups: readonly ColoredGroup[],
): (usual: string) => string {
  if (!palette) return (usual) => usual;
  const usual = groups.length > 0 ? groups.map(({ color }) => color) : [MAIN_COLOR, ACCENT_COLOR];
  const names = groups.map(({ group }) => group);
  const chosen = groups.length === 0 && Array.isArray(palette) ? palette : chooseColors(caller, palette, names);
  const exchanges = new Map(usual.map((color, at) => [color, chosen[at] ?? color]));
  if (exchanges.size === usual.length) return (color) => exchanges.get(color) ?? color;
  const problem = `${countOf(groups.length, "group")} are too many to tell apart by chosen colours.`;
  throw new EigengeneError("limit-exceeded", caller, problem, ["use fewer groups"]);
}
