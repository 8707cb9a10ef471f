// Chooses the penalty by cross-validation. A fold's error is what its rows add to the deviance, which serves the partial
// likelihood too: Verweij and van Houwelingen (1993), "Cross-validation in survival analysis".
import {
  countOf,
  createRng,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  is,
  type Labels,
  leaveOut,
  type MatrixLike,
  numberByAppearance,
  option,
  readFactor,
  readOptions,
  type Rules,
  runSteps,
  say,
  set,
  type Settings,
  showNumber,
  type SparseMatrix,
  warning,
} from "../../core/index.js";
import { countGroups, rowsOf, sumOf } from "../../describe/index.js";
import { withScopeSteps } from "../../engine/index.js";
import type { Survival } from "../common/follow-up.js";
import { indexOfLargest } from "../common/prediction.js";
import { requireOnePerSample } from "../common/training.js";
import { assignFolds } from "../validation/folds.js";
import { type GroupOptions, readReplicates } from "../validation/groups.js";
import { describePath, type NetPath, type PathRow } from "./glmnet.js";
import { followPaths } from "./paths.js";
import { type GlmnetOptions, NET_OPTIONS, type NetProblem, readNetProblem } from "./problem.js";

export interface CvGlmnetOptions extends GlmnetOptions, GroupOptions {
  /**
   * How many folds, `"loo"` for one to each sample, or each sample's own. By default 10. More take longer, and vary
   * less. Classes and events are shared out evenly.
   */
  folds?: number | "loo" | Labels;
  /**
   * Which penalty makes the `panel` and predicts. By default `"1se"`, the fewest variables within one standard error of
   * the least error. `"min"` finds weaker effects, and keeps more noise.
   */
  rule?: "1se" | "min";
  /** Decides the folds. By default 1. */
  seed?: number;
}

export interface ValidatedRow extends PathRow {
  /** The deviance of a sample that was left out, on average. */
  error: number;
  /**
   * The standard error of `error` over the folds. For survival it is that of the gain over the empty model, since a
   * fold's deviance also follows the sizes of its risk sets.
   */
  stdError: number;
}

export interface PanelRow {
  term: string;
  estimate: number;
  /** The estimate for one standard deviation of the variable. */
  standardized: number;
}

export interface CvGlmnetFit extends NetPath {
  kind: "cvGlmnet";
  /** A row for each penalty. The least error flatters the model, since it was chosen for being the least. */
  table: ValidatedRow[];
  /** The penalty with the least error. */
  lambdaMin: number;
  /** The largest penalty whose error is within one standard error of the least. */
  lambda1se: number;
  /** The index in `lambda` of the penalty that `rule` chose, which `predict` uses. */
  chosen: number;
  /** The variables that it keeps, the strongest first. */
  panel: PanelRow[];
  /** Each sample's fold. */
  folds: Int32Array;
}

const CALLER = "cvGlmnet";

const OPTIONS = {
  ...NET_OPTIONS,
  groups: is.data().optional(),
  folds: is
    .either(is.either(is.integer({ min: 3 }), is.oneOf("loo")), is.satisfying("a label for each sample", isLabels))
    .or(10),
  rule: is.oneOf("1se", "min").or("1se"),
  seed: is.seed(),
} satisfies Rules<CvGlmnetOptions>;

function isLabels(value: unknown): value is Labels {
  return typeof value === "object" && value !== null;
}

/** Classes and events are shared out evenly, and replicates stay together. */
function foldsOf(
  { x, y, family }: NetProblem,
  settings: Settings<typeof OPTIONS>,
): { folds: Int32Array; doubts: Diagnostic[] } {
  if (isLabels(settings.folds)) {
    if (settings.groups) {
      const problem = say`${option("folds")} already says which samples stay together.`;
      throw new EigengeneError("invalid-option", CALLER, problem, [leaveOut("groups")]);
    }
    const folds = readFactor(CALLER, "folds", settings.folds).codes.slice();
    requireOnePerSample(CALLER, x, "folds", folds.length);
    if (folds.includes(-1)) {
      throw new EigengeneError("invalid-option", CALLER, say`${option("folds")} has a missing value.`);
    }
    numberByAppearance(folds);
    return { folds, doubts: [] };
  }
  const codes = family === "binomial" || family === "cox" ? Int32Array.from(y) : undefined;
  const { groups, diagnostics } = readReplicates(CALLER, settings.groups, x, family === "binomial" ? codes : undefined);
  return {
    folds: assignFolds(createRng(settings.seed), { responses: y, codes, groups }, settings.folds),
    doubts: diagnostics,
  };
}

