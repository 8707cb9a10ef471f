// One four-parameter logistic curve, and whether its data determine it: DeLean, Munson and Rodbard (1978), "Simultaneous
// analysis of families of sigmoidal curves".
import { countOf, EigengeneError, say, set } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { fCdf } from "../../distributions/index.js";
import { criticalValue } from "../fit/coefficients.js";
import { guessLogistic, type Logistic, meansByDose, shareAt } from "./dose-start.js";
import { levenbergMarquardt, pointAt } from "./minimize.js";
import { type NlsFit, problemOf, readCurveModel, summarizeCurve } from "./nls.js";

/**
 * Whether the data determine a curve. Any shape but `"complete"` comes with a warning.
 *
 * - `"complete"`: the response reaches both plateaus.
 * - `"flat"`: it does not clearly change with the dose.
 * - `"no-plateau"`: it still changes at the highest dose, or already at the lowest. Test more doses, or hold that
 *   plateau.
 * - `"step"`: it changes between two doses, and none shows the slope. Test doses between them, or hold `hill`.
 * - `"misfit"`: it changes, but not as the values that were held allow. Leave those free.
 */
export type CurveShape = "complete" | "flat" | "no-plateau" | "step" | "misfit";

/** One curve. Its estimates and limits are `NaN` where the data do not determine it. */
export interface DoseCurve {
  /** The level of `by`, or `"all"`. */
  label: string;
  n: number;
  /** The dose at which the response is halfway between the plateaus, whatever they are. */
  ec50: number;
  /** The lower limit of `ec50`. The interval is symmetric on the log scale. */
  lower: number;
  /** The upper limit of `ec50`. */
  upper: number;
  /** The slope, which is negative for a response that falls. */
  hill: number;
  /** The lower plateau, also where the response falls. */
  bottom: number;
  /** The higher plateau. */
  top: number;
  /** Whether the response reaches both plateaus, and otherwise what is wrong: see `CurveShape`. */
  shape: CurveShape;
  /** The doses that were fitted. */
  dose: Float64Array;
  /** The response at each of them. */
  response: Float64Array;
  /**
   * The `nls` fit of `response` on `dose`, with the coefficients `bottom`, `top`, `logEc50` and `hill` but for any that
   * was held.
   */
  fit: NlsFit;
}

export interface DoseData {
  label: string;
  dose: Float64Array;
  response: Float64Array;
  weights?: Float64Array;
}

export const CALLER = "doseResponse";

const PARAMETERS = ["bottom", "top", "logEc50", "hill"] as const;

/** A curve that has a minimum reaches it in a tenth of these. */
const MOST_STEPS = 200;

/** A plateau is seen if a dose comes within this share of the span from it. */
const NEAR_PLATEAU = 0.15;

/** A dose shows the slope if it is this far from both plateaus. */
const ON_SLOPE = 0.02;

/** An interval that reaches this many times either way says nothing. */
const WIDEST_INTERVAL = 1e4;

const SIGNIFICANCE = 0.05;

/** With hardly more rows than parameters no test can tell. A curve that leaves less than this share of the variance stands. */
const UNEXPLAINED = 0.03;

function formulaOf(held: Partial<Logistic>): string {
  const [bottom, top, logEc50, hill] = PARAMETERS.map((name) => (held[name] === undefined ? name : `(${held[name]})`));
  return `response ~ ${bottom} + (${top} - ${bottom}) / (1 + exp(${hill} * (${logEc50} - log(dose))))`;
}

/** Whether the curve fits no better than one mean, by the F test. Held plateaus may cost it more than its slope gains. */
function isFlat({ response, weights }: DoseData, { sigma, dfResidual, coefficients }: NlsFit): boolean {
  const own = weights ?? response.map(() => 1);
  const mean = sumOf(response.map((value, row) => value * own[row])) / sumOf(own);
  const squares = sumOf(response.map((value, row) => own[row] * ((value - mean) / sigma) ** 2));
  const df = Math.max(coefficients.length - 1, 1);
  if (dfResidual < UNEXPLAINED * squares) return false;
  return sigma > 0 && fCdf(Math.max(squares - dfResidual, 0) / df, df, dfResidual, false) > SIGNIFICANCE;
}

