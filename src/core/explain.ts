// A diagnostic in the terms of a front end: a command's flags, or a page's labels.
import { type Diagnostic, isMention, type Remedy, withRemedies } from "./diagnostic.js";
import { readArgument, readOptions, type Rules } from "./options.js";
import { type Mention, type Piece, wordAction } from "./phrase.js";
import { isRecord } from "./frame.js";
import * as is from "./rules.js";
import { showList } from "./wording.js";

export interface Terms {
  /** What the reader calls each option or argument that they can change. A remedy that needs any other is left out. */
  names: Record<string, string>;
  /**
   * Your own words for doing something with an option, such as "tick “Scale”". Where it returns nothing, and by
   * default, the words are such as "set NAME to 5".
   */
  action?(mention: Mention, name: string): string | undefined;
  /** How many names of a long list to give before "and 12 more". By default 20; `Infinity` gives all. */
  mostListed?: number;
}

const TERMS = {
  names: is.data(),
  action: is.satisfying("a function", (action) => typeof action === "function").optional(),
  mostListed: is.numberOrInfinity({ min: 0 }).optional(),
} satisfies Rules<Terms>;

export interface Explanation {
  /** The problem and then the remedies. */
  text: string;
  problem: string;
  /** The remedies that the reader has the means for. Each has its `text`, which is a clause. */
  remedies: (Remedy & { text: string })[];
}

/**
 * Words an error's `diagnostic`, or one of a result's `diagnostics`, for the users of your app. Options go by the names
 * in `terms`, and remedies that need any other option, or code, are left out. It throws if `diagnostic` is not one.
 *
 * @example
 * const { diagnostics } = kmeans([[1e200], [-1e200], [0]], 2);
 * explain(diagnostics[0], { names: { iterMax: "“Most steps”" } }).text
 */
export function explain(diagnostic: Diagnostic, terms: Terms): Explanation {
  readArgument(
    "explain",
    "diagnostic",
    diagnostic,
    is.satisfying("a diagnostic of an error or a result", isDiagnostic),
  );
  readArgument("explain", "terms", terms, is.satisfying("an object with names, each of which is text", isTerms));
  readOptions("explain", terms, TERMS);
  const inWords = (phrase: Piece[]): string => phrase.map((piece) => wordPiece(piece, terms)).join("");
  const problem = inWords(diagnostic.problem);
  const remedies = diagnostic.remedies
    .filter(({ phrase }) => phrase.every((piece) => isWithinReach(piece, terms)))
    .map((remedy) => ({ ...remedy, text: inWords(remedy.phrase) }));
  return {
    text: withRemedies(
      problem,
      remedies.map(({ text }) => text),
    ),
    problem,
    remedies,
  };
}

function isDiagnostic(value: unknown): value is Diagnostic {
  if (!isRecord(value) || !isPhrase(value.problem) || !Array.isArray(value.remedies)) return false;
  return value.remedies.every((remedy) => isRecord(remedy) && isPhrase(remedy.phrase));
}

function isPhrase(value: unknown): boolean {
  return Array.isArray(value) && value.every((piece) => typeof piece === "string" || isRecord(piece));
}

function isTerms(value: unknown): value is Terms {
  return (
    isRecord(value) && isRecord(value.names) && Object.values(value.names).every((name) => typeof name === "string")
  );
}

function isWithinReach(piece: Piece, { names }: Terms): boolean {
  if (typeof piece === "string") return true;
  return isMention(piece) ? Object.hasOwn(names, piece.option) : !("inCode" in piece);
}

function wordPiece(piece: Piece, terms: Terms): string {
  if (typeof piece === "string") return piece;
  if ("inCode" in piece) return "";
  if ("fact" in piece) {
    const isList = Array.isArray(piece.value) && piece.words === showList(piece.value);
    return isList ? showList(piece.value as string[], terms.mostListed) : piece.words;
  }
  if (!isWithinReach(piece, terms)) return piece.words;
  const name = terms.names[piece.option];
  return (piece.action && terms.action?.(piece, name)) ?? wordAction(piece, name);
}
