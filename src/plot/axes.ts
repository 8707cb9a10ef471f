import type { ScaleOptions } from "@observablehq/plot";
import { EigengeneError } from "../core/index.js";
import { fitLabel, FONT_SIZE } from "./labels.js";
import type { Axes } from "./size.js";

/** A numeric axis whose ticks stay short at any magnitude. */
export function numberAxis(label: string | null, more?: ScaleOptions): ScaleOptions {
  return { label, labelAnchor: "center", labelArrow: false, tickFormat: showTick, ...more };
}

/** The shortest spelling of a round number: 0.25, 12,000, 2e−9. Among an axis's `ticks`, the largest sets the notation. */
export function showTick(value: number, _index?: number, ticks: Iterable<number> = [value]): string {
  const size = Math.max(...Array.from(ticks, Math.abs));
  const isPlain = value === 0 || (size >= 1e-4 && size < 1e7);
  const text = isPlain
    ? (value + 0).toLocaleString("en-US", { maximumSignificantDigits: 14 })
    : Number(value.toPrecision(15)).toExponential().replace("+", "");
  return text.replaceAll("-", "−");
}

/** The least and the greatest of the finite values. */
export function extentOf(values: ArrayLike<number>): [number, number] {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < values.length; at++) {
    const value = values[at];
    if (!Number.isFinite(value)) continue;
    low = Math.min(low, value);
    high = Math.max(high, value);
  }
  return [low, high];
}

/** Ticks are found through the inverse of their spacing, which must not overflow. */
const LEAST_AIR = 1e-305;

/** The range of the finite values with some air at both ends. A single value gets the middle. */
export function domainOf(caller: string, ...lists: ArrayLike<number>[]): [number, number] {
  const [low, high] = extentOf(lists.flatMap(extentOf));
  const air = Math.max(0.04 * (high - low) || Math.abs(low) / 10 || 1, LEAST_AIR);
  if (Number.isFinite(high + air - (low - air))) return [low - air, high + air];
  throw new EigengeneError("non-finite", caller, `no axis reaches from ${low} to ${high}. Rescale the values.`);
}

/** The two numeric axes of a plot of this size, with their names cut to fit. */
export function numberAxes(
  { xLabel, yLabel, width, height }: Axes,
  xDomain?: [number, number],
  yDomain?: [number, number],
): { width: number; height: number; x: ScaleOptions; y: ScaleOptions } {
  const [across, up] = [Math.max(2, width / 90), Math.max(2, height / 65)];
  return {
    width,
    height,
    x: numberAxis(fitLabel(xLabel, width - 4 * FONT_SIZE), { domain: xDomain, ticks: across, line: true }),
    y: numberAxis(fitLabel(yLabel, height - 2 * FONT_SIZE), { domain: yDomain, ticks: up, grid: true }),
  };
}

/** An estimate in a legend: to three digits, or to more where its interval is too narrow for those. */
export function showRounded(value: number, [lower, upper]: readonly number[] = []): string {
  if (!Number.isFinite(value)) return String(value).replace("-", "−").replace("Infinity", "∞");
  const digits = Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(upper - lower)) + 2;
  return showTick(Number(value.toPrecision(digits > 3 ? Math.min(digits, 14) : 3)));
}

/** Such as "0.48 to 0.864". */
export function showInterval(limits: readonly number[]): string {
  return limits.map((limit) => showRounded(limit, limits)).join(" to ");
}

/** Such as "95%". */
export function showLevel(level: number): string {
  return `${showTick(100 * level)}%`;
}

/** `count` values from one end of a range to the other. */
export function evenSteps([from, to]: readonly number[], count: number): Float64Array {
  return Float64Array.from({ length: count }, (_, step) => from + (to - from) * (step / (count - 1)));
}

export function showPValue(p: number): string {
  return p === 0 ? "p < 1e−300" : `p = ${showRounded(p)}`;
}

/** The next of 1, 2 and 5 times a power of ten. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((multiple) => multiple * power >= least) ?? 10) || least;
}

/** At most about `count` round numbers from 0 up to `end`. */
export function roundTicks(end: number, count: number): number[] {
  const step = roundStep(end / Math.max(count, 2));
  return Array.from({ length: Math.floor(end / step) + 1 }, (_, k) => k * step);
}

/** At most about `count` round numbers within a range. */
export function ticksWithin([low, high]: number[], count: number): number[] {
  const step = roundStep((high - low) / Math.max(count, 2));
  const first = Math.ceil(low / step);
  return Array.from({ length: Math.floor(high / step) - first + 1 }, (_, k) => (first + k) * step);
}

/** The numbers of each decade that may get a tick, from many to few. */
const DECADES = [
  [1, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8, 2, 2.5, 3, 4, 5, 6, 7, 8, 9],
  [1, 1.5, 2, 3, 5, 7],
  [1, 2, 5],
  [1, 3],
  [1],
];

/** For an axis whose values are natural logarithms: at most about `count` ticks, which show the numbers themselves. */
export function logTicks(
  [low, high]: number[],
  count: number,
): { ticks: number[]; tickFormat: (log: number) => string } {
  const tickFormat = (log: number): string => showTick(Number(Math.exp(log).toPrecision(12)));
  const within = (logs: number[]): number[] => logs.filter((log) => log >= low && log <= high);
  const [first, last] = [low, high].map((log) => Math.min(Math.max(Math.floor(log / Math.LN10), -300), 300));
  const powers = Array.from({ length: last - first + 1 }, (_, k) => first + k);
  const choices = DECADES.map((numbers) =>
    within(powers.flatMap((power) => numbers.map((own) => Math.log(own) + power * Math.LN10))),
  );
  if (choices[0].length < 3 && Math.abs(low) < 100) {
    // So short a stretch is as good as straight.
    return { ticks: ticksWithin([low, high].map(Math.exp), count).map(Math.log), tickFormat };
  }
  const stride = Math.ceil(powers.length / Math.max(count, 2));
  const sparse = within(powers.filter((power) => power % stride === 0).map((power) => power * Math.LN10));
  return { ticks: choices.find((ticks) => ticks.length <= count) ?? sparse, tickFormat };
}
