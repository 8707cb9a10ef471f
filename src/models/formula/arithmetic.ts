// The arithmetic that a formula may hold, with the derivatives that a nonlinear fit needs.

export interface MathFunction {
  value: (x: number) => number;
  slope: (x: number) => number;
}

export const FUNCTIONS: Readonly<Record<string, MathFunction>> = {
  log: { value: Math.log, slope: (x) => 1 / x },
  log2: { value: Math.log2, slope: (x) => Math.LOG2E / x },
  log10: { value: Math.log10, slope: (x) => Math.LOG10E / x },
  log1p: { value: Math.log1p, slope: (x) => 1 / (1 + x) },
  exp: { value: Math.exp, slope: Math.exp },
  expm1: { value: Math.expm1, slope: Math.exp },
  sqrt: { value: Math.sqrt, slope: (x) => 0.5 / Math.sqrt(x) },
  abs: { value: Math.abs, slope: Math.sign },
  sin: { value: Math.sin, slope: Math.cos },
  cos: { value: Math.cos, slope: (x) => -Math.sin(x) },
  tan: { value: Math.tan, slope: (x) => Math.cos(x) ** -2 },
  asin: { value: Math.asin, slope: (x) => (1 - x * x) ** -0.5 },
  atan: { value: Math.atan, slope: (x) => 1 / (1 + x * x) },
  tanh: { value: Math.tanh, slope: (x) => Math.cosh(x) ** -2 },
  asinh: { value: Math.asinh, slope: (x) => 1 / Math.hypot(1, x) },
};

export const OPERATORS: readonly string[] = ["+", "-", "*", "/", "^"];

/** One of the `OPERATORS`, row by row. A table of functions would box every number, and take ten times as long. */
export function applyOperator(operator: string, a: Float64Array, b: Float64Array): Float64Array {
  const result = new Float64Array(a.length);
  if (operator === "+") for (let i = 0; i < a.length; i++) result[i] = a[i] + b[i];
  else if (operator === "-") for (let i = 0; i < a.length; i++) result[i] = a[i] - b[i];
  else if (operator === "*") for (let i = 0; i < a.length; i++) result[i] = a[i] * b[i];
  else if (operator === "/") for (let i = 0; i < a.length; i++) result[i] = a[i] / b[i];
  else for (let i = 0; i < a.length; i++) result[i] = b[i] === 2 ? a[i] * a[i] : a[i] ** b[i];
  return result;
}

/** `a ** (b - 1)`. Dividing `power`, which is `a ** b`, is far quicker, unless that has left the range of numbers. */
function lowerPower(a: number, b: number, power: number): number {
  return power > 1e-300 && power < Infinity && a !== 0 ? power / a : a ** (b - 1);
}

/** The derivative of an operator's result by its left operand. */
export function leftSlopes(operator: string, a: Float64Array, b: Float64Array, result: Float64Array): Float64Array {
  if (operator === "*") return b;
  const slopes = new Float64Array(a.length).fill(1);
  if (operator === "/") for (let i = 0; i < a.length; i++) slopes[i] = 1 / b[i];
  else if (operator === "^") for (let i = 0; i < a.length; i++) slopes[i] = b[i] * lowerPower(a[i], b[i], result[i]);
  return slopes;
}

/** The same by its right operand. */
export function rightSlopes(operator: string, a: Float64Array, b: Float64Array, result: Float64Array): Float64Array {
  if (operator === "*") return a;
  const slopes = new Float64Array(a.length).fill(operator === "+" ? 1 : -1);
  if (operator === "/") for (let i = 0; i < a.length; i++) slopes[i] = -result[i] / b[i];
  else if (operator === "^") for (let i = 0; i < a.length; i++) slopes[i] = a[i] === 0 ? 0 : result[i] * Math.log(a[i]);
  return slopes;
}

/** As `values.map`, which takes twice as long. */
export function applyFunction(apply: (x: number) => number, values: Float64Array): Float64Array {
  const result = new Float64Array(values.length);
  for (let i = 0; i < values.length; i++) result[i] = apply(values[i]);
  return result;
}

/** The operators that give TRUE or FALSE. */
export const RELATIONS: Readonly<Record<string, (a: number, b: number) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
  "&": (a, b) => a !== 0 && b !== 0,
  "|": (a, b) => a !== 0 || b !== 0,
};
