// The three types of tests: Fox (2016), "Applied Regression Analysis and Generalized Linear Models", chapter 8.
import { EigengeneError, is, Rule, set } from "../../core/index.js";
import { type Design, termContains } from "../design/design.js";
import type { Model } from "../design/model.js";
import type { Triangle } from "../fit/least-squares.js";

/**
 * What each term is tested after.
 *
 * - 1: the terms before it.
 * - 2: all terms that do not contain it.
 * - 3: all other terms, under sum contrasts however the model was fitted. A factor is then tested where any slope that
 *   it interacts with is at 0, and an empty cell is an error.
 */
export type AnovaType = 1 | 2 | 3 | "I" | "II" | "III";

const NUMERALS = ["I", "II", "III"];

/** The type that does not depend on the terms' order. Type 3 needs every cell, and tests a factor where its slopes are at 0. */
export function usualType({ model: { design, frame }, triangle }: { model: Model; triangle: Triangle }): 2 | 3 {
  const hasSlopes = design.terms.some(
    ({ variables }) => variables.length > 1 && variables.some((label) => frame.values[label].kind === "numeric"),
  );
  return hasSlopes || triangle.kept.length < design.columnNames.length ? 2 : 3;
}

export function typeRule(): Rule<number> {
  const rule = new Rule('1, 2 or 3 (or "I", "II" or "III")', (value) => {
    const number = typeof value === "string" ? NUMERALS.indexOf(value.toUpperCase()) + 1 : value;
    return is.integer({ min: 1, max: 3 }).accept(number);
  });
  return rule.or(1);
}

/** Whether `term` is tested after `other`. */
export function precedes(type: number, design: Design, other: number, term: number): boolean {
  if (type === 1) return other < term;
  return type === 2 ? !termContains(design, other, term) : other !== term;
}

/** What type 3 needs, beside sum contrasts. */
export function requireFullRank({ kept, reduced }: Triangle): void {
  if (kept.length === reduced.cols) return;
  const message = "type 3 tests are not defined where coefficients are aliased, as with an empty cell.";
  throw new EigengeneError("degenerate-data", "anova", message, [set("type", 2)]);
}
