// Errors, warnings and notes are data. `message`, `warnings` and `notes` are the library's wording of them.
import type { Fact, Mention, Phrase, Piece, Plain, Words } from "./phrase.js";
import { plainLines } from "./wording.js";

/** A way out. Where that is to set an option or to leave one out, the fields say which and how. */
export interface Remedy extends Partial<Omit<Mention, "words">> {
  /** The remedy as a clause. */
  phrase: Phrase;
}

/** An error, a warning or a note, as data. Go by its `code` and `facts` in a program, since the words may change. */
export interface Diagnostic {
  /** An error stops the work, a warning puts the result in doubt, and a note tells of a choice that was made. */
  severity: "error" | "warning" | "note";
  /** What happened: an error's `ErrorCode`, or a name such as `"default-lowered"`. */
  code: string;
  /** The public function that an error comes from. */
  caller?: string;
  /** What happened, in whole sentences. */
  problem: Phrase;
  /** The values that the problem speaks of, by name. */
  facts: Record<string, Plain>;
  /** The ways out, the likeliest first. */
  remedies: Remedy[];
}

/** A result that may be in doubt. */
export interface Diagnosed {
  /** What puts the result in doubt, in sentences. `format` prints them. */
  warnings: string[];
  /** The warnings and any notes, as data. */
  diagnostics: Diagnostic[];
}

/** A result for which choices were made. */
export interface Noted {
  /** What was chosen, filled in or left out, in sentences. */
  notes: string[];
  /** The notes and any warnings, as data. */
  diagnostics: Diagnostic[];
}

/** Each remedy is a clause, without a capital or a full stop. */
export function diagnostic(
  severity: Diagnostic["severity"],
  code: string,
  problem: Words,
  remedies: Words[],
): Diagnostic {
  const phrase = toPhrase(problem);
  const facts: Record<string, Plain> = {};
  for (const { fact, value } of phrase as Partial<Fact>[]) {
    if (fact) facts[fact] = value;
  }
  return { severity, code, problem: phrase, facts, remedies: remedies.map(toRemedy) };
}

function toPhrase(words: Words): Phrase {
  return typeof words === "string" ? [words] : words;
}

function toRemedy(words: Words): Remedy {
  const phrase = toPhrase(words);
  const { option, action, value, choices } = phrase.find(isMention) ?? {};
  return option ? { phrase, option, action, value, choices } : { phrase };
}

export function isMention(piece: Piece): piece is Mention {
  return (piece as Mention).option !== undefined;
}

export function warning(code: string, problem: Words, ...remedies: Words[]): Diagnostic {
  return diagnostic("warning", code, problem, remedies);
}

export function note(code: string, problem: Words, ...remedies: Words[]): Diagnostic {
  return diagnostic("note", code, problem, remedies);
}

/** The fields of a result that has these diagnostics. */
export function diagnosed(diagnostics: Diagnostic[] = []): Diagnosed {
  return { warnings: textsOf(diagnostics, "warning"), diagnostics };
}

export function noted(diagnostics: Diagnostic[] = []): Noted {
  return { notes: textsOf(diagnostics, "note"), diagnostics };
}

function textsOf(diagnostics: Diagnostic[], wanted: Diagnostic["severity"]): string[] {
  return diagnostics.filter(({ severity }) => severity === wanted).map(textOf);
}

/** A diagnostic in the library's own terms, without its caller. */
export function textOf({ problem, remedies }: Diagnostic): string {
  return withRemedies(
    wordsOf(problem),
    remedies.map(({ phrase }) => wordsOf(phrase)),
  );
}

export function wordsOf(words: Words): string {
  return [words]
    .flat()
    .map((piece) => (piece as Mention).words ?? piece)
    .join("");
}

/** The remedies make one sentence after the problem. */
export function withRemedies(problem: string, remedies: string[]): string {
  const sentence = remedies.join(", or ");
  const gap = problem.endsWith("\n") ? "" : " ";
  // Names of files and columns come from anywhere, and this is printed.
  return plainLines(sentence ? `${problem}${gap}${sentence[0].toUpperCase()}${sentence.slice(1)}.` : problem);
}