function shapeOf(doses: number[], curve: Logistic, held: Partial<Logistic>): CurveShape {
  const shares = doses.map((dose) => shareAt(curve, dose));
  const ends = [shares[0], shares[shares.length - 1]];
  const hasBottom = held.bottom !== undefined || Math.min(...ends) < NEAR_PLATEAU;
  const hasTop = held.top !== undefined || Math.max(...ends) > 1 - NEAR_PLATEAU;
  // A dose of 0 shows its plateau, but not where the response leaves that.
  const hasMiddle =
    curve.logEc50 >= Math.log(doses[0] || doses[1]) && curve.logEc50 <= Math.log(doses[doses.length - 1]);
  if (!hasBottom || !hasTop || !hasMiddle) return "no-plateau";
  return shares.some((share) => share > ON_SLOPE && share < 1 - ON_SLOPE) ? "complete" : "step";
}

export function fitDoseCurve(data: DoseData, held: Partial<Logistic>, level: number): DoseCurve {
  const { label, dose, response, weights } = data;
  const names = PARAMETERS.filter((name) => held[name] === undefined);
  const byDose = meansByDose(dose, response, weights);
  const { doses } = byDose;
  const needed = Math.max(names.length, doses[0] === 0 ? 3 : 2);
  const rows = weights?.filter((weight) => weight > 0).length ?? dose.length;
  if (doses.length < needed || rows <= names.length) {
    const problem = say`the curve of ${{ label }} has ${countOf(doses.length, "dose")} in ${countOf(rows, "row")}, and needs ${needed} in ${names.length + 1}.`;
    throw new EigengeneError("degenerate-data", CALLER, problem, [
      "leave it out",
      say`${set("top")} or ${set("bottom")} if it is known`,
    ]);
  }
  const [model] = readCurveModel(formulaOf(held), { dose, response }, names, weights);
  const problem = problemOf(CALLER, model);
  const guess = guessLogistic(byDose, held);
  const flat = { bottom: byDose.means[0], top: byDose.means[0], logEc50: Math.log(doses[1]), hill: 1 };
  const start = pointAt(
    problem,
    Float64Array.from(names, (name) => (guess ?? flat)[name]),
  );
  if (!start) {
    throw new EigengeneError("non-finite", CALLER, "the responses are too large for floating point. Rescale them.");
  }
  const minimum = levenbergMarquardt(problem, start, MOST_STEPS);
  const fit = summarizeCurve(model, problem, names, minimum, []);

  const curve = { ...flat, ...held };
  names.forEach((name, k) => (curve[name] = minimum.parameters[k]));
  const reach = criticalValue(level, fit.dfResidual) * fit.coefficients[names.indexOf("logEc50")].stdError;
  let found = !guess || isFlat(data, fit) ? "flat" : shapeOf(doses, curve, held);
  const canBeFreed = names.length < PARAMETERS.length && doses.length >= PARAMETERS.length && rows > PARAMETERS.length;
  if (found === "flat" && canBeFreed && fitDoseCurve(data, {}, level).shape !== "flat") found = "misfit";
  const isSettled = fit.converged && fit.triangle.kept.length === names.length && reach < Math.log(WIDEST_INTERVAL);
  // With both plateaus in sight, only the slope can have run off.
  const shape = found === "complete" && !isSettled ? "step" : found;
  const isKnown = isSettled && (shape === "complete" || shape === "no-plateau");
  const known = (value: number): number => (isKnown ? value : NaN);
  const [lower, ec50, upper] = [-reach, 0, reach].map((move) => known(Math.exp(curve.logEc50 + move)));
  return {
    label,
    n: fit.n,
    ec50,
    lower,
    upper,
    hill: known(curve.hill),
    bottom: known(curve.bottom),
    top: known(curve.top),
    shape,
    dose,
    response,
    fit,
  };
}
