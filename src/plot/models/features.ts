// The tested features as points: what a volcano and an MA plot share.
import { dot, type Markish } from "@observablehq/plot";
import {
  EigengeneError,
  is,
  option,
  readArgument,
  readFactor,
  readVector,
  requireSameLength,
  say,
} from "../../core/index.js";
import { pAdjust } from "../../inference/index.js";
import { extentOf, showTick } from "../axes.js";
import { MUTED_COLOR } from "../colors.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw } from "../input.js";
import { pointLayer } from "../points/layer.js";
import { pointNames } from "../points/names.js";
import type { VolcanoData } from "./feature-types.js";

const MOST_LABELS = 200;

export const FEATURE_OPTIONS = {
  fdr: is.number({ above: 0, max: 1 }).or(0.05),
  minEffect: is.number({ min: 0 }).or(0),
  labels: is.either(is.integer({ min: 0, max: MOST_LABELS }), is.arrayOf(is.string())).or(12),
};

const [DOWN, UP] = ["#0072b2", "#d55e00"];
export const GUIDE = { strokeDasharray: "4 3", strokeOpacity: 0.5 };

export interface Feature {
  name: string;
  /** Its symbol, or else its name. */
  label: string;
  /** Its place in the result. */
  index: number;
  estimate: number;
  /** −log₁₀ of the p-value. */
  evidence: number;
  passes: boolean;
  color: string;
}

export interface Placing {
  xOf(feature: Feature): number;
  yOf(feature: Feature): number;
  /** The length of a pixel along each axis. */
  pixel: [x: number, y: number];
  /** For a feature that is off the scale: which way its triangle points, in degrees clockwise from up. */
  pointing(feature: Feature): number | undefined;
}

export function effectLabel(given: Partial<VolcanoData> | undefined): string {
  const { method, values, levels, coefficient, comparison = coefficient, testedDf = 1 } = given ?? {};
  if (given?.effect && Array.isArray(levels)) return `${levels[1]} against ${levels[0]}: ${given.effect}`;
  // The base of logarithms that came ready made is unknown, and those of Ct run backwards.
  const isLogScale = values === "logarithms" && method === "moderated";
  // The table of a comparison of cells has no method, but is always of counts.
  const isOfCells = given?.group !== undefined && given.shrunkenEstimate !== undefined;
  const isFold = isOfCells || method === "negativeBinomial" || (values ?? "logarithms") !== "logarithms";
  const effect = isFold ? "log₂ fold change" : isLogScale ? "Change in log values" : "Estimate";
  const subject = typeof testedDf === "number" && testedDf > 1 ? coefficient : comparison;
  return subject ? `${effect} (${subject})` : effect;
}

/** `guides` lie above the points and below their names. */
export function featureMarks(
  caller: string,
  features: Feature[],
  labels: number | string[],
  { xOf, yOf, pixel, pointing }: Placing,
  guides: Markish[],
): Markish[] {
  const radius = features.length > 2000 ? 1.6 : 2.6;
  const layer = (members: Feature[]): Markish =>
    pointLayer(Float64Array.from(members, xOf), Float64Array.from(members, yOf), {
      colorOf: (at) => members[at].color,
      radius,
    });
  const isOnScale = (feature: Feature): boolean => pointing(feature) === undefined;
  const [onScale, offScale] = [features.filter(isOnScale), features.filter((feature) => !isOnScale(feature))];
  // Thousands of genes may be silent in one group. Of the triangles on one pixel, one is enough.
  const pixelOf = (feature: Feature): string =>
    [xOf(feature) / pixel[0], yOf(feature) / pixel[1]].map(Math.round).join() + feature.color;
  const triangles = [...new Map(offScale.map((feature) => [pixelOf(feature), feature])).values()];
  const named = chooseNamed(caller, features, labels);
  return [
    layer(onScale.filter(({ color }) => color === MUTED_COLOR)),
    layer(onScale.filter(({ color }) => color !== MUTED_COLOR)),
    ...guides,
    dot(triangles, { x: xOf, y: yOf, fill: "color", symbol: "triangle", rotate: pointing, className: "off-scale" }),
    dot(named.filter(isOnScale), { x: xOf, y: yOf, r: 3, fill: "color", stroke: "currentColor", strokeWidth: 0.7 }),
    pointNames(named.map((feature) => ({ x: xOf(feature), y: yOf(feature), name: feature.label }))),
  ];
}

