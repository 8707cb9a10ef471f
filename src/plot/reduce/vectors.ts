import type { Figure } from "#dom";
import {
  countOf,
  EigengeneError,
  inCode,
  is,
  type MatrixLike,
  option,
  readFiniteMatrix,
  relyingOn,
  type Rules,
  say,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import type { PrcompResult } from "../../explore/index.js";
import { requireKind } from "../input.js";
import { type AxesOptions, axesRules, type FigureOptions, figureRules, readFigure } from "../size.js";
import { drawVectors } from "./arrows.js";
import { chooseComponents, componentName, readLoadings, variableName } from "./components.js";

export interface PlotCorrelationCircleOptions extends FigureOptions {
  /** The components across and up, counting from 0. By default, the first two. */
  components?: [across: number, up: number];
  /** How many variables get an arrow and a name, the longest first. By default, 15. The others are points. */
  top?: number;
}

const CIRCLE_OPTIONS = {
  ...figureRules(500, 484),
  components: is.arrayOf(is.integer({ min: 0 })).or([0, 1]),
  top: is.integer({ min: 1, max: 200 }).or(15),
} satisfies Rules<PlotCorrelationCircleOptions>;

const MOST_ARROWS = 200;

/**
 * Each variable's correlations with two principal components, like factoextra's `fviz_pca_var`. The nearer to the
 * circle, the more of it these two explain. It refuses components that were not centred.
 *
 * @example
 * plotCorrelationCircle(prcomp({ height: [1, 2, 4, 7], weight: [2, 1, 5, 6], age: [9, 3, 4, 1] }, { scale: true }))
 */
export function plotCorrelationCircle(pca: PrcompResult, options?: PlotCorrelationCircleOptions): Figure {
  const caller = "plotCorrelationCircle";
  return relyingOn(caller, pca, () => {
    requireKind(caller, pca, ["prcomp"], "prcomp");
    const { components, top, ...settings } = readFigure(caller, options, CIRCLE_OPTIONS);
    const loadings = readLoadings(caller, pca);
    const both = chooseComponents(caller, loadings, components);
    if (!pca.center) {
      throw new EigengeneError("invalid-argument", caller, "correlations need components that are centred.", [
        inCode("use plotLoadings"),
      ]);
    }
    const [x, y] = both.map((own) =>
      columnOf(loadings, own).map((loading, at) => (loading * pca.sdev[own]) / pca.variableSdev[at] || 0),
    );
    const [xLabel, yLabel] = both.map((own) => `Correlation with ${componentName(pca, loadings, own)}`);
    const nameOf = (variable: number): string => variableName(loadings, variable);
    return drawVectors(caller, { x, y, nameOf, top, shape: "circle" }, { ...settings, xLabel, yLabel });
  });
}

/**
 * Each row of a matrix of two finite columns as an arrow from the origin, with its name if it has one. Both axes have
 * one scale.
 *
 * @example
 * plotVectors(matrix([[3, 1], [1, 2], [4, 3]], { rowNames: ["a", "b", "a + b"] }))
 */
export function plotVectors(vectors: MatrixLike, options?: AxesOptions): Figure {
  const matrix = readFiniteMatrix("plotVectors", "vectors", vectors);
  const { rows, cols, rowNames, colNames: [xLabel, yLabel] = ["x", "y"] } = matrix;
  if (cols !== 2 || rows > MOST_ARROWS) {
    const problem = say`${option("vectors")} has ${countOf(rows, "row")} and ${countOf(cols, "column")}.`;
    throw new EigengeneError("shape-mismatch", "plotVectors", problem, [
      `give up to ${MOST_ARROWS} rows of two numbers`,
    ]);
  }
  const settings = readFigure("plotVectors", options, axesRules(xLabel, yLabel, 440, 400));
  const [x, y] = [columnOf(matrix, 0), columnOf(matrix, 1)];
  return drawVectors(
    "plotVectors",
    { x, y, nameOf: (row) => rowNames?.[row] ?? "", top: rows, shape: "arrows" },
    settings,
  );
}
