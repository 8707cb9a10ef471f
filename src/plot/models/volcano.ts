import { ruleX, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import { domainOf, extentOf, numberAxes } from "../axes.js";
import { draw } from "../figure.js";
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

/**
 * Each feature's evidence against its estimate, like limma's `volcanoplot`, with the significant ones coloured and the
 * strongest named. The dashed line is at the largest p-value that passes `fdr`. An infinite estimate or a p-value of 0
 * is a triangle at the edge. For `colors`, the groups are `Down` and `Up`.
 *
 * @example
 * plotVolcano({ feature: ["CD3E", "LYZ", "ACTB"], estimate: [2.1, -3, 0.1], pValue: [1e-6, 1e-9, 0.7] })
 */
export function plotVolcano(result: VolcanoData, options?: PlotVolcanoOptions): Figure {
  const caller = "plotVolcano";
  const rules = { ...axesRules(effectLabel(result), "−log₁₀ p", 600, 480), ...FEATURE_OPTIONS };
  const { look, fdr, minEffect, labels, ...settings } = readFigure(caller, options, rules);
  const features = readTestedFeatures(caller, result, fdr, minEffect, labels);

  // What is infinite goes a little beyond all that is not.
  const edge = edgeOf(features, minEffect);
  const top = 1.08 * Math.max(1, extentOf(features.map(({ evidence }) => evidence))[1]);
  const placing: Placing = {
    xOf: ({ estimate }) => Math.max(-edge, Math.min(edge, estimate)),
    yOf: ({ evidence }) => Math.min(top, evidence),
    pixel: [edge / settings.width, top / settings.height],
    pointing({ estimate, evidence }) {
      if (!Number.isFinite(estimate)) return 90 * Math.sign(estimate);
      return evidence === Infinity ? 0 : undefined;
    },
  };
  const threshold = extentOf(features.filter(({ passes }) => passes).map(placing.yOf))[0];
  return draw(caller, {
    ariaLabel: "Volcano plot",
    look,
    legend: featureLegend(features, fdr, minEffect, placing),
    ...numberAxes(settings, domainOf(caller, [-edge, edge]), domainOf(caller, [0, top])),
    marks: featureMarks(caller, features, labels, placing, [
      ruleY(threshold < Infinity ? [threshold] : [], GUIDE),
      ruleX(minEffect > 0 ? [-minEffect, minEffect] : [], GUIDE),
    ]),
  });
}