export function featureLegend(
  features: Feature[],
  fdr: number,
  minEffect: number,
  { pointing }: Placing,
): LegendEntry[] {
  const hasOffScale = features.some((feature) => pointing(feature) !== undefined);
  const count = (color: string): string =>
    features.filter((feature) => feature.color === color).length.toLocaleString("en-US");
  return [
    { label: `Down (${count(DOWN)})`, color: DOWN, group: "Down" },
    { label: `Up (${count(UP)})`, color: UP, group: "Up" },
    { label: `Other (${count(MUTED_COLOR)})`, color: MUTED_COLOR },
    { label: `FDR ≤ ${showTick(fdr)}${minEffect > 0 ? `, |estimate| ≥ ${showTick(minEffect)}` : ""}` },
    ...(hasOffScale ? [{ label: "▲ off the scale" }] : []),
  ];
}

/** A little beyond the largest estimate that is finite. */
export function edgeOf(features: Feature[], minEffect: number): number {
  return 1.08 * extentOf([minEffect, ...extentOf(features.map(({ estimate }) => Math.abs(estimate)))])[1] || 1;
}

/** Those that have both an estimate and a p-value, and were strong enough to test or are among the `labels`. */
export function readTestedFeatures(
  caller: string,
  given: Partial<VolcanoData> | undefined,
  fdr: number,
  minEffect: number,
  labels: number | string[],
): Feature[] {
  const estimate = readVector(caller, "result.estimate", given?.estimate);
  const pValue = readVector(caller, "result.pValue", given?.pValue);
  const stray = pValue.findIndex((p) => p < 0 || p > 1);
  if (stray >= 0) {
    const message = `result.pValue[${stray}] is ${pValue[stray]}. Give p-values from 0 to 1, not their logarithms.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
  const pAdj = readVector(caller, "result.pAdj", given?.pAdj ?? pAdjust(pValue, { method: "BH" }));
  const names = given?.feature ?? Array.from(estimate.keys(), String);
  const feature = readArgument(caller, "result.feature", names, is.arrayOf(is.string()));
  const symbol = given?.symbol && readFactor(caller, "result.symbol", given.symbol);
  requireSameLength(caller, { estimate, pValue, pAdj, feature, ...(symbol && { symbol: symbol.codes }) });
  const asked = new Set(typeof labels === "number" ? [] : labels);
  const isFiltered = pAdj.some((p) => !Number.isNaN(p));
  const isShown = ({ name, label, index }: Feature): boolean =>
    !isFiltered || !Number.isNaN(pAdj[index]) || asked.has(name) || asked.has(label);
  const features = feature
    .map((name, at): Feature => {
      const passes = pAdj[at] <= fdr;
      const isColored = passes && estimate[at] !== 0 && Math.abs(estimate[at]) >= minEffect;
      const color = isColored ? (estimate[at] < 0 ? DOWN : UP) : MUTED_COLOR;
      const label = symbol?.levels[symbol.codes[at]] || name;
      return { name, label, index: at, estimate: estimate[at], evidence: -Math.log10(pValue[at]), passes, color };
    })
    .filter(({ estimate: size, evidence }) => !Number.isNaN(size) && !Number.isNaN(evidence))
    .filter(isShown);
  if (features.length === 0) throw nothingToDraw(caller, "no feature has both an estimate and a p-value");
  return features;
}

function chooseNamed(caller: string, features: Feature[], labels: number | string[]): Feature[] {
  if (typeof labels === "number") {
    return features
      .filter(({ color }) => color !== MUTED_COLOR)
      .sort((a, b) => b.evidence - a.evidence || Math.abs(b.estimate) - Math.abs(a.estimate))
      .slice(0, labels);
  }
  readArgument(caller, "the number of labels", labels.length, is.integer({ max: MOST_LABELS }));
  // Of several probes of one gene, its symbol stands for the strongest.
  const weakestFirst = features.toSorted((a, b) => a.evidence - b.evidence);
  const byName = new Map([
    ...weakestFirst.map((feature) => [feature.label, feature] as const),
    ...features.map((feature) => [feature.name, feature] as const),
  ]);
  return labels.map((name) => {
    const feature = byName.get(name);
    if (feature) return feature;
    const problem = say`${option("labels")} names ${{ feature: name }}, but no feature with a p-value is called that.`;
    throw new EigengeneError("invalid-option", caller, problem, ["leave it out"]);
  });
}
