import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  isFactor,
  isResult,
  type Labels,
  type Numbers,
  option,
  readFactor,
  readOptions,
  readVector,
  requireSameLength,
  requireWhole,
  type Rules,
  say,
  set,
  type Settings,
  warning,
} from "../../../core/index.js";
import { controlsBeside, medianOf, namedPositive, POSITIVE_OPTION, positiveLevel } from "../../../describe/index.js";
import { confLevelRule, type Interval } from "../../../inference/index.js";
import { usedLevels } from "../../design/values.js";
import { criticalValue } from "../../fit/coefficients.js";
import { type BestThreshold, bestThreshold, type RocCurve, sortedClasses, splitClasses, traceCurve } from "./curve.js";
import { type HeldOut, readHeldOut } from "./held-out.js";
import { clusteredVariance } from "./placements.js";

export interface RocOptions {
  /**
   * `"<"` if controls have the lower values, `">"` if the higher. By default `"auto"`, which compares the medians or,
   * where they tie, goes by the area. That lifts a useless predictor's area a little above a half, so give the
   * direction when you know it.
   */
  direction?: "auto" | "<" | ">";
  /** The level of the cases, which is set against all others. By default, of two, the one that is not the reference. */
  positive?: string;
  /**
   * What makes a threshold the `best`. `"youden"`, the default, is the largest sum of sensitivity and specificity.
   * `"closest"` is the nearest to 100% of both, which keeps the two more even.
   */
  criterion?: "youden" | "closest";
  /** The level of `confInt`. By default 0.95. */
  confLevel?: number;
}

export interface RocResult extends RocCurve, Diagnosed {
  kind: "roc";
  /**
   * DeLong's interval for the area. A warning says where it has no width, as when the classes are wholly apart, or is
   * `NaN`.
   */
  confInt: Interval;
  confLevel: number;
  direction: "<" | ">";
  /** The level of the controls, and that of the cases. */
  levels: string[];
  /**
   * The `threshold` that the `criterion` chose, with its `sensitivity` and `specificity`. Of equals it is the most
   * sensitive. It was chosen on these rows, so it does a little worse on new ones.
   */
  best?: BestThreshold;
  /** How many controls there are. */
  controls: number;
  /** How many cases there are. */
  cases: number;
  /** The rows that were left out as incomplete. */
  omitted: number;
  /** For `rocTest`: each row's class, which is 0 for a control, 1 for a case and -1 if the row is incomplete. */
  status: Int8Array;
  /** For `rocTest`: each row's value. */
  predictor: Float64Array;
}

const HELD_OUT_OPTIONS = {
  ...POSITIVE_OPTION,
  criterion: is.oneOf("youden", "closest").or("youden"),
  confLevel: confLevelRule(),
};

const ROC_OPTIONS = {
  direction: is.oneOf("auto", "<", ">").or("auto"),
  ...HELD_OUT_OPTIONS,
} satisfies Rules<RocOptions>;

function readSides(response: Labels, predictor: Float64Array, wanted?: string): Pick<RocResult, "levels" | "status"> {
  const classes = readFactor("roc", "response", response);
  requireSameLength("roc", { response: classes.codes, predictor });
  const codes = classes.codes.map((code, row) => (Number.isNaN(predictor[row]) ? -1 : code));
  const levels = usedLevels({ ...classes, codes });
  const positive = wanted === undefined ? positiveLevel(levels, response) : namedPositive("roc", levels, wanted);
  if (positive === undefined || levels.length < 2) {
    const problem = `the response must have two levels, controls and cases, but its complete rows have ${levels.length}.`;
    if (levels.length < 2) throw new EigengeneError("degenerate-data", "roc", problem, ["give both"]);
    const remedies = ["give the response first", say`${set("positive")} to the level of the cases`];
    throw new EigengeneError("invalid-argument", "roc", problem, remedies);
  }
  const caseCode = classes.levels.indexOf(levels[positive]);
  return {
    levels: [controlsBeside(levels, positive), levels[positive]],
    status: new Int8Array(codes.map((code) => (code < 0 ? -1 : Number(code === caseCode)))),
  };
}

