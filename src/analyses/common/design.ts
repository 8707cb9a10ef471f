// How the columns of a table enter a model or a comparison.
import { option, say, show } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import { spellName } from "../../models/index.js";
import { mistake } from "../analysis.js";
import { type Answers, list } from "../question.js";
import type { Script } from "../script.js";
import type { ColumnOverview, Overview } from "../survey.js";

/** The names of factors that are seldom what a study is about. */
export const BLOCK =
  /block|batch|plate|subject|patient|donor|animal|mouse|litter|cage|pair|site|(^|[^a-z])(id|rep|replicate|run)$/i;

/** The columns of labels that the earlier answers name, in a formula or otherwise. */
export function namedLabels(table: Overview, { formula = "", columns = [], by }: Answers): ColumnOverview[] {
  const isNamed = (name: string): boolean =>
    [...(columns as string[]), by, formula].includes(name) || String(formula).includes(spellName(name));
  return table.columns.filter(({ name, levels, isNumeric }) => levels && !isNumeric && isNamed(name));
}

export const BASELINE = list({
  label: "Baseline",
  help: "the level that comes first, with which the others are compared; column=a,b,c gives the order of several",
  value: "column=level",
  open: "the first in the alphabet",
  menu: (table, earlier) =>
    namedLabels(table, earlier).flatMap(({ name, levels = [] }) => levels.map((level) => `${name}=${level}`)),
});

/** The data, with the levels of each `column=level` first in their column. An entry without a column continues the last. */
export async function applyBaselines(script: Script, data: Columns, baselines: string[] = []): Promise<Columns> {
  if (baselines.length === 0) return data;
  const levelsOf = new Map<string, string[]>();
  let lastColumn: string | undefined;
  for (const baseline of baselines) {
    const [column = lastColumn, level = baseline] = splitBaseline(baseline, data);
    if (column === undefined) {
      throw mistake(
        say`${option("baseline")} takes a column and its level, as in group=control, but got ${show(baseline)}.`,
      );
    }
    levelsOf.set(column, [...(levelsOf.get(column) ?? []), level]);
    lastColumn = column;
  }
  const wanted = [...levelsOf].map(([column, levels]) => [column, levels.length > 1 ? levels : levels[0]]);
  return script.define("ordered").withBaselines(data, Object.fromEntries(wanted));
}

function splitBaseline(baseline: string, data: Columns): [column?: string, level?: string] {
  // A column's name may itself hold an equals sign.
  const column = Object.keys(data).find((name) => name.includes("=") && baseline.startsWith(`${name}=`));
  if (column) return [column, baseline.slice(column.length + 1)];
  const [, name, level] = /^(.+?)\s*=\s*(.+)$/.exec(baseline) ?? [];
  return [name, level];
}
