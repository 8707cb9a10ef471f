// A form as plain data. Asking a question both lists it and gives its answer, so later ones can depend on earlier ones.
import type { Choice } from "../ui/fields.js";
import { joinEntries, splitEntries } from "./entries.js";

/** What the user has changed, by the question's name. That is the library's name for the option, where it has one. */
export type FormAnswers = Record<string, string | boolean | File | undefined>;

export type FormQuestion = { name: string; label: string } & (
  | { kind: "choice"; value: string; choices: readonly Choice[] }
  | { kind: "text"; value: string; placeholder: string }
  | { kind: "number"; value: string; placeholder: string }
  | { kind: "tick"; value: boolean }
  | { kind: "file"; value: File | undefined }
);

export class FormQuestions {
  readonly asked: FormQuestion[] = [];
  private readonly answers: FormAnswers;

  constructor(answers: FormAnswers = {}) {
    this.answers = answers;
  }

  /** The answer, or else the usual choice, or else the first. */
  choice<const Value extends string>(
    name: string,
    label: string,
    choices: readonly Choice<Value>[],
    usual?: string,
  ): Value {
    const values = choices.map((choice) => (typeof choice === "string" ? choice : choice[0]));
    const among = (wanted: unknown): Value | undefined => values.find((value) => value === wanted);
    const value = among(this.answers[name]) ?? among(usual) ?? values[0];
    this.asked.push({ kind: "choice", name, label, value, choices });
    return value;
  }

  /** A choice that may be left open. `open` says what that means. */
  optional<const Value extends string>(
    name: string,
    label: string,
    open: string,
    choices: readonly Choice<Value>[],
    usual?: string,
  ): Value | undefined {
    return this.choice<Value | "">(name, label, [["", open], ...choices], usual) || undefined;
  }

  text(name: string, label: string, usual = "", placeholder = ""): string {
    const value = String(this.answers[name] ?? usual);
    this.asked.push({ kind: "text", name, label, value, placeholder });
    return value.trim();
  }

  /** Entries with commas between them. */
  list(name: string, label: string, placeholder: string, usual: string[] = []): string[] | undefined {
    const text = this.text(name, label, joinEntries(usual), placeholder);
    return text ? splitEntries(text) : undefined;
  }

  /** The placeholder says what an empty field means. The library checks the number's range. */
  number(name: string, label: string, placeholder: string): number | undefined {
    const value = String(this.answers[name] ?? "");
    this.asked.push({ kind: "number", name, label, value, placeholder });
    return value === "" ? undefined : Number(value);
  }

  file(name: string, label: string): File | undefined {
    const answer = this.answers[name];
    const value = answer instanceof File ? answer : undefined;
    this.asked.push({ kind: "file", name, label, value });
    return value;
  }

  /** `undefined` stands for false, so that the option is left out of the code. */
  tick(name: string, label: string): true | undefined {
    const value = Boolean(this.answers[name]);
    this.asked.push({ kind: "tick", name, label, value });
    return value || undefined;
  }
}
