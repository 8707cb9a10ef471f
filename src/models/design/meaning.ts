// Where a formula, read as R reads it, may ask another question than the one that was meant.
import {
  checkTextGroups,
  type Diagnostic,
  fact,
  looksLikeCodes,
  note,
  referenceLevel,
  say,
  similarLabels,
  warning,
} from "../../core/index.js";
import type { Expression } from "../formula/expression.js";
import type { Design } from "./design.js";
import type { Evaluator } from "./evaluate.js";
import type { Model } from "./model.js";
import { type Values, withLevels } from "./values.js";

/** A response of two levels of text, with its reference first, so that it is the other level that is modelled. */
export function orderResponse(evaluator: Evaluator, expression: Expression, values: Values): Values {
  if (values.kind !== "factor" || values.levels.length !== 2) return values;
  // `factor(status)` chooses no order of its own.
  const isWrapped = expression.type === "call" && values.origin === "factor";
  const source = isWrapped ? evaluator.values(expression.args[0].value) : values;
  const isText = source.kind === "factor" && source.origin === "text";
  return isText && referenceLevel(values.levels) === 1 ? withLevels(values, values.levels.toReversed()) : values;
}

/** What to say of the columns that a formula names as they are. To wrap one in `factor()` or `I()` settles its meaning. */
export function doubtsAboutColumns(caller: string, { design, frame, random, recipe, response }: Model): Diagnostic[] {
  const doubts: Diagnostic[] = [];
  for (const [label, expression] of Object.entries(recipe.variables)) {
    const values = frame.values[label];
    const column = expression.type === "name" ? expression.name : undefined;
    if (values.kind === "factor" && values.origin !== "logical") {
      doubts.push(...similarLabels(column ?? label, values.levels));
    }
    if (column === undefined) continue;
    if (values.kind === "numeric") {
      // A design without a response is fitted elsewhere, by a caller that has its own way with codes.
      const isSlope = response !== undefined && uses(design, label) && !random.some((own) => uses(own.design, label));
      if (isSlope) doubts.push(...doubtsAboutSlope(caller, label, column, values.columns[0]));
    } else if (values.origin === "text" && (label === response || uses(design, label))) {
      doubts.push(...checkTextGroups(caller, column, values, `if groups are meant, write factor(${label})`));
    }
  }
  return doubts;
}

function uses({ terms }: Design, label: string): boolean {
  return terms.some(({ variables }) => variables.includes(label));
}

/** Patients, doses and blocks are often numbered, and then are fitted as a slope where groups were meant. */
function doubtsAboutSlope(caller: string, label: string, column: string, values: Float64Array): Diagnostic[] {
  // An analysis of variance is mostly of groups, even where they are doses such as 0.5, 1 and 2.
  const answer = looksLikeCodes(column, values, caller === "aov" || caller === "manova");
  if (answer === "no") return [];
  const distinct = new Set<number>();
  for (let row = 0; row < values.length; row++) distinct.add(values[row]);
  const count = distinct.size;
  // A line through two groups is the comparison of them.
  if (count === 2) return [];
  const term = fact("term", label, label);
  const remedy = `to take its ${count} values as groups, write factor(${label})`;
  if (answer === "maybe") return [note("numbered-groups", say`${term} is fitted as a slope.`, remedy)];
  const problem = say`${term} is fitted as a slope, but its numbers look like the names of groups.`;
  return [warning("numbered-groups", problem, remedy, `I(${label}) if a trend is meant`)];
}
