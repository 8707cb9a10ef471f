import { dot, line } from "@observablehq/plot";
import type { Figure } from "#dom";
import { relyingOn } from "../../core/index.js";
import {
  powerAnovaTest,
  type PowerAnovaTestResult,
  powerPropTest,
  type PowerPropTestResult,
  powerTTest,
  type PowerTTestResult,
} from "../../inference/index.js";
import { evenSteps, numberAxes, showRounded } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { draw } from "../figure.js";
import { requireKind } from "../input.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";

type Design = PowerTTestResult | PowerPropTestResult | PowerAnovaTestResult;

/**
 * How the power of a design grows with its size, up to twice its own, with the size and the power that were asked for
 * or found.
 *
 * @example
 * plotPower(powerTTest({ delta: 0.5, power: 0.9 }))
 */
export function plotPower(design: Design, options?: AxesOptions): Figure {
  return relyingOn("plotPower", design, () => {
    requireKind("plotPower", design, ["power"], "powerTTest, powerPropTest or powerAnovaTest");
    const { n, power, sigLevel } = design;
    const sizes = { "two.sample": "Size of each group", "one.sample": "Sample size", paired: "Number of pairs" };
    const rules = axesRules(sizes["type" in design ? design.type : "two.sample"], "Power", 480, 340);
    const { look, ...settings } = readFigure("plotPower", options, rules);
    const largest = Math.max(10, 2 * n);
    const curve = Array.from(evenSteps([Math.min(2, n), largest], 100), (size) => [size, powerAt(design, size)]);
    const guide = [
      [0, power],
      [n, power],
      [n, 0],
    ];
    return draw("plotPower", {
      ariaLabel: design.method,
      look,
      legend: [
        { label: `Significance level ${showRounded(sigLevel)}`, color: MAIN_COLOR, shape: "line" },
        {
          label: `Power ${showRounded(power)} at n = ${Number(n.toFixed(1)).toLocaleString("en-US")}`,
          color: ACCENT_COLOR,
        },
      ],
      ...numberAxes(settings, [0, largest], [0, 1]),
      marks: [
        line(guide, { stroke: ACCENT_COLOR, strokeWidth: 1, strokeDasharray: "4 3" }),
        line(curve, { stroke: MAIN_COLOR, strokeWidth: 2.2, className: "curve" }),
        dot([[n, power]], { r: 4.5, fill: ACCENT_COLOR }),
      ],
    });
  });
}

function powerAt(design: Design, n: number): number {
  const { sigLevel, alternative } = design;
  if ("groups" in design) {
    const { groups, betweenVar, withinVar } = design;
    return powerAnovaTest({ n, sigLevel, groups, betweenVar, withinVar }).power;
  }
  const shared = { n, sigLevel, alternative, strict: design.strict };
  if ("p1" in design) return powerPropTest({ ...shared, p1: design.p1, p2: design.p2 }).power;
  return powerTTest({ ...shared, delta: design.delta, sd: design.sd, type: design.type }).power;
}
