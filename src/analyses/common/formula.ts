// What the analyses that fit a formula share: their questions, their data and their figures.
import { is, isFactor, readFrame, say, set } from "../../core/index.js";
import { columnNamed } from "../../describe/index.js";
import type { Columns } from "../../io/index.js";
import { type AovFit, type GlmFit, type LmerFit, type LmFit, spellName } from "../../models/index.js";
import { mistake, type Report } from "../analysis.js";
import type { Input } from "../input.js";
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
