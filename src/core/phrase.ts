// The text of a diagnostic, in pieces. Most are plain words. The others name an option or state a fact, so that a
// command or a page can put them in its own terms without reading any English.
import { show, showList } from "./wording.js";

/** What a fact or an option's value may be: anything that can be posted to a worker or saved as text. */
export type Plain =
  string | number | boolean | null | undefined | readonly Plain[] | { readonly [name: string]: Plain };

/** An option or an argument, and what to do with it, if anything. */
export interface Mention {
  /** The library's own wording, such as "set k to 5". */
  words: string;
  /** Its name. */
  option: string;
  action?: "set" | "leaveOut";
  /** What to set it to. */
  value?: Plain;
  /** The values to choose from, where only the user can know which is right. */
  choices?: string[];
}

export interface Fact {
  words: string;
  fact: string;
  value: Plain;
}

/** `words` is always the library's own wording. */
export type Piece = string | Mention | Fact | { words: string; inCode: true };

/** A text in pieces. A piece is a string, or an object whose `words` name an option or state a fact. */
export type Phrase = Piece[];

/** Plain words are a phrase too. */
export type Words = string | Phrase;

/**
 * Makes a phrase of a template. What is put in may be plain words, another phrase, or a fact by its name, which is shown
 * as a value: say`x has ${{ rows }} rows, so ${option("k")} is too large.`
 */
export function say(strings: TemplateStringsArray, ...inserts: (Words | number | Record<string, Plain>)[]): Phrase {
  return strings.flatMap((words, at) => [words, ...piecesOf(inserts[at] ?? "")]).filter(Boolean);
}

function piecesOf(insert: Words | number | Record<string, Plain>): Phrase {
  if (typeof insert !== "object") return [`${insert}`];
  if (Array.isArray(insert)) return insert;
  return Object.entries(insert).flatMap(([name, value]) => fact(name, value));
}

/** A fact in words of the caller's choice. With none, it is only recorded. */
export function fact(name: string, value: Plain, words = Array.isArray(value) ? showList(value) : show(value)): Phrase {
  return [{ words, fact: name, value }];
}

/** The name of an option or an argument. */
export function option(name: string): Phrase {
  return [{ words: name, option: name }];
}

/** "set k to 5", or without a value "set k". */
export function set(name: string, value?: Plain): Phrase {
  return mention(name, { action: "set", value });
}

/** "set genome to one of …". */
export function choose(name: string, choices: readonly string[]): Phrase {
  return mention(name, { action: "set", choices: [...choices] });
}

/** "leave out scale". */
export function leaveOut(name: string): Phrase {
  return mention(name, { action: "leaveOut" });
}

/** Words for programmers alone, such as the name of another function. A command or a page leaves them out. */
export function inCode(words: string): Phrase {
  return [{ words, inCode: true }];
}

type Action = Omit<Mention, "words" | "option">;

function mention(name: string, action: Action): Phrase {
  return [{ words: wordAction(action, name), option: name, ...action }];
}

/** What is to be done with an option that goes by this `name`. */
export function wordAction({ action, value, choices }: Action, name: string): string {
  if (action !== "set") return action ? `leave out ${name}` : name;
  if (choices) return `set ${name} to ${choices.length > 1 ? "one of " : ""}${showList(choices)}`;
  return value === undefined ? `set ${name}` : `set ${name} to ${JSON.stringify(value)}`;
}