function findDirection(status: Int8Array, predictor: Float64Array): "<" | ">" {
  const { controls, cases } = splitClasses(status, predictor, 1);
  // Where most values are alike, as those below a limit of detection are, the medians tie and the area decides.
  const rise = medianOf(cases) - medianOf(controls) || traceCurve(sortedClasses(status, predictor, 1)).auc - 0.5;
  return rise < 0 ? ">" : "<";
}

/**
 * The receiver operating characteristic curve of a predictor and the area under it, like pROC's `roc`, with the best
 * threshold. The controls are the level with a usual word for them, such as "healthy", or else, and in a factor, the
 * first. Incomplete rows are left out. It throws for an infinite value, and for more than two levels without
 * `positive`.
 *
 * A result of `crossValidate`, `plsda` or `oplsda` gives the curve of its held-out predictions, always with the
 * direction `"<"`. If it has `groups`, the interval counts those as independent, and not the rows (Obuchowski 1997).
 *
 * @example
 * roc([0, 0, 1, 0, 1, 1], [0.1, 0.3, 0.35, 0.4, 0.8, 0.9]).auc
 */
export function roc(response: Labels, predictor: Numbers, options?: RocOptions): RocResult;
export function roc(validated: HeldOut, options?: Omit<RocOptions, "direction">): RocResult;
export function roc(first: Labels | HeldOut, second?: Numbers | RocOptions, third?: RocOptions): RocResult {
  if (!isResult(first) || isFactor(first)) {
    return curveOf(first as Labels, second as Numbers, readOptions("roc", third, ROC_OPTIONS));
  }
  const settings = readOptions("roc", second, HELD_OUT_OPTIONS);
  const { groups } = first as HeldOut;
  const { response, predictor, positive } = readHeldOut(first as HeldOut, settings.positive);
  requireWhole("roc", !groups || groups.length === predictor.length);
  // To turn a model that predicts backwards the other way round would be to learn from the samples that were held out.
  return curveOf(response, predictor, { ...settings, positive, direction: "<" }, groups);
}

function curveOf(
  response: Labels,
  predictor: Numbers,
  settings: Settings<typeof ROC_OPTIONS>,
  groups?: Int32Array,
): RocResult {
  const { confLevel, direction: wanted, positive, criterion } = settings;
  const values = readVector("roc", "predictor", predictor).slice();
  const infinite = values.findIndex((value) => Math.abs(value) === Infinity);
  if (infinite >= 0) {
    const message = say`${option("predictor")}[${infinite}] is ${values[infinite]}, but must be finite. Its ranks give the same area.`;
    throw new EigengeneError("non-finite", "roc", message);
  }
  const { levels, status } = readSides(response, values, positive);
  const direction = wanted === "auto" ? findDirection(status, values) : wanted;
  const sorted = sortedClasses(status, values, direction === "<" ? 1 : -1);
  const curve = traceCurve(sorted);
  if (groups) curve.variance = clusteredVariance(status, values, groups);
  if (direction === ">") curve.thresholds = curve.thresholds.map((threshold) => 0 - threshold);

  const [controls, cases] = [sorted.controls.length, sorted.cases.length];
  const reach = criticalValue(confLevel, Infinity) * Math.sqrt(curve.variance);
  const diagnostics = [];
  if (reach === 0) {
    const problem = "The classes are wholly apart or wholly tied, so the interval has no width and misleads.";
    diagnostics.push(warning("degenerate-interval", problem));
  }
  if (Number.isNaN(reach)) {
    diagnostics.push(warning("no-interval", "One class has a single member, so there is no interval."));
  }
  return {
    kind: "roc",
    ...curve,
    confInt: [Math.max(curve.auc - reach, 0), Math.min(curve.auc + reach, 1)],
    confLevel,
    direction,
    levels,
    best: bestThreshold(curve, criterion),
    controls,
    cases,
    omitted: status.length - controls - cases,
    ...diagnosed(diagnostics),
    status,
    predictor: values,
  };
}
