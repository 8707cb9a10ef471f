// The figures of a cross-validation and of its permutation test.
import { cell, line, ruleX, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import { countOf, EigengeneError, inCode, relyingOn, say } from "../../core/index.js";
import { rowSums } from "../../describe/index.js";
import type { ClassValidation, CrossValidation, PlsdaModel, PlsModel, SurvivalValidation } from "../../learn/index.js";
import { survfit } from "../../models/index.js";
import { domainOf, numberAxes } from "../axes.js";
import { ACCENT_COLOR, MAIN_COLOR, MUTED_COLOR } from "../colors.js";
import { histogramPanel } from "../distribution/bars.js";
import { draw, MARGINS } from "../figure.js";
import { nothingToDraw, readCoordinate, requireKind } from "../input.js";
import { fitLabel, FONT_SIZE, marginFor } from "../labels.js";
import { drawSurvival } from "../outcomes/survival.js";
import { pointLayer } from "../points/layer.js";
import { type AxesOptions, axesRules, readFigure } from "../size.js";
import { verdictNotes } from "./verdict.js";

/**
 * A histogram of the scores that shuffled responses reach, with a line at that of the true ones. It needs a result that
 * was made with `permutations`.
 *
 * @example
 * const x = [[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]];
 * plotPermutation(plsda(x, ["a", "a", "a", "b", "b", "b"], { permutations: 99 }));
 */
export function plotPermutation(
  result: PlsModel | PlsdaModel | CrossValidation | SurvivalValidation,
  options?: AxesOptions,
): Figure {
  return relyingOn("plotPermutation", result, () => {
    const caller = "plotPermutation";
    requireKind(caller, result, ["pls", "plsda", "oplsda", "crossValidation"], "pls, plsda, oplsda or crossValidate");
    const given = result.kind === "crossValidation" ? result.permuted : result.permutation?.q2;
    if (!given) throw nothingToDraw(caller, "the result was made without the option permutations");
    const permuted = readCoordinate(caller, "permutations", given);
    const [name, scores] =
      "q2" in result
        ? ["Q²", result.q2]
        : "concordance" in result
          ? ["concordance", result.concordance]
          : ["balanced accuracy", result.balancedAccuracy];
    const score = typeof scores === "number" ? scores : scores[scores.length - 1];

    const { look, ...settings } = readFigure(caller, options, axesRules(`Cross-validated ${name}`, "Count", 520, 300));
    const panel = histogramPanel(
      caller,
      permuted,
      settings,
      ruleX([score], { stroke: ACCENT_COLOR, strokeWidth: 2.5 }),
    );
    return draw(caller, {
      ariaLabel: `Permutation test of ${name}`,
      look,
      legend: [
        { label: countOf(permuted.length, "permutation"), color: MAIN_COLOR, shape: "square" },
        { label: "True order", color: ACCENT_COLOR, shape: "line" },
        ...verdictNotes(result),
      ],
      ...panel,
      x: { ...panel.x, domain: domainOf(caller, panel.x?.domain as number[], [score]) },
    });
  });
}

/** More would leave a cell no room for its count. */
const MOST_CLASSES = 50;

/**
 * The true classes of a `crossValidate` against the predicted ones. A cell is shaded by its share of the true class, so
 * that a rare class which is always missed stands out. It refuses a regression.
 *
 * @example
 * plotConfusion(crossValidate("lda", [[1, 2], [2, 1], [2, 3], [6, 5], [7, 7], [8, 6]], ["a", "a", "a", "b", "b", "b"]))
 */
export function plotConfusion(result: ClassValidation, options?: AxesOptions): Figure {
  return relyingOn("plotConfusion", result, () => {
    const caller = "plotConfusion";
    requireKind(caller, result, ["crossValidation"], "crossValidate");
    if (!result.confusion) throw nothingToDraw(caller, "a regression has no classes");
    const { cols, colNames = [], data } = result.confusion;
    if (cols > MOST_CLASSES) {
      const problem = say`${{ classes: cols }} classes are more than ${{ limit: MOST_CLASSES }}.`;
      const remedies = [inCode("give the confusion matrix to plotHeatmap")];
      throw new EigengeneError("limit-exceeded", caller, problem, remedies);
    }
    const side = Math.max(300, 32 * cols);
    const rules = axesRules("Predicted class", "True class", side + 160, side + 60);
    const { look, width, height, xLabel, yLabel } = readFigure(caller, options, rules);

    const sizes = rowSums(result.confusion);
    const cells = Array.from(data, (count, at) => {
      const y = Math.floor(at / cols);
      return { x: at % cols, y, count, share: count / sizes[y] };
    });
    const names = colNames.map((name) => fitLabel(name, 0.3 * Math.min(width, height)));
    const margin = marginFor(names) + 2 * FONT_SIZE;
    const isUpright = marginFor(names) - 12 > (width - margin - MARGINS.marginRight) / cols;
    const axis = {
      type: "band",
      tickSize: 0,
      padding: 0.03,
      tickFormat: (code: number): string => names[code],
    } as const;
    return draw(caller, {
      ariaLabel: "Confusion matrix",
      look,
      legend: verdictNotes(result),
      width,
      height,
      marginTop: 10,
      marginLeft: margin,
      marginBottom: isUpright ? margin : MARGINS.marginBottom,
      x: { ...axis, label: xLabel, tickRotate: isUpright ? -90 : 0 },
      y: { ...axis, label: yLabel },
      opacity: { domain: [0, 1], range: [0.06, 0.75] },
      marks: [
        cell(cells, { x: "x", y: "y", fill: MAIN_COLOR, fillOpacity: "share" }),
        text(cells, { x: "x", y: "y", text: "count", className: "counts" }),
      ],
    });
  });
}

/** The confusion of a classifier, a regression's predictions against the true values, or survival by held-out risk. */
export function plotValidation(result: CrossValidation | SurvivalValidation, options?: AxesOptions): Figure {
  if ("concordance" in result) {
    const formula = `Surv(${result.observed.start ? "start, " : ""}time, status) ~ risk`;
    return drawSurvival(
      survfit(formula, { ...result.observed, risk: result.riskGroups }),
      options,
      verdictNotes(result),
    );
  }
  if ("confusion" in result) return plotConfusion(result, options);
  const { look, ...settings } = readFigure("plot", options, axesRules("Observed", "Predicted", 460, 420));
  const { observed, predictions } = result;
  const domain = domainOf("plot", observed, predictions);
  return draw("plot", {
    ariaLabel: "Cross-validated predictions",
    look,
    legend: verdictNotes(result),
    ...numberAxes(settings, domain, domain),
    marks: [
      line(domain, { x: domain, y: domain, stroke: MUTED_COLOR, strokeDasharray: "4 3" }),
      pointLayer(observed, predictions, { colorOf: () => MAIN_COLOR }),
    ],
  });
}
