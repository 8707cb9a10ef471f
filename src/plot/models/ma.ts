import { ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { type Numbers, readVector, requireSameLength } from "../../core/index.js";
import { domainOf, numberAxes } from "../axes.js";
import { draw } from "../figure.js";
import { nothingToDraw } from "../input.js";
import { axesRules, readFigure } from "../size.js";
import type { PlotVolcanoOptions, VolcanoData } from "./feature-types.js";
import {
  edgeOf,
  effectLabel,
  FEATURE_OPTIONS,
  featureLegend,
  featureMarks,
  GUIDE,
  type Placing,
  readTestedFeatures,
} from "./features.js";

/** A result of `differentialExpression`, or the same columns from anywhere. */
export interface MAData extends VolcanoData {
  /** On a logarithmic scale. */
  meanExpression: Numbers;
}

/**
 * Each feature's estimate against its mean expression, like limma's `plotMD`, coloured and named as in `plotVolcano`. A
 * cloud that bends away from 0 shows a fault of normalising. An infinite estimate is a triangle at the edge.
 *
 * @example
 * plotMA({ feature: ["CD3E", "LYZ", "ACTB"], meanExpression: [4, 7, 12], estimate: [2.1, -3, 0.1], pValue: [1e-6, 1e-9, 0.7] })
 */
export function plotMA(result: MAData, options?: PlotVolcanoOptions): Figure {
  const caller = "plotMA";
  const given = result as Partial<MAData> | undefined;
  const xLabel = given?.values === "counts" ? "Mean expression (log₂ counts per million)" : "Mean expression";
  const rules = { ...axesRules(xLabel, effectLabel(given), 600, 480), ...FEATURE_OPTIONS };
  const { look, fdr, minEffect, labels, ...settings } = readFigure(caller, options, rules);
  const tested = readTestedFeatures(caller, given, fdr, minEffect, labels);
  const means = readVector(caller, "result.meanExpression", given?.meanExpression);
  requireSameLength(caller, { estimate: result.estimate, meanExpression: means });
  const features = tested.filter(({ index }) => Number.isFinite(means[index]));
  if (features.length === 0) throw nothingToDraw(caller, "no tested feature has a mean expression");

  const edge = edgeOf(features, minEffect);
  const across = domainOf(
    caller,
    features.map(({ index }) => means[index]),
  );
  const placing: Placing = {
    xOf: ({ index }) => means[index],
    yOf: ({ estimate }) => Math.max(-edge, Math.min(edge, estimate)),
    pixel: [(across[1] - across[0]) / settings.width, edge / settings.height],
    pointing: ({ estimate }) => (Number.isFinite(estimate) ? undefined : 90 - 90 * Math.sign(estimate)),
  };
  const guides = [ruleY(minEffect > 0 ? [-minEffect, 0, minEffect] : [0], GUIDE)];
  return draw(caller, {
    ariaLabel: "MA plot",
    look,
    legend: featureLegend(features, fdr, minEffect, placing),
    ...numberAxes(settings, across, domainOf(caller, [-edge, edge])),
    marks: featureMarks(caller, features, labels, placing, guides),
  });
}