/** Every fit must have something to learn, and the errors need a spread. */
function requireEnough({ y, weights, family }: NetProblem, folds: Int32Array): void {
  const foldsWith = (test: (value: number) => boolean): number =>
    new Set(folds.filter((_, row) => weights[row] > 0 && test(y[row]))).size;
  const refuse = (problem: string): EigengeneError =>
    new EigengeneError("degenerate-data", CALLER, `${problem}, which is too few to choose a penalty.`, [
      "use more samples",
    ]);
  if (foldsWith(() => true) < 3) throw refuse("the samples make fewer than 3 folds");
  if (family === "gaussian") return;
  const isLopsided =
    foldsWith((value) => value > 0) < 2 || (family === "binomial" && foldsWith((value) => value === 0) < 2);
  if (isLopsided) throw refuse(`only one fold has ${family === "binomial" ? "the smaller class" : "any event"}`);
}

/** The standard error is that of what each fold's error is above its entry of `origins`. */
function errorOf(
  heldOut: Float64Array,
  sizes: Float64Array,
  origins?: Float64Array,
): Pick<ValidatedRow, "error" | "stdError"> {
  const total = sumOf(sizes);
  const error = sumOf(heldOut) / total;
  // A mean that overflows in a fold is as bad as can be.
  if (!Number.isFinite(error)) return { error: Infinity, stdError: Infinity };
  const rises = heldOut.map((deviance, fold) => deviance - (origins?.[fold] ?? 0));
  const mean = sumOf(rises) / total;
  const squares = sizes.map((size, fold) => (size > 0 ? size * (rises[fold] / size - mean) ** 2 : 0));
  return { error, stdError: Math.sqrt(sumOf(squares) / total / (sizes.filter((size) => size > 0).length - 1)) };
}

function panelAt({ coefficients, scales, variables }: NetPath, chosen: number): PanelRow[] {
  const rows = Array.from(rowsOf(coefficients)[chosen]).flatMap((estimate, col) =>
    estimate === 0
      ? []
      : { term: variables.names?.[col] ?? `V${col + 1}`, estimate, standardized: estimate * scales[col] },
  );
  return rows.sort((a, b) => Math.abs(b.standardized) - Math.abs(a.standardized));
}

/**
 * Fits the path of `glmnet`, and chooses its penalty by cross-validation, like R's `cv.glmnet`. It needs three folds,
 * and two with each class or with an event. It warns if no variable is chosen.
 *
 * To learn how well the chosen model predicts, use `crossValidate("lasso", x, y)`, which chooses afresh without the
 * samples that it tests.
 *
 * @example
 * const x = { glucose: [4.8, 5.1, 5.3, 7.9, 8.4, 8.8], lactate: [1.1, 2.3, 1.6, 1.2, 2.1, 1.4] };
 * cvGlmnet(x, [31, 35, 34, 52, 58, 60]).panel;
 */
export function cvGlmnet(x: MatrixLike | SparseMatrix, y: Labels | Survival, options?: CvGlmnetOptions): CvGlmnetFit {
  const settings = readOptions(CALLER, options, OPTIONS);
  const problem = readNetProblem(CALLER, x, y, settings);
  const { folds, doubts } = foldsOf(problem, settings);
  requireEnough(problem, folds);
  const steps = withScopeSteps(CALLER, (scope) => followPaths(scope, problem, folds));
  const paths = runSteps(steps, settings.onProgress);
  const path = describePath(problem, paths);

  const sizes = new Float64Array(countGroups(folds));
  folds.forEach((fold, row) => (sizes[fold] += problem.weights[row]));
  // A fold's partial likelihood follows the sizes of its events' risk sets, whatever the model. Counted as error, that
  // spread would swamp what the variables gain.
  const origins = problem.family === "cox" ? paths.emptyHeldOut : undefined;
  const table = path.table.map((row, k) => ({ ...row, ...errorOf(paths.points[k].heldOut, sizes, origins) }));
  const least = indexOfLargest(Float64Array.from(table, ({ error }) => -error));
  const simplest = table.findIndex(({ error }) => error <= table[least].error + table[least].stdError);
  const chosen = settings.rule === "min" ? least : simplest;
  const panel = panelAt(path, chosen);
  if (table[chosen].kept <= problem.factors.filter((factor) => factor === 0).length) {
    const remedies = table[least].kept > table[chosen].kept ? [say`${set("rule", "min")} for those that may`] : [];
    doubts.push(warning("empty-panel", "No variable clearly lowers the error, so none is chosen.", ...remedies));
  }
  const summary = (name: string, { lambda, kept, error, stdError }: ValidatedRow): string =>
    `${name}: lambda ${showNumber(lambda)} keeps ${countOf(kept, "variable")}; deviance ${showNumber(error)} ± ${showNumber(stdError, 2)}`;
  return {
    kind: "cvGlmnet",
    ...path,
    description: [
      `${path.description[0]}, ${countOf(sizes.length, "fold")}`,
      summary(`Least error${settings.rule === "min" ? " (chosen)" : ""}`, table[least]),
      summary(`Within one standard error${settings.rule === "min" ? "" : " (chosen)"}`, table[simplest]),
    ],
    table,
    lambdaMin: table[least].lambda,
    lambda1se: table[simplest].lambda,
    chosen,
    panel,
    folds,
    ...diagnosed([...path.diagnostics, ...doubts]),
  };
}
