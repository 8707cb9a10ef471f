import {
  type AsyncSteps,
  countOf,
  EigengeneError,
  is,
  leaveOut,
  type Matrix,
  option,
  say,
  set,
  type Supervision,
  withNames,
} from "../../core/index.js";
import { principalComponents } from "../components/components.js";
import { covariateBasis } from "../components/covariates.js";
import { type Projection, SCORES } from "../components/passes.js";
import { type Context, fitToData, type OptionsOf, type StepOutcome, type SettingsOf, step } from "../step.js";
import { SELECT_GENES, variableGenesOf } from "./select-genes.js";
import { onlyCells } from "./shared.js";

export interface CellPca {
  kind: "cellPca";
  /** Cells × components. */
  scores: Matrix;
  /** Variable genes × components. */
  rotation: Matrix;
  /** The variance of each component. */
  variance: Float64Array;
  /** Each component's share of all the variance in the variable genes, from 0 to 1. */
  varianceExplained: Float64Array;
}

export const USUAL_COMPONENTS = 50;

const USUAL_SCALE_MAX = 10;

export interface CellPcaOptions extends OptionsOf<typeof PCA.options>, Supervision {}

const OPTIONS = {
  /**
   * How many principal components to compute. Later steps use them all: more tell finer types apart, and take longer.
   * The first ten are the same however many are computed. By default, 50.
   */
  components: {
    rule: is.integer({ min: 1 }).optional(),
    takes: "number",
    help: "how many principal components to compute",
    usual: USUAL_COMPONENTS,
    label: "Components",
  },
  /**
   * Whether to give each gene unit variance, so that weak genes, and their noise, count as much as strong ones. It
   * changes only the components. By default it does not.
   */
  scale: {
    rule: is.boolean().optional(),
    takes: "switch",
    help: "scale each gene to unit variance for the components",
    usual: false,
  },
  /**
   * With `scale`, values are clipped at so many standard deviations, at both ends. Less gives rare genes less weight.
   * By default, 10.
   */
  scaleMax: {
    rule: is.number({ above: 0 }).optional(),
    takes: "number",
    help: "clip scaled values at this many standard deviations",
    usual: USUAL_SCALE_MAX,
  },
  /**
   * Columns of numbers or categories whose linear effect is taken out of each gene, before any scaling. Differences
   * between types that go with them are lost too. They are the source's columns, or else quality metrics such as
   * `total_counts` and `percent_mito`. It changes only the components. By default, none.
   */
  regressOut: {
    rule: is.arrayOf(is.string()).optional(),
    takes: "list",
    help: "the columns to regress out for the components, such as total_counts",
  },
};

type Settings = SettingsOf<typeof OPTIONS>;

export const PCA = step({
  title: "Principal components",
  embedding: "X_pca",
  options: OPTIONS,
  needs({ scale, scaleMax }, caller) {
    if (scale || scaleMax === undefined) return ["selectGenes"];
    const problem = say`${option("scaleMax")} is for scaled genes.`;
    throw new EigengeneError("invalid-option", caller, problem, [set("scale", true), leaveOut("scaleMax")]);
  },
  phases: { regression: [0, 0.15], covariance: [0.15, 0.6], components: [0.6, 0.75], scores: [0.75, 1] },

  async *run(context, settings) {
    const { result: fitted, ...outcome } = yield* fitComponents(context, settings);
    const { projection, ...axes } = fitted;
    const { cells } = context.view();
    const { cols, colNames } = axes.rotation;
    const { scores: data } = yield* context.pass(SCORES, { ...projection, cells });
    const result: CellPca = { ...axes, scores: { rows: cells, cols, data, colNames } };
    return { ...outcome, result, embeddings: { X_pca: result.scores } };
  },
});

/** In place of the scores, what works them out. */
export type FittedComponents = Omit<CellPca, "scores"> & { projection: Projection };

export async function* fitComponents(
  context: Context,
  { components: given, scale, scaleMax = USUAL_SCALE_MAX, regressOut = [] }: Settings,
): AsyncSteps<StepOutcome<Settings, FittedComponents>> {
  const { cells } = context.view();
  const genes = variableGenesOf(context);
  const reason =
    genes.length < cells ? `the data has only ${countOf(genes.length, "variable gene")}` : onlyCells(cells);
  const limits = { given, usual: USUAL_COMPONENTS, most: Math.min(genes.length, cells - 1) };
  const fitted = fitToData(context.caller, "components", limits, reason);

  const covariates = scale || regressOut.length > 0 ? yield* covariateBasis(context, regressOut) : undefined;
  const adjusting = covariates && { basis: covariates.basis, clip: scale ? scaleMax : undefined };
  fitted.diagnostics.push(...(covariates?.diagnostics ?? []));

  const components = yield* principalComponents(context, genes, fitted.used.components, adjusting);
  const rotation = components.projection.weights;
  const colNames = Array.from(components.variance, (_, component) => `PC${component + 1}`);
  withNames(rotation, { rowNames: context.resultOf(SELECT_GENES), colNames });
  return { ...fitted, result: { kind: "cellPca", rotation, ...components } };
}
