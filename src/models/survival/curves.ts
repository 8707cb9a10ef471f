// A curve of survival with its intervals. That of the median is Brookmeyer and Crowley's (1982), "A confidence interval
// for the median survival time": the times at which the curve's own limits reach one half.
import { type Diagnosed, type Diagnostic, fact, listSome, note, say } from "../../core/index.js";
import { criticalValue } from "../fit/coefficients.js";

/** The scale on which an interval is symmetric. */
export type ConfType = "log" | "log-log" | "plain";

export interface SurvivalCurve {
  /** The group's level, or those of several variables joined by ":". */
  label: string;
  /** The rows, and how many of them had the event. */
  n: number;
  events: number;
  /** The time by which half have had the event. Each of the three is `NaN` if its curve stays above one half. */
  median: number;
  medianLower: number;
  medianUpper: number;
  /** The times of the events. The next six have an entry for each. */
  time: Float64Array;
  atRisk: Float64Array;
  eventsAt: Float64Array;
  survival: Float64Array;
  /** These three are `NaN` where `survival` is 0. */
  stdError: Float64Array;
  lower: Float64Array;
  upper: Float64Array;
  /** In rising order, the times at which rows were censored and at which any entered late. A model's curve has neither. */
  censored?: Float64Array;
  entered?: Float64Array;
}

export interface SurvivalCurves extends Diagnosed {
  kind: "survfit";
  /** What the curves are, as lines of text. */
  description: string[];
  /** The names of the time and of the variables whose levels are the labels. */
  timeName: string;
  by: string[];
  confLevel: number;
  curves: SurvivalCurve[];
  omitted: number;
}

export interface Confidence {
  confLevel: number;
  confType: ConfType;
}

/** A product of fractions is one half to within this. */
const ROUNDING = 1e-9;

/** Each limit from the survival and how far its logarithm is moved. */
const LIMITS: Record<ConfType, (survival: number, move: number) => number> = {
  log: (survival, move) => survival * Math.exp(move),
  "log-log": (survival, move) => survival ** Math.exp(move / Math.log(survival)),
  plain: (survival, move) => survival * (1 + move),
};

/** A curve that lies at one half for a while has its median in the middle of that. */
function medianTime(time: Float64Array, survival: Float64Array): number {
  const reached = survival.findIndex((share) => share <= 0.5 + ROUNDING);
  const passed = survival.findIndex((share) => share < 0.5 - ROUNDING);
  return reached < 0 ? NaN : time[reached] / 2 + time[Math.max(reached, passed)] / 2;
}

type Estimated = "median" | "medianLower" | "medianUpper" | "time" | "survival" | "stdError" | "lower" | "upper";

/** `variances` are those of the logarithm of the survival. */
export function estimateCurve(
  time: Float64Array,
  survival: Float64Array,
  variances: Float64Array,
  { confLevel, confType }: Confidence,
): Pick<SurvivalCurve, Estimated> {
  const errors = variances.map((variance, at) => (survival[at] > 0 ? Math.sqrt(variance) : NaN));
  const reach = criticalValue(confLevel, Infinity);
  const [lower, upper] = [-reach, reach].map((side) =>
    survival.map((share, at) => Math.min(Math.max(share === 1 ? 1 : LIMITS[confType](share, side * errors[at]), 0), 1)),
  );
  return {
    median: medianTime(time, survival),
    medianLower: medianTime(time, lower),
    medianUpper: medianTime(time, upper),
    time,
    survival,
    stdError: errors.map((error, at) => error * survival[at]),
    lower,
    upper,
  };
}

/** Names the curves that pass a test, if any do. */
export function curvesWhere(
  curves: SurvivalCurve[],
  test: (curve: SurvivalCurve) => boolean,
): ReturnType<typeof fact>[] {
  const labels = curves.filter(test).map(({ label }) => label);
  return labels.length > 0 ? [fact("labels", labels, listSome(labels))] : [];
}

/** Explains each `NaN`. */
export function curveNotes(curves: SurvivalCurve[]): Diagnostic[] {
  return [
    ...curvesWhere(curves, ({ median, medianUpper }) => Number.isNaN(median + medianUpper)).map((labels) =>
      note(
        "median-not-reached",
        say`The median or its limit is NaN where follow-up ends before it is reached: ${labels}.`,
      ),
    ),
    ...curvesWhere(curves, ({ survival }) => survival.includes(0)).map((labels) =>
      note("no-survivors", say`A curve has no interval from where it falls to 0: ${labels}.`),
    ),
  ];
}
