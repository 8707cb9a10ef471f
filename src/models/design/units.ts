// Which of the variables in `Error()` are units, such as patients or plots, though they are numbered.
import { type Expression, namesReadBy } from "../formula/expression.js";
import type { Terms } from "../formula/terms.js";
import type { ModelFrame } from "./frame.js";
import { factorOf } from "./values.js";

/** Makes factors of the outermost unit, and of each inner variable unless the fixed terms have it as a slope. */
export function groupUnits({ values }: ModelFrame, fixed: Terms, strata: Terms): void {
  const columnsOf = (expression: Expression): string[] => namesReadBy(expression).map(({ name }) => name);
  const slopes = [...fixed.variables].flatMap(([label, own]) =>
    values[label].kind === "numeric" ? columnsOf(own) : [],
  );
  for (const [label, expression] of strata.variables) {
    const own = values[label];
    if (own.kind !== "numeric" || own.columns.length > 1) continue;
    const isSlope = expression.type !== "name" || slopes.includes(expression.name);
    if (strata.terms[0]?.includes(label) || !isSlope) values[label] = factorOf(own);
  }
}
