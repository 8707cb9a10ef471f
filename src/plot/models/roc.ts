import { dot, line } from "@observablehq/plot";
import type { Figure } from "#dom";
import { isRecord, relyingOn } from "../../core/index.js";
import type { RocResult } from "../../models/index.js";
import { numberAxes, showLevel, showRounded } from "../axes.js";
import { curveColor, MAIN_COLOR, MUTED_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import type { LegendEntry } from "../header.js";
import { nothingToDraw, requireKind } from "../input.js";
import { shortLabel } from "../labels.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";

const OPTIONS = axesRules("1 − specificity", "Sensitivity", 440, 412);

/** Corners closer than this are less than a pixel apart. */
const FINEST_STEP = 5e-4;

/**
 * One result of `roc`, or several in an array or by name, like pROC's `plot.roc`. Each curve has its area in the
 * legend, and a dot at its best threshold.
 *
 * @example
 * const ill = [0, 0, 0, 1, 1, 1];
 * plotRoc({ glucose: roc(ill, [4, 5, 7, 6, 8, 9]), age: roc(ill, [30, 52, 61, 44, 58, 70]) });
 */
export function plotRoc(
  curves: RocResult | readonly RocResult[] | Readonly<Record<string, RocResult>>,
  options?: AxesOptions,
): Figure {
  return relyingOn("plotRoc", curves, () => {
    const { look, ...settings } = readFigure("plotRoc", options, OPTIONS);
    const named = nameCurves(curves);
    if (named.length === 0) throw nothingToDraw("plotRoc", "there are no curves");
    for (const [, curve] of named) requireKind("plotRoc", curve, ["roc"], "roc, or several in an array or by name");
    const colorOf = (at: number): string => curveColor(at, named.length);
    const legend = named.map(([name, { auc, confInt, confLevel }], at): LegendEntry => {
      const limits = confInt.map((limit) => limit.toFixed(3)).join(" to ");
      const interval = confInt.every(Number.isFinite) ? ` (${showLevel(confLevel)} interval ${limits})` : "";
      return {
        label: `${name && `${shortLabel(name)}: `}AUC ${auc.toFixed(3)}${interval}`,
        group: name,
        color: colorOf(at),
        shape: "line",
      };
    });
    const [[, { best }]] = named;
    if (best && named.length === 1) {
      const rates = `sensitivity ${best.sensitivity.toFixed(2)}, specificity ${best.specificity.toFixed(2)}`;
      legend.push({ label: `Threshold ${showRounded(best.threshold)}: ${rates}`, color: MAIN_COLOR });
    }
    const thresholds = named.flatMap(([, { best }], at) => {
      return best ? { x: 1 - best.specificity, y: best.sensitivity, color: colorOf(at) } : [];
    });
    const { x, ...axes } = numberAxes(settings, [-0.01, 1.01], [-0.01, 1.01]);
    return draw("plotRoc", {
      ariaLabel: "ROC curve",
      look,
      legend,
      ...axes,
      x: { ...x, grid: true },
      marginTop: 14,
      marks: [
        line([0, 1], { x: [0, 1], y: [0, 1], stroke: MUTED_COLOR, strokeDasharray: "4 3" }),
        named.map(([, curve], at) =>
          line(cornersOf(curve), { stroke: colorOf(at), strokeWidth: 2, className: "curve" }),
        ),
        dot(thresholds, { x: "x", y: "y", fill: "color", r: 4.5, className: "best" }),
      ],
    });
  });
}

function nameCurves(curves: unknown): [string, RocResult][] {
  if (Array.isArray(curves)) return curves.map((curve, at) => [`Curve ${at}`, curve as RocResult]);
  const isNamed = isRecord(curves) && typeof curves.kind !== "string";
  return isNamed ? Object.entries(curves as Record<string, RocResult>) : [["", curves as RocResult]];
}

function cornersOf({ sensitivities, specificities }: RocResult): [number, number][] {
  const corners: [number, number][] = [];
  for (const [at, y] of sensitivities.entries()) {
    const x = 1 - specificities[at];
    const [lastX, lastY] = corners.at(-1) ?? [Infinity, Infinity];
    if (Math.abs(x - lastX) + Math.abs(y - lastY) >= FINEST_STEP || at === sensitivities.length - 1) {
      corners.push([x, y]);
    }
  }
  return corners;
}
