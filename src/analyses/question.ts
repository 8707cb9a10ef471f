// What an analysis asks. A command makes a flag or an operand of each question, and the workbench a field.
import {
  choose,
  EigengeneError,
  is,
  isMissing,
  leaveOut,
  option,
  readOptions,
  type Rule,
  say,
  set,
} from "../core/index.js";
import type { Overview } from "./survey.js";

/** The answers to an analysis's questions, by their names: a command's operands, and its flags in camel case. */
export type Answers = Record<string, unknown>;

/** A value, or a value and the words that stand for it in a menu. */
export type Choice = string | readonly [value: string, label: string];

/** Something that an analysis asks. A command makes a flag or an operand of it, and a form a field. */
export interface Question<Value = unknown> {
  kind: "switch" | "number" | "text" | "list" | "file";
  /** A few words, for a form. */
  label: string;
  /** A clause, for `--help`. */
  help: string;
  /** What `--help` calls the value. */
  value?: string;
  /** What happens without an answer, in words, for help or a placeholder. */
  open?: string;
  /** The default, for a choice that always has a value. */
  usual?: string;
  /** What "no" means, for a switch that may also be left open. A command has `--no-…` for it. */
  opposite?: string;
  /** Whether, on a command line, further words belong to its answer, as in `--contrast group b a`. */
  takesWords?: boolean;
  /** Set where a command takes it after the file, without a flag. */
  operand?: "required" | "optional";
  /** The answers to earlier questions without which this one does not apply, such as `{ method: ["svm"] }`. `true` is any answer. */
  needs?: Record<string, readonly (string | true)[]>;
  /** @internal */
  rule: Rule<Value>;
  /** Turns text that was typed into the answer, where they differ. */
  parse?(text: string): unknown;
  /** The choices that a form offers, given the table and the earlier answers. */
  menu?(table: Overview, earlier: Answers): readonly Choice[];
  /** The answer that a form starts with. Only a question without a default has one, so a form and a command share every default. */
  suggest?(table: Overview, earlier: Answers): string | string[] | undefined;
}

export type Questions = Record<string, Question>;

export type AnswersTo<Asked> = { [Name in keyof Asked]: Asked[Name] extends Question<infer Value> ? Value : never };

/** The answer which says that no column is meant, where one would otherwise be guessed. */
export const NONE = "none";

type Details<Value> = Pick<Question, "label" | "help"> & Partial<Omit<Question<Value>, "kind">>;

export function tick(details: Details<boolean | undefined>): Question<boolean | undefined> {
  return { kind: "switch", rule: is.boolean().optional(), ...details };
}

/** Unless it has a `rule`, the function that takes the number checks its range. */
export function number(details: Details<number | undefined>): Question<number | undefined> {
  return { kind: "number", value: "n", rule: is.numberOrInfinity().optional(), ...details };
}

export function text<Value = string | undefined>(details: Details<Value>): Question<NoInfer<Value>> {
  return { kind: "text", value: "name", rule: is.string().optional() as Rule<Value>, ...details };
}

export function list(details: Details<string[] | undefined>): Question<string[] | undefined> {
  return { kind: "list", value: "a,b,...", rule: is.arrayOf(is.string()).optional(), ...details };
}

export const FILE = is.satisfying(
  "a path or a File",
  (file): file is string | File => typeof file === "string" || file instanceof File,
);

/** A further file to read. A command never writes over it. */
export function file(details: Details<string | File | undefined>): Question<string | File | undefined> {
  return { kind: "file", value: "file", rule: FILE.optional(), ...details };
}

/** The values to choose from, alone or each with its label. */
type Choices<Value extends string> = readonly Value[] | Record<Value, string>;

/** A choice that may be left open. */
export function openChoice<const Value extends string>(
  choices: Choices<Value>,
  details: Details<Value | undefined> & { open: string },
): Question<Value | undefined> {
  const rule = is.oneOf(...valuesOf(choices)).optional();
  return text({ rule, menu: () => (Array.isArray(choices) ? choices : Object.entries(choices)), ...details });
}

export function choice<const Value extends string>(
  choices: Choices<Value>,
  details: Details<Value> & { usual: NoInfer<Value> },
): Question<Value> {
  const rule = is.oneOf(...valuesOf(choices)).or(details.usual);
  return { ...openChoice(choices, { ...details, open: details.usual }), rule };
}

function valuesOf<Value extends string>(choices: Choices<Value>): Value[] {
  return Array.isArray(choices) ? choices : (Object.keys(choices) as Value[]);
}

/** Checks the answers, and fills in the defaults. */
export function readAnswers(caller: string, questions: Questions, given: Answers = {}): Answers {
  const rules = Object.fromEntries(Object.entries(questions).map(([name, { rule }]) => [name, rule]));
  const answers = readOptions(caller, given, rules);
  for (const [name, { kind, needs = {} }] of Object.entries(questions)) {
    const unmet = Object.entries(needs).find(
      ([other, values]) => !values.some((value) => value === answers[other] || (value === true && answers[other])),
    );
    const isAnswered = kind === "switch" ? answers[name] : !isMissing(given?.[name]);
    if (!unmet || !isAnswered) continue;
    const [other, values] = unmet;
    const answering = questions[other].kind === "switch" ? set(other, true) : set(other);
    const remedies = [leaveOut(name), values[0] === true ? answering : choose(other, values as string[])];
    throw new EigengeneError("invalid-option", caller, say`${option(name)} does not apply here.`, remedies);
  }
  return answers;
}
