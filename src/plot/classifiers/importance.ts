import { rect, ruleX } from "@observablehq/plot";
import type { Figure } from "#dom";
import { is, relyingOn, type Rules } from "../../core/index.js";
import type { PlsdaModel, PlsModel, RandomForestModel } from "../../learn/index.js";
import { domainOf, showTick } from "../axes.js";
import { MAIN_COLOR } from "../colors.js";
import { ENDS, layOutBands } from "../distribution/bands.js";
import { DASHED } from "../distribution/bars.js";
import { draw } from "../figure.js";
import { readCoordinate, requireKind } from "../input.js";
import { variableName } from "../reduce/components.js";
import { largestFirst } from "../rows.js";
import { type FigureOptions, fittedRules, readFigure } from "../size.js";
import { verdictNotes } from "./verdict.js";

export interface PlotImportanceOptions extends FigureOptions {
  /** How many variables are shown, at most 100. By default, 20. */
  top?: number;
}

const OPTIONS = {
  top: is.integer({ min: 1, max: 100 }).or(20),
  ...fittedRules(),
} satisfies Rules<PlotImportanceOptions>;

/**
 * The variables that matter most to a model: the VIP of `pls`, `plsda` or `oplsda`, with a line at the average of 1, or
 * the importance of a random forest.
 *
 * @example
 * plotImportance(plsda({ glucose: [1, 2, 2, 6, 7, 8], lactate: [2, 1, 3, 3, 1, 2] }, ["a", "a", "a", "b", "b", "b"]))
 */
export function plotImportance(
  model: PlsModel | PlsdaModel | RandomForestModel,
  options?: PlotImportanceOptions,
): Figure {
  return relyingOn("plotImportance", model, () => {
    const caller = "plotImportance";
    requireKind(caller, model, ["pls", "plsda", "oplsda", "randomForest"], "pls, plsda, oplsda or randomForest");
    const { top, look, ...size } = readFigure(caller, options, OPTIONS);
    const isForest = model.kind === "randomForest";
    const values = isForest
      ? readCoordinate(caller, "importance", model.importance)
      : readCoordinate(caller, "vip", model.vip);
    const measure = isForest ? `Mean decrease in ${model.levels ? "Gini impurity" : "the sum of squares"}` : "VIP";
    const average = isForest ? [] : [1];

    const shown = largestFirst(values, top);
    const names = shown.map((variable) => variableName({ rowNames: model.variables.names }, variable));
    const bands = layOutBands(caller, names, { ...size, horizontal: true, breadth: 20 });
    const bars = shown.map((variable, place) => bands.bar(place, values[variable]));
    const selection = shown.length < values.length ? `, largest ${shown.length} of ${showTick(values.length)}` : "";
    const label = measure + selection;
    const marks = [rect(bars, { ...ENDS, fill: MAIN_COLOR }), ruleX([0]), ruleX(average, DASHED)];
    const panel = bands.panel(label, domainOf(caller, values, [0], average), marks);
    return draw(caller, { ariaLabel: label, look, legend: verdictNotes(model), ...panel });
  });
}
