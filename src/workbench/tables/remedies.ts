// The remedies that take one click.
import { type Diagnostic, explain, type Mention } from "eigengene";
import { capitalized, type OptionField, termsOfFields } from "../ui/advice.js";
import { joinEntries } from "./entries.js";
import type { FormAnswers, FormQuestion } from "./questions.js";

/** A field that a remedy may name. */
export interface Control extends OptionField {
  /** Sets it and tries again, for the button with this label. It gives a function that only puts the old value back. */
  apply?: (value: Mention["value"], label: string) => () => void;
}

export interface Shortcut {
  label: string;
  press(): void;
}

/** More buttons than this are a menu, which the form has already. */
const MOST_CHOICES = 6;

/** One for each value that a remedy gives or offers. */
export function shortcutsFor(diagnostic: Diagnostic, controls: Control[]): Shortcut[] {
  const terms = termsOfFields(controls);
  return explain(diagnostic, terms).remedies.flatMap(({ option = "", action, value, choices }) => {
    const control = controls.findLast(({ name }) => name === option);
    const apply = control?.apply;
    if (!apply || !action) return [];
    const isOpen = action === "set" && value === undefined && control.kind !== "tick";
    const values = choices ?? (isOpen ? [] : [action === "set" ? (value ?? true) : undefined]);
    if (values.length > MOST_CHOICES) return [];
    return values.map((value) => {
      const problem = [{ words: option, option, action, value }];
      const { text } = explain({ ...diagnostic, problem, remedies: [] }, terms);
      const label = capitalized(text);
      return { label, press: () => void apply(value, label) };
    });
  });
}

/** The fields of a form, each of which a remedy sets as the user would. */
export function controlsOf(asked: FormQuestion[], answers: FormAnswers, onChange: () => void): Control[] {
  return asked.map((question) => ({
    ...question,
    // The choice that leaves a menu open is not what a remedy without a value asks for.
    ...(question.kind === "choice" && { choices: question.choices.filter((choice) => choice[0] !== "") }),
    apply(value) {
      const before = answers[question.name];
      answers[question.name] = answerFor(question, value);
      onChange();
      return () => void (answers[question.name] = before);
    },
  }));
}

function answerFor(question: FormQuestion, value: Mention["value"]): FormAnswers[string] {
  if (question.kind === "tick") return Boolean(value);
  if (!Array.isArray(value)) return String(value ?? "");
  return question.kind === "text" ? joinEntries(value) : value.join(", ");
}
