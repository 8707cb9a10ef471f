import { namesReadBy } from "./expression.js";
import { parseFormula } from "./parse.js";
import { expandTerms } from "./terms.js";

/** The columns that a formula's fixed terms have as they are, and that it nowhere else takes for numbers. */
export function bareColumns(caller: string, text: string, columns: string[]): string[] {
  const formula = parseFormula(caller, text);
  const { variables, offsets, random } = expandTerms(formula, formula.right, columns);
  const expressions = [...variables.values()];
  const computed = [
    ...expressions.filter(({ type }) => type !== "name"),
    ...offsets,
    ...random.map(({ effects }) => effects),
  ];
  const numbers = [...computed, ...(formula.left ? [formula.left] : [])].flatMap(namesReadBy).map(({ name }) => name);
  return expressions.flatMap((own) => (own.type === "name" && !numbers.includes(own.name) ? own.name : []));
}

/** The columns that a formula names, those of its response first. */
export function columnsIn(caller: string, text: string): string[] {
  const { left, right } = parseFormula(caller, text);
  return [...new Set([...(left ? namesReadBy(left) : []), ...namesReadBy(right)].map(({ name }) => name))];
}
