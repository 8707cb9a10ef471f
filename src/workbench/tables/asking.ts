// Asks the questions of an analysis as the fields of a form, and runs it with the answers.
import {
  type Analysis,
  type Answers,
  type Choice,
  type Outcome,
  type Overview,
  type Question,
  runAnalysis,
} from "eigengene/analyses";
import type { EigengeneWorker } from "eigengene/worker";
import { capitalized } from "../ui/advice.js";
import type { Supervision } from "../ui/task.js";
import type { FormQuestions } from "./questions.js";

/** A longer menu takes a browser long to open, and nobody reads it. */
const LONGEST_MENU = 1000;

const YES_OR_NO: Choice[] = [
  ["true", "Yes"],
  ["false", "No"],
];

export function askAnalysis(ask: FormQuestions, { questions }: Analysis, table: Overview): Answers {
  const answers: Answers = {};
  for (const [name, question] of Object.entries(questions)) {
    const needs = Object.entries(question.needs ?? {});
    const isMet = (value: string | true, answer: unknown): boolean => value === answer || (value === true && !!answer);
    if (!needs.every(([other, values]) => values.some((value) => isMet(value, answers[other])))) continue;
    answers[name] = askOne(ask, name, question, question.menu?.(table, answers), question.suggest?.(table, answers));
  }
  return answers;
}

function askOne(
  ask: FormQuestions,
  name: string,
  { kind, label, usual, parse, ...question }: Question,
  menu: readonly Choice[] | undefined,
  suggestion: string | string[] = [],
): unknown {
  const open = openWords(question.open ?? "", menu);
  const suggested = [suggestion].flat();
  if (question.opposite) {
    const answer = ask.optional(name, label, open, YES_OR_NO);
    return answer === undefined ? undefined : answer === "true";
  }
  if (kind === "switch") return ask.tick(name, label);
  if (kind === "file") return ask.file(name, label);
  if (kind === "number") return ask.number(name, label, open);
  if (menu?.length === 0) return undefined;
  const choices = menu && menu.length <= LONGEST_MENU ? menu : undefined;
  if (kind === "list") {
    return choices ? askSeveral(ask, name, label, open, choices, suggested) : ask.list(name, label, open, suggested);
  }
  if (choices && usual) return ask.choice(name, label, choices, usual);
  const text = choices
    ? ask.optional(name, label, open || "None", choices, suggested[0])
    : ask.text(name, label, suggested[0], open);
  // The library says best what is wrong with an empty formula.
  if (!text) return question.operand === "required" ? "" : undefined;
  return parse ? parse(text) : text;
}

/** What happens without an answer. Where that is one of a menu's values, it has the menu's words. */
function openWords(open: string, menu: readonly Choice[] = []): string {
  const same = menu.find((choice) => typeof choice !== "string" && choice[0] === open);
  return same ? `${same[1]} (default)` : capitalized(open);
}

/** A menu for each entry, and an empty one for the next. */
function askSeveral(
  ask: FormQuestions,
  name: string,
  label: string,
  open: string,
  choices: readonly Choice[],
  suggested: string[],
): string[] | undefined {
  const chosen: string[] = [];
  let next = ask.optional(name, label, open || "None", choices, suggested[0]);
  while (next !== undefined) {
    chosen.push(next);
    const others = choices.filter((choice) => !chosen.includes(typeof choice === "string" ? choice : choice[0]));
    if (others.length === 0) break;
    next = ask.optional(
      `${name}.${chosen.length}`,
      `${label} ${chosen.length + 1}`,
      "None",
      others,
      suggested[chosen.length],
    );
  }
  return chosen.length > 0 ? chosen : undefined;
}

export function runFromForm(
  worker: EigengeneWorker,
  analysis: Analysis,
  ask: FormQuestions,
  table: Overview,
  supervision: Supervision,
): Promise<Outcome> {
  // The rows of the table on show are the observations, wherever the analysis expects those in a file.
  const transpose = Boolean(table.source.transpose) !== (analysis.observationsIn === "columns");
  return runAnalysis(
    worker,
    analysis.name,
    { ...table.source, transpose },
    askAnalysis(ask, analysis, table),
    supervision,
  );
}
