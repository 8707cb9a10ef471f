// Which columns of numbers an analysis of variance takes as groups.
import { factor, looksLikeCodes, note } from "../../../core/index.js";
import { presentValues } from "../../../describe/index.js";
import type { Columns } from "../../../io/index.js";
import { spellName } from "../../../models/index.js";
import { RANDOM_TERM } from "../../common/formula.js";
import type { AnswersTo } from "../../question.js";
import type { Script } from "../../script.js";
import type { COMPARISONS } from "./groups.js";

/** Whether the model still has an error to test against when the columns `names` are groups. */
async function leavesError(script: Script, formula: string, data: Columns, names: string[]): Promise<boolean> {
  if (RANDOM_TERM.test(formula)) return true;
  const factors = Object.fromEntries(names.map((name) => [name, factor(data[name])]));
  const { table } = await script.aside.aov(formula, { ...data, ...factors });
  return table.some(({ term, df }) => term === "Residuals" && df > 0);
}

/**
 * The data, with factors for those of the formula's `columns` whose numbers name groups. So do the few values of a dose
 * or a time: groups fit a response of any shape, and a slope misses one that is not straight.
 */
export async function withGroups(
  script: Script,
  data: Columns,
  columns: string[],
  { formula, control, compare = [], by = [] }: AnswersTo<typeof COMPARISONS> & { formula: string },
): Promise<Columns> {
  const numeric = columns.flatMap((name) => {
    const column = data[name];
    if (!(column instanceof Float64Array)) return [];
    const levels = [...new Set(presentValues(column))];
    const codes = looksLikeCodes(name, column, true);
    const isRepeated = levels.length > 1 && 2 * levels.length <= column.length;
    const isControl = levels.some(
      (level) => control === `${name}=${level}` || (codes !== "no" && control === `${level}`),
    );
    const isAsked = isRepeated && (isControl || compare.includes(name) || by.includes(name));
    // A line through two groups is the comparison of them.
    const isGroups = isAsked || codes === "yes" || (isRepeated && levels.length === 2);
    return { name, column, count: levels.length, codes, isRepeated, isGroups };
  });
  const candidates = numeric.filter(({ isGroups, codes }) => isGroups || codes === "maybe");
  const names = candidates.map(({ name }) => name);
  const takesAll = candidates.every(({ isGroups }) => isGroups) || (await leavesError(script, formula, data, names));

  const factors: [string, Columns[string]][] = [];
  for (const { name, column, count, codes, isRepeated, isGroups } of numeric) {
    const label = spellName(name);
    if (isGroups || (takesAll && codes === "maybe")) {
      factors.push([name, await script.define(`groups${factors.length + 1}`).factor(column)]);
      const problem = `The ${count} values of ${label} are taken as groups.`;
      script.note(note("numbers-as-groups", problem, `for a slope, write I(${label})`));
    } else if (isRepeated && codes === "no") {
      // The fit itself tells only of the likelier codes.
      const remedy = `to take its ${count} values as groups, write factor(${label})`;
      script.note(note("numbered-groups", `${label} is fitted as a slope.`, remedy));
    }
  }
  return factors.length > 0 ? script.merge("grouped", data, Object.fromEntries(factors)) : data;
}
