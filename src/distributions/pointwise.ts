import type { Distribution } from "./family.js";

/** A distribution's functions of one value, which is never missing. */
export interface Formulas {
  density(x: number, log: boolean): number;
  cdf(x: number, lowerTail: boolean, log: boolean): number;
  quantile(p: number, lowerTail: boolean, log: boolean): number;
  draw?: Distribution["draw"];
}

/**
 * Applies formulas to each value in turn. A call from loops that many families share takes as long as an exponential, so
 * the families whose formulas are little more than that have loops of their own.
 */
export function pointwise({ density, cdf, quantile, draw }: Formulas): Distribution {
  return {
    density(values, log) {
      for (let i = 0; i < values.length; i++) {
        if (!Number.isNaN(values[i])) values[i] = density(values[i], log);
      }
    },
    cdf: (values, lowerTail, log) => applyToTails(cdf, values, lowerTail, log),
    quantile: (values, lowerTail, log) => applyToTails(quantile, values, lowerTail, log),
    draw,
  };
}

function applyToTails(formula: Formulas["cdf"], values: Float64Array, lowerTail: boolean, log: boolean): void {
  for (let i = 0; i < values.length; i++) {
    if (!Number.isNaN(values[i])) values[i] = formula(values[i], lowerTail, log);
  }
}
