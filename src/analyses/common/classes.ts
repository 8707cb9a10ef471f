// The questions and the samples of the analyses that compare classes over all features.
import { type Factor, option, say } from "../../core/index.js";
import { mistake } from "../analysis.js";
import type { Input } from "../input.js";
import { type ClassOptions, hasSamplesInColumns, type PreparedClasses } from "../prepare/classes.js";
import { NONE, text } from "../question.js";
import type { Script } from "../script.js";
import { groupings } from "../survey.js";

/** Columns of labels come first, and a matrix may have tens of thousands after them. */
const MOST_OFFERED = 100;

export const CLASSES = text({
  label: "Classes",
  help: "the column of the classes, in the file or in --samples",
  value: "column",
  menu: groupings,
  suggest: ({ usualGroups }) => usualGroups,
});

export const POSITIVE = text({
  label: "Cases",
  help: "the class of the cases, which is compared with all others",
  value: "level",
  open: "of two, the one not named like a control",
  menu: ({ columns }, earlier) => columns.find(({ name }) => name === earlier.class)?.levels ?? [],
});

export const GROUPS = text({
  label: "Subjects",
  help: `the column that says which samples come from one subject, or ${NONE} if all are independent`,
  value: "column",
  open: "guessed from labels, names and values",
  menu: ({ columns, rows }) => {
    const repeated = columns
      .slice(0, MOST_OFFERED)
      .filter(({ values }) => 3 * new Set(Array.from(values())).size <= 2 * rows);
    return [...repeated.map(({ name }) => name), [NONE, "All samples are independent"]];
  },
});

/** The column that `GROUPS` was answered with, or false for none, which is also what the library's remedies say. */
export function groupsAnswer(answer?: string): string | false | undefined {
  return [NONE, "false"].includes(String(answer)) ? false : answer;
}

/** The samples with their gaps, the option `groups` for them, and whether they were the file's columns. */
export async function readClassesOf(
  script: Script,
  input: Input,
  answers: { class?: string; positive?: string; groups?: string; columns?: string[] },
  optionsFor: (inColumns: boolean) => ClassOptions,
): Promise<{ x: PreparedClasses; name: string; groups?: Factor | false; inColumns: boolean }> {
  const { class: name, columns, positive } = answers;
  if (name === undefined) throw mistake(say`name the column of classes with ${option("class")}.`);
  const groups = groupsAnswer(answers.groups);
  const file = await input.matrix(columns, (own) => own === name || own === groups);
  const inColumns = hasSamplesInColumns(file, name, input.transpose);
  const all: ClassOptions = { ...optionsFor(inColumns), transpose: input.transpose, positive, groups, impute: false };
  const x = await script.define("x").prepareClasses(file, name, all);
  script.note(...x.diagnostics);
  return { x, name, groups: groups === false ? false : x.groups, inColumns };
}
