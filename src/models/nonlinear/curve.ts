// The right side of a nonlinear formula as a function of its parameters, with exact derivatives by the chain rule.
import { readModelData, requireWhole } from "../../core/index.js";
import { Evaluator, type Learnt } from "../design/evaluate.js";
import { mapFields, type ModelFrame, omitIncomplete, valuesOf } from "../design/frame.js";
import { readArguments } from "../design/transforms.js";
import { numbersOf, numeric } from "../design/values.js";
import type { DesignAt } from "../fit/contract.js";
import { applyFunction, applyOperator, FUNCTIONS, leftSlopes, OPERATORS, rightSlopes } from "../formula/arithmetic.js";
import { type Expression, namesReadBy, spell } from "../formula/expression.js";

/** An expression, in which each part that has no parameter has become a variable of the frame. It is plain data. */
export type Curve =
  | { type: "variable"; label: string }
  | { type: "parameter"; index: number }
  | { type: "function"; name: string; argument: Curve }
  | { type: "chain"; first: Curve; links: { operator: string; operand: Curve }[] };

/** A nonlinear formula applied to data. */
export interface CurveModel {
  formula: string;
  response: string;
  curve: Curve;
  frame: ModelFrame;
  /** The curve's variables, for new data. */
  recipe: { variables: Record<string, Expression>; learnt: Learnt };
}

/** A value for each row, and its derivatives by the parameters that it depends on. */
interface Dual {
  values: Float64Array;
  slopes: Map<number, Float64Array>;
}

/** Also gives the variables that the curve needs, each of which is a column of numbers. */
export function compileCurve(
  evaluator: Evaluator,
  expression: Expression,
  parameters: string[],
): { curve: Curve; variables: Record<string, Expression> } {
  const variables: Record<string, Expression> = {};
  const compile = (part: Expression): Curve => {
    const { at } = part;
    if (!namesReadBy(part).some(({ name }) => parameters.includes(name))) {
      variables[spell(part)] = part;
      return { type: "variable", label: spell(part) };
    }
    if (part.type === "name") return { type: "parameter", index: parameters.indexOf(part.name) };
    if (part.type === "parentheses") return compile(part.inner);
    if (part.type === "prefix" && part.operator !== "!") {
      return compile({ type: "chain", at, first: { type: "number", at, value: 0 }, links: [part] });
    }
    if (part.type === "chain" && OPERATORS.includes(part.links[0].operator)) {
      const links = part.links.map(({ operator, operand }) => ({ operator, operand: compile(operand) }));
      return { type: "chain", first: compile(part.first), links };
    }
    if (part.type === "call" && (part.name === "I" || Object.hasOwn(FUNCTIONS, part.name))) {
      const argument = compile(readArguments(evaluator, part, ["x"])[0]);
      return part.name === "I" ? argument : { type: "function", name: part.name, argument };
    }
    const known = Object.keys(FUNCTIONS).join(", ");
    throw evaluator.error(part, `a parameter is used in a way that has no derivative. Use + - * / ^ and ${known}.`);
  };
  return { curve: compile(expression), variables };
}

/** The slopes of a result, from those of its inputs and its own slopes by each input. */
function chainRule(inputs: [Dual, () => Float64Array][]): Dual["slopes"] {
  const result: Dual["slopes"] = new Map();
  for (const [{ slopes }, ownSlopes] of inputs) {
    if (slopes.size === 0) continue;
    const outer = ownSlopes();
    for (const [parameter, inner] of slopes) {
      const sum = result.get(parameter) ?? new Float64Array(inner.length);
      // 0 × ∞ arises where the curve has levelled off, as (ec50 / dose)^hill does at dose 0, so the slope is 0.
      for (let row = 0; row < sum.length; row++) sum[row] += outer[row] * inner[row] || 0;
      result.set(parameter, sum);
    }
  }
  return result;
}

function evaluate(curve: Curve, frame: ModelFrame, parameters: Float64Array, withSlopes: boolean): Dual {
  const filled = (value: number): Float64Array => new Float64Array(frame.rows).fill(value);
  switch (curve.type) {
    case "variable":
      requireWhole("nls", curve.label in frame.values);
      return { values: (numbersOf(valuesOf(frame, curve.label)) as Float64Array[])[0], slopes: new Map() };
    case "parameter":
      return { values: filled(parameters[curve.index]), slopes: new Map(withSlopes ? [[curve.index, filled(1)]] : []) };
    case "function": {
      const { value, slope } = FUNCTIONS[curve.name];
      const x = evaluate(curve.argument, frame, parameters, withSlopes);
      const values = applyFunction(value, x.values);
      return { values, slopes: chainRule([[x, () => (slope === value ? values : applyFunction(slope, x.values))]]) };
    }
    case "chain":
      return curve.links.reduce(
        (left, { operator, operand }) => operate(left, operator, evaluate(operand, frame, parameters, withSlopes)),
        evaluate(curve.first, frame, parameters, withSlopes),
      );
  }
}

function operate(left: Dual, operator: string, right: Dual): Dual {
  const [a, b] = [left.values, right.values];
  const values = applyOperator(operator, a, b);
  const slopes = chainRule([
    [left, () => leftSlopes(operator, a, b, values)],
    [right, () => rightSlopes(operator, a, b, values)],
  ]);
  return { values, slopes };
}

export function curveValues(curve: Curve, frame: ModelFrame, parameters: Float64Array): Float64Array {
  return evaluate(curve, frame, parameters, false).values;
}

/** The curve's values, and a column of slopes for each parameter. */
export function curveTangent(
  caller: string,
  curve: Curve,
  frame: ModelFrame,
  parameters: Float64Array,
): { values: Float64Array; columns: Float64Array[] } {
  const { values, slopes } = evaluate(curve, frame, parameters, true);
  const columns = Array.from(parameters, (_, index) => slopes.get(index) as Float64Array);
  // The curve of an edited fit may have lost a parameter.
  requireWhole(caller, columns.every(Boolean));
  return { values, columns };
}

/** Every row of the data, for variables that must each be a column of numbers. */
export function numericFrame(evaluator: Evaluator, rows: number, variables: Record<string, Expression>): ModelFrame {
  return { rows, omitted: 0, values: mapFields(variables, (part) => numeric(evaluator.numbers(part))) };
}

/** The curve and its tangent plane at new data, or without any at the rows of the fit. */
export function curveAt(caller: string, model: CurveModel, parameters: Float64Array, data: unknown): DesignAt {
  const { formula, curve, recipe } = model;
  let frame: ModelFrame = { ...model.frame, keptRows: undefined };
  if (data !== undefined) {
    const table = readModelData(caller, "data", data);
    const evaluator = new Evaluator({ caller, text: formula }, table, recipe.learnt);
    frame = omitIncomplete(caller, numericFrame(evaluator, table.rows, recipe.variables), () => true);
  }
  const { values, columns } = curveTangent(caller, curve, frame, parameters);
  return { frame, columns, predictor: values };
}
