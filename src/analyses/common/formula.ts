// What the analyses that fit a formula share: their questions, their data and their figures.
import { countsOf, type Diagnostic, factor, is, isFactor, readFrame, say, set, warning } from "../../core/index.js";
import { columnNamed } from "../../describe/index.js";
import type { Columns } from "../../io/index.js";
import { type AovFit, columnsIn, type GlmFit, type LmerFit, type LmFit, spellName } from "../../models/index.js";
import { mistake, type Report } from "../analysis.js";
import type { Input } from "../input.js";
import { namesSubjects } from "../prepare/subjects.js";
import { type AnswersTo, type Question, text } from "../question.js";
import type { Script } from "../script.js";
import { measurements, numbersRows, type Overview } from "../survey.js";
import { applyBaselines, BASELINE } from "./design.js";

export const FORMULAS =
  "A formula is written as in R, such as y ~ dose * sex; a name with spaces goes between backticks.";

export function formula(suggest: Question["suggest"]): Question<string> {
  const help = 'the model as R writes it, in quotes, such as "y ~ dose * sex"';
  return text({ label: "Formula", help, operand: "required", rule: is.string(), suggest });
}

/** A measurement, by another or by the groups, whichever is preferred and there. */
export function likelyFormula(
  table: Overview,
  preferred: "slope" | "groups",
  response = measurements(table)[0],
): string {
  const slope = measurements(table).find((name) => name !== response);
  const groups = table.usualGroups === response ? undefined : table.usualGroups;
  const isNumbering = table.columns.some((column) => column.name === slope && numbersRows(column));
  const term = preferred === "groups" || isNumbering ? (groups ?? slope) : (slope ?? groups);
  return response === undefined || term === undefined ? "" : `${spellName(response)} ~ ${spellName(term)}`;
}

export const DATA_QUESTIONS = {
  baseline: BASELINE,
  weights: text({
    label: "Weights",
    help: "the column that holds each row's weight",
    value: "column",
    menu: measurements,
  }),
};

export async function readData(
  script: Script,
  input: Input,
  { baseline, weights }: AnswersTo<typeof DATA_QUESTIONS>,
): Promise<{ data: Columns; weights?: Float64Array }> {
  const data = await applyBaselines(script, await input.table(), baseline);
  if (weights === undefined) return { data };
  const column = columnNamed("runAnalysis", readFrame("runAnalysis", "data", data), weights);
  if (isFactor(column) || Array.from<unknown>(column).some((entry) => typeof entry === "string")) {
    throw mistake(say`the column ${{ column: weights }} holds labels.`, say`${set("weights")} to a column of numbers`);
  }
  return { data, weights: data[weights] as Float64Array };
}

/** Where the table says that subjects have several rows, and the formula takes each row as independent. */
export function ignoredSubjects(formula: string, data: Columns): Diagnostic[] {
  const headings = Object.keys(data).filter(namesSubjects);
  if (headings.length === 0 || RANDOM_TERM.test(formula) || /\bError\s*\(/.test(formula)) return [];
  const named = columnsIn("runAnalysis", formula);
  if ([".", ...headings].some((name) => named.includes(name))) return [];
  const repeated = headings.find((heading) => {
    const { codes, levels } = factor(data[heading]);
    // A column "animal" or "sample" with two values says of what kind each row is.
    return levels.length > 2 && countsOf(codes, levels.length).some((size) => size > 1);
  });
  if (repeated === undefined) return [];
  const problem = say`Several rows have the same ${{ column: repeated }}, but the model takes them as independent.`;
  const remedy = `if they are of one subject, the p-values do not hold: add + (1 | ${spellName(repeated)}) to the formula`;
  return [warning("ignored-subjects", problem, remedy)];
}

export const FIT_FIGURES = { fit: "Fit", residuals: "Residuals", qq: "Q-Q" };

export function figuresOfFit(fit: LmFit | AovFit | GlmFit | LmerFit): Report<keyof typeof FIT_FIGURES>["figures"] {
  return {
    fit: ({ plot }) => plot(fit),
    residuals: ({ plotResiduals }) => plotResiduals(fit),
    qq: ({ plotQQ }) => plotQQ(fit),
  };
}

/** A bar in a name between backticks is no random term. */
export const RANDOM_TERM = /^(?:`[^`]*`|[^`|])*\|/;
