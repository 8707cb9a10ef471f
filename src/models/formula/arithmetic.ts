// The arithmetic that a formula may hold, with the derivatives that a nonlinear fit needs.

export interface MathFunction {
  value: (x: number) => number;
  slope: (x: number) => number;
}

export interface Operator {
  value: (a: number, b: number) => number;
  leftSlope: (a: number, b: number) => number;
  rightSlope: (a: number, b: number) => number;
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

export const OPERATORS: Readonly<Record<string, Operator>> = {
  "+": { value: (a, b) => a + b, leftSlope: () => 1, rightSlope: () => 1 },
  "-": { value: (a, b) => a - b, leftSlope: () => 1, rightSlope: () => -1 },
  "*": { value: (a, b) => a * b, leftSlope: (_, b) => b, rightSlope: (a) => a },
  "/": { value: (a, b) => a / b, leftSlope: (_, b) => 1 / b, rightSlope: (a, b) => -a / b / b },
  "^": {
    value: (a, b) => a ** b,
    leftSlope: (a, b) => b * a ** (b - 1),
    rightSlope: (a, b) => (a === 0 ? 0 : a ** b * Math.log(a)),
  },
};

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
