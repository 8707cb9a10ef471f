// From the scale on which a model is linear back to that of its response.
import type { Model } from "../design/model.js";
import { criticalValue } from "../fit/coefficients.js";
import { type Estimand, type Estimate, estimateOf } from "../fit/estimand.js";
import { limitsOfMean } from "../fit/prediction.js";
import { type Expression, spell } from "../formula/expression.js";
import { invertLink, type Link } from "../generalized/irls/families.js";

/** The response is the inverse link of `unit` times the predictor, less `shift`. */
export interface Scale {
  link: Link;
  unit: number;
  shift: number;
  /** What is measured on the predictor's scale, and on the response's. */
  names: { link: string; response: string };
}

export interface BoundedEstimate extends Estimate {
  lower: number;
  upper: number;
}

const LOG_UNITS: Record<string, number> = { log: 1, log1p: 1, log2: Math.LN2, log10: Math.LN10 };

/** `y + 1` as `y` and 1. */
function splitShift(expression: Expression): [Expression, number] {
  if (expression.type !== "chain" || expression.links.length > 1) return [expression, 0];
  const [{ operator, operand }] = expression.links;
  return operator === "+" && operand.type === "number" ? [expression.first, operand.value] : [expression, 0];
}

/** That of the link or, without one, of a logarithm or a root that the formula takes of the response. */
export function scaleOf({ response = "", recipe }: Model, link: Link): Scale {
  const plain = { link, unit: 1, shift: 0, names: { link: response, response } };
  if (response.startsWith("Surv(")) {
    return { ...plain, names: { link: "log relative hazard", response: "relative hazard" } };
  }
  if (link !== "identity") return { ...plain, names: { link: `${response} (${link} scale)`, response } };
  const call = recipe.variables[response];
  if (call.type !== "call") return plain;
  const argumentNamed = (wanted: string): Expression | undefined =>
    call.args.find(({ name }) => name === wanted)?.value;
  const argument = argumentNamed("x") ?? call.args.find(({ name }) => !name)?.value;
  const base = call.args.find(({ value }) => value !== argument)?.value;
  const isRoot = call.name === "sqrt";
  if (!argument || !(isRoot || Object.hasOwn(LOG_UNITS, call.name))) return plain;
  if (base && !(base.type === "number" && base.value > 1)) return plain;
  const [inner, shift] = splitShift(argument);
  return {
    link: isRoot ? "sqrt" : "log",
    unit: base ? Math.log(base.value) : (LOG_UNITS[call.name] ?? 1),
    shift: shift + Number(call.name === "log1p"),
    names: { link: response, response: spell(inner) },
  };
}

/** Estimates and limits on the response's scale, with errors by the tangent. */
export function toResponse<Row extends BoundedEstimate>(
  caller: string,
  rows: Row[],
  scale: Omit<Scale, "names">,
): Row[] {
  const { link, unit, shift } = scale;
  const [centers, ...limits] = (["estimate", "lower", "upper"] as const).map((field) =>
    Float64Array.from(rows, (row) => unit * row[field]),
  );
  const { means, slopes } = invertLink(caller, link, centers);
  const [lower, upper] = limitsOfMean(link, centers, limits);
  return rows.map((row, k) => {
    if (Number.isNaN(row.estimate)) return row;
    const stdError = unit * row.stdError * Math.abs(slopes[k]);
    return { ...row, estimate: means[k] - shift, stdError, lower: lower[k] - shift, upper: upper[k] - shift };
  });
}

/** What marginal means and their contrasts are worked out from. */
export interface Basis {
  estimands: Estimand[];
  df: number;
  scale: Scale;
  control: string;
}

/** Each estimand with its interval, on the scale that `type` names. */
export function meansOf({ estimands, df, scale }: Basis, level: number, type: "link" | "response"): BoundedEstimate[] {
  const linear = estimands.map((estimand) => {
    const own = estimateOf(estimand, df);
    const reach = criticalValue(level, own.df) * own.stdError;
    return { ...own, lower: own.estimate - reach, upper: own.estimate + reach };
  });
  return type === "response" ? toResponse("emmeans", linear, scale) : linear;
}
