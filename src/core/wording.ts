// The pieces that error messages are made of.
import type { Names } from "./shape.js";

const LONGEST_QUOTE = 60;
const MOST_LISTED = 20;

/** What can command a terminal, break a line or reorder the text around it, but for tabs and line feeds. */
const CONTROLS = /(?![\t\n])[\p{Cc}\p{Bidi_Control}\u2028\u2029]/gu;

function spellOut(control: string): string {
  return `\\u${control.charCodeAt(0).toString(16).padStart(4, "0")}`;
}

/** Users' text with its control characters spelt out as `\u001b`, which is also how JSON spells them. */
export function plainText(text: string): string {
  return plainLines(text).replace(/[\t\n]/g, spellOut);
}

/** As `plainText`, for text that is laid out already: its line feeds and tabs stay. */
export function plainLines(text: string): string {
  return text.replace(CONTROLS, spellOut);
}

/** A value as a message shows it: short, on one line, and with text in quotes. */
export function show(value: unknown): string {
  if (typeof value === "string") {
    return plainLines(JSON.stringify(value.length > LONGEST_QUOTE ? `${value.slice(0, LONGEST_QUOTE)}…` : value));
  }
  if (typeof value === "function") return "a function";
  if (typeof value === "bigint") return `the BigInt ${value}`;
  if (typeof value !== "object" || value === null) return String(value);
  if (value instanceof Promise) return "a promise that was not awaited";
  return "length" in value ? `an array of length ${String(value.length)}` : "an object";
}

/** "1 row", "2,700 rows". */
export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  // The first toLocaleString takes as long as a small analysis.
  return `${count < 1000 ? count : count.toLocaleString("en-US")} ${count === 1 ? noun : plural}`;
}

/** A number to a few digits, for a sentence: "0.0312", "4.1e-87". */
export function showNumber(value: number, digits = 3): string {
  const rounded = Number(value.toPrecision(digits));
  return rounded !== 0 && Math.abs(rounded) < 1e-4 ? rounded.toExponential() : String(rounded);
}

/** "a, b, c", or the first few "and 12 more". */
export function listSome(names: readonly string[], most = MOST_LISTED): string {
  const rest = names.length - most;
  return names.slice(0, most).join(", ") + (rest > 0 ? ` and ${countOf(rest, "more", "more")}` : "");
}

/** As `listSome`, with each name in quotes. */
export function showList(names: readonly string[], most?: number): string {
  return listSome(names.map(show), most);
}

/** A size in binary units, rounded up, so that a limit set to it is enough. */
export function showBytes(bytes: number): string {
  return bytes < 2 ** 30 ? `${Math.ceil(bytes / 2 ** 20)} MiB` : `${Math.ceil((bytes / 2 ** 30) * 100) / 100} GiB`;
}

/** A row, a column, a sample or the like by its name where it has one, else by its index. */
export function showPosition(noun: string, index: number, names?: readonly string[]): string {
  return names ? `${noun} ${show(names[index])}` : `${noun} ${index} (counting from 0)`;
}

/** An entry of a matrix, by its row and its column. */
export function showCell({ rowNames, colNames }: Names, row: number, col: number): string {
  return `${showPosition("row", row, rowNames)}, ${showPosition("column", col, colNames)}`;
}

/** A question to follow a sentence, with its space, where one of the candidates is a near miss. Otherwise nothing. */
export function didYouMean(word: string, candidates: readonly string[]): string {
  const nearest = nearestWord(word, candidates);
  return nearest === undefined ? "" : ` Did you mean ${show(nearest)}?`;
}

/** The candidate that is fewest edits from `word`, whatever the letter case, among those that are near it. */
function nearestWord(word: string, candidates: readonly string[]): string | undefined {
  const typed = word.slice(0, LONGEST_QUOTE).toLowerCase();
  let nearest: string | undefined;
  let fewest = Infinity;
  for (const candidate of candidates) {
    const known = candidate.slice(0, LONGEST_QUOTE).toLowerCase();
    const edits = editDistance(typed, known);
    // Near is two thirds of all letters in common, or one word within the other.
    const isPart = Math.min(typed.length, known.length) > 2 && (known.includes(typed) || typed.includes(known));
    if (edits < fewest && (isPart || 3 * edits <= typed.length + known.length)) {
      nearest = candidate;
      fewest = edits;
    }
  }
  return nearest;
}

/** Insertions and deletions only, so that a word is close both to its abbreviations and to its misspellings. */
function editDistance(a: string, b: string): number {
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 0; i < a.length; i++) {
    const current = [i + 1];
    for (let j = 0; j < b.length; j++) {
      current.push(a[i] === b[j] ? previous[j] : 1 + Math.min(previous[j + 1], current[j]));
    }
    previous = current;
  }
  return previous[b.length];
}
