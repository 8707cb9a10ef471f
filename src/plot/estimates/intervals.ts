// The results that are drawn as estimates with their intervals.
import type { Figure } from "#dom";
import { EigengeneError, inCode, relyingOn } from "../../core/index.js";
import type { ChisqTestResult, DunnResult, EffectSize, TestResult } from "../../inference/index.js";
import {
  type AnyFit,
  confint,
  type ContrastResult,
  type FirthFit,
  type MarginalMeans,
  type MlmFit,
  type TukeyResult,
} from "../../models/index.js";
import { showInterval, showLevel, showPValue, showRounded } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { plotExpected } from "../distribution/counts.js";
import { requireKind } from "../input.js";
import type { FigureOptions, LogScaleOptions } from "../size.js";
import { drawIntervals, type Intervals } from "./interval-lines.js";
import { coefficientName, termVariables } from "./terms.js";

/**
 * The differences between means that `tukeyHSD` found, with their intervals. Those that exclude 0 stand out.
 *
 * @example
 * plotTukey(tukeyHSD(aov("y ~ feed", { y: [3, 4, 5, 8, 9, 9, 4, 6, 5], feed: [..."aaabbbccc"] })))
 */
export function plotTukey(result: TukeyResult, options?: FigureOptions): Figure {
  return relyingOn("plotTukey", result, () => {
    requireKind("plotTukey", result, ["tukeyHSD"], "tukeyHSD");
    const { comparisons, confLevel } = result;
    const hasOneTerm = comparisons.every(({ term }) => term === comparisons[0].term);
    const rows = comparisons.map(({ term, contrast, diff, lower, upper }) => {
      return { name: hasOneTerm ? contrast : `${term}: ${contrast}`, estimate: diff, lower, upper };
    });
    const label = `Difference in means, ${showLevel(confLevel)} family-wise interval`;
    return drawIntervals("plotTukey", { rows, label, reference: 0 }, options);
  });
}

/** A half is as far from no effect as a double. */
const RATIO = { reference: 1, log: true };

/** "day 7: treated", for a row in the level `group` of the factors `by`. */
function nameIn(by: string[], group: string | undefined, name: string): string {
  return group === undefined ? name : `${by.join(":")} ${group}: ${name}`;
}

export function plotMarginalMeans({ means, by, level, description }: MarginalMeans, options?: LogScaleOptions): Figure {
  const rows = means.map((mean) => ({ ...mean, name: nameIn(by, mean.by, mean.label) }));
  const label = `Mean, ${showLevel(level)} interval`;
  return drawIntervals("plot", { rows, label, title: description[0], legend: [], log: false }, options);
}

export function plotContrast(result: ContrastResult, options?: LogScaleOptions): Figure {
  const { comparisons, measure, level, adjust, description } = result;
  const rows = comparisons.map((row) => ({ ...row, name: nameIn(result.by, row.by, row.contrast) }));
  const interval = `${showLevel(level)} ${adjust === "none" ? "" : "family-wise "}interval`;
  const label = `${measure[0].toUpperCase()}${measure.slice(1)}, ${interval}`;
  const scale = measure === "difference" ? { reference: 0 } : RATIO;
  return drawIntervals("plot", { rows, label, title: description[0], ...scale }, options);
}

export function plotFirth(fit: FirthFit, options?: FigureOptions): Figure {
  const { coefficients, confLevel } = fit;
  const rows = coefficients.map((row) => ({ ...row, name: coefficientName(row.term, termVariables(fit.model)) }));
  return drawIntervals("plot", { rows, label: `Log odds, ${showLevel(confLevel)} interval`, reference: 0 }, options);
}

/** The estimates of any fit, with their 95% intervals. */
export function plotCoefficients(fit: AnyFit | MlmFit, options?: FigureOptions): Figure {
  const { model } = fit.kind === "mlm" ? Object.values(fit.fits)[0] : fit;
  const variables = "design" in model ? termVariables(model) : [];
  const rows = confint(fit as AnyFit, { level: 0.95 }).map((limits, k) => {
    const response = fit.kind === "mlm" ? `${fit.coefficients[k].response} ~ ` : "";
    const name = response + coefficientName(limits.term, variables);
    return { ...limits, name, estimate: fit.coefficients[k].estimate };
  });
  return drawIntervals("plot", { rows, label: "Estimate, 95% interval", reference: 0 }, options);
}

export function plotEffectSize(result: EffectSize, options?: LogScaleOptions): Figure {
  return drawIntervals("plot", { reference: 0, ...oneInterval(result, result.estimate, result.method) }, options);
}

export function plotTest(result: TestResult | ChisqTestResult | DunnResult, options?: LogScaleOptions): Figure {
  if ("expected" in result) return plotExpected(result, options);
  if ("comparisons" in result) return plotDunn(result, options);
  const { method, confInt, confLevel, labels, nullValue, pValue } = result;
  if (!confInt || confLevel === undefined || result.estimate === undefined) {
    const problem = `this result (${method}) has no interval to draw.`;
    const remedies = [
      inCode("draw its data with plotBox, plotScatter, plotCounts or plotQQ"),
      inCode("print it with format"),
    ];
    throw new EigengeneError("invalid-argument", "plot", problem, remedies);
  }
  // The interval of two estimates is that of their difference.
  const [first, second = 0] = [result.estimate].flat();
  const single = oneInterval({ confInt, confLevel }, first - second, labels.parameter ?? "Estimate");
  const reference = typeof nullValue === "number" ? nullValue : undefined;
  const legend = [...(single.legend ?? []), { label: showPValue(pValue) }];
  return drawIntervals("plot", { ...single, reference, legend, title: method }, options);
}

/** Dunn's test has no intervals, so each line runs from 0 to the statistic. */
function plotDunn({ comparisons, method }: DunnResult, options?: FigureOptions): Figure {
  const rows = comparisons.map(({ contrast, statistic: z, pAdj }) => {
    return { name: contrast, estimate: z, lower: Math.min(z, 0), upper: Math.max(z, 0), standsOut: pAdj < 0.05 };
  });
  const legend = [
    { label: "Adjusted p < 0.05", color: ACCENT_COLOR },
    { label: "Adjusted p ≥ 0.05", color: MAIN_COLOR },
  ];
  const label = "Difference in mean ranks, in standard errors";
  return drawIntervals("plot", { rows, label, reference: 0, legend, title: method }, options);
}

function oneInterval(
  { confInt, confLevel }: Pick<EffectSize, "confInt" | "confLevel">,
  estimate: number,
  label: string,
): Intervals {
  const interval = `${showLevel(confLevel)} interval ${showInterval(confInt)}`;
  const legend = [{ label: `Estimate ${showRounded(estimate, confInt)}, ${interval}` }];
  const rows = [{ name: "", estimate, lower: confInt[0], upper: confInt[1] }];
  return { rows, label, legend, ...(/\bratio\b/i.test(label) && RATIO) };
}
