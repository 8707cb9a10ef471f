import { dot, line, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { EigengeneError, findNonFinite, readVector, relyingOn } from "../../core/index.js";
import type { ChooseKResult } from "../../explore/index.js";
import { numberAxis } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR } from "../colors.js";
import { drawPanels, type Panel } from "../figure.js";
import { requireKind } from "../input.js";
import { fitLabel } from "../labels.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";

/**
 * The sum of squares within clusters and the mean silhouette, for each number of clusters that `chooseK` tried, with a
 * line at `best`.
 *
 * @example
 * plotElbow(chooseK([[1], [2], [8], [9], [20], [21]]))
 */
export function plotElbow(choice: ChooseKResult, options?: FigureOptions): Figure {
  return relyingOn("plotElbow", choice, () => {
    const { look, width = 480, height = 460 } = readFigure("plotElbow", options, fittedRules());
    requireKind("plotElbow", choice, ["chooseK"], "chooseK");
    const { k, best } = choice;
    if (findNonFinite(readVector("plotElbow", "wss", choice.wss)) >= 0) {
      throw new EigengeneError("non-finite", "plotElbow", "a sum of squares is infinite. Rescale the data.");
    }
    const sums = k.map((clusters, at) => [clusters, choice.wss[at]]);
    // One cluster has no silhouette.
    const widths = k.map((clusters, at) => [clusters, choice.silhouette[at]]).slice(1);

    const across = { domain: [0.6, k.length + 0.4], ticks: Math.min(k.length, width / 40), tickFormat: "d" };
    const panel = (points: number[][], xLabel: string | null, yLabel: string): Panel => ({
      width,
      height: height / 2,
      marginTop: 18,
      // One margin for both, so that their numbers of clusters line up.
      marginLeft: 84,
      x: numberAxis(xLabel, across),
      y: numberAxis(fitLabel(yLabel, height / 2), { grid: true, ticks: height / 110, zero: true, nice: true }),
      marks: [
        ruleX([best], { stroke: ACCENT_COLOR, strokeDasharray: "4 3" }),
        line(points, { stroke: MAIN_COLOR }),
        dot(points, { fill: MAIN_COLOR, r: 3.5 }),
      ],
    });

    const ariaLabel = "Sum of squares and mean silhouette by number of clusters";
    const legend = [{ label: `Best silhouette: ${best} clusters`, color: ACCENT_COLOR, shape: "dashed" } as const];
    return drawPanels("plotElbow", { ariaLabel, look, legend }, [
      [panel(sums, null, "Within-cluster sum of squares")],
      [panel(widths, "Number of clusters", "Mean silhouette width")],
    ]);
  });
}
