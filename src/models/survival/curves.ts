// A curve of survival with its intervals. That of the median is Brookmeyer and Crowley's (1982), "A confidence interval
// for the median survival time": the times at which the curve's own limits reach one half.
import { type Diagnosed, type Diagnostic, fact, listSome, note, say } from "../../core/index.js";
import { criticalValue } from "../fit/coefficients.js";

/** The scale on which an interval is symmetric. */
export type ConfType = "log" | "log-log" | "plain";

export interface SurvivalCurve {
  /** The group's level, or those of several variables joined by ":". A model's curve has the index of its row. */
  label: string;
  /** How many rows the group has. A model's curve counts those of its stratum. */
  n: number;
  /** How many of them had the event. */
  events: number;
  /** The time by which half have had the event, or `NaN` if follow-up ends before that. */
  median: number;
  /** Where `lower` reaches one half, or `NaN` if it does not. */
  medianLower: number;
  /** Where `upper` reaches one half, or `NaN` if it does not. */
  medianUpper: number;
  /** The distinct times of the events, in rising order. */
  time: Float64Array;
  /** How many are at risk at each `time`. */
  atRisk: Float64Array;
  /** How many have the event at each `time`. */
  eventsAt: Float64Array;
  /** The share that survives past each `time`. */
  survival: Float64Array;
  /** The standard error of `survival`, which is `NaN` where that is 0. */
  stdError: Float64Array;
  /** The lower limit of `survival` at each `time`, which is `NaN` where that is 0. */
  lower: Float64Array;
  /** The upper limit of `survival`. */
  upper: Float64Array;
  /** The times at which rows were censored, in rising order. A model's curve has none. */
  censored?: Float64Array;
  /** The times at which rows entered, in rising order, for `Surv(start, stop, status)`. */
  entered?: Float64Array;
}

export interface SurvivalCurves extends Diagnosed {
  kind: "survfit";
  /** What the curves are, as lines of text. */
  description: string[];
  /** The time as the formula has it. */
  timeName: string;
  /** The variables whose levels are the curves' labels. */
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
