// Which character separates the fields of a text.
import { commonest, looksNumeric } from "../values.js";
import type { Row } from "./row.js";
import { splitRows } from "./split.js";

/** In the order in which they are trusted: a file with semicolons has commas too, in its numbers. */
const DELIMITERS = ["\t", ";", ",", "|", " "];

const MOST_LINES = 100;

/** The delimiter that splits the first lines most evenly. A single column gets one that does not split it. */
export function guessDelimiter(caller: string, head: string): string {
  if (/^"?!Series_\w+"?\t/m.test(head)) return "\t";
  const lines = firstLines(head);
  const isColumnOfDecimals =
    !lines[0]?.includes(",") && lines.slice(1).every((line) => /^(-?\d+(,\d+)?|NA)$/.test(line));
  if (isColumnOfDecimals && !/[\t;|]/.test(lines[0])) return "\t";

  const text = `${lines.join("\n")}\n`;
  const bytes = new TextEncoder().encode(text);
  const trials: DelimiterTrial[] = [];
  for (const delimiter of DELIMITERS.filter((each) => text.includes(each))) {
    const trial = tryDelimiter(caller, bytes, delimiter);
    if (trial.evenness === 1 && delimiter !== " ") return delimiter;
    if (trial.evenness > 0) trials.push(trial);
  }

  // Prose splits at spaces too, but not into numbers.
  const withNumbers = trials.filter(({ usual }) => 2 * usual.filter(hasNumber).length >= usual.length);
  const likely =
    withNumbers.length > 0 ? withNumbers : trials.filter((trial) => trial.delimiter !== " " || trial.evenness === 1);
  const best = likely.sort((a, b) => b.evenness - a.evenness).at(0);
  return best?.delimiter ?? DELIMITERS.find((delimiter) => lines[0]?.includes(delimiter) && delimiter !== " ") ?? "\t";
}

/** The first whole lines that are neither empty nor comments. */
function firstLines(head: string): string[] {
  const lines: string[] = [];
  for (let start = 0, end; lines.length < MOST_LINES && (end = head.indexOf("\n", start)) >= 0; start = end + 1) {
    const line = head.slice(start, end);
    if (/^\s*(?!```)[^#\s]/.test(line)) lines.push(line);
  }
  return lines;
}

function hasNumber({ fields }: Row): boolean {
  return fields.some(looksNumeric);
}

interface DelimiterTrial {
  delimiter: string;
  /** The share of rows that have the usual number of fields, or 0 if that is one. */
  evenness: number;
  /** Those rows. */
  usual: Row[];
}

function tryDelimiter(caller: string, text: Uint8Array, delimiter: string): DelimiterTrial {
  const { rows } = splitRows(caller, [text], delimiter, 1);
  const width = commonest(rows.map((row) => row.width));
  const usual = rows.filter((row) => row.width === width);
  const hasShortHeader = width > 2 && rows[0].width === width - 1;
  return { delimiter, evenness: width > 1 ? (usual.length + Number(hasShortHeader)) / rows.length : 0, usual };
}
