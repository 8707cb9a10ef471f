import { show } from "../../core/index.js";
import { formulaError, type Source } from "./source.js";

export interface Token {
  /** A `quoted` name is one in backticks; a `text` is in quotation marks. Both come without them. */
  type: "number" | "name" | "quoted" | "text" | "symbol" | "end";
  text: string;
  at: number;
}

const PATTERNS: [Token["type"], RegExp][] = [
  ["symbol", /\*\*|\|\||[<>=!]=|%in%|[-+*/^:~()|&!<>=,]/y],
  ["number", /(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?/iy],
  ["name", /[\p{L}._][\p{L}\p{M}\p{N}._]*/uy],
  ["quoted", /`([^`\\]|\\.)+`/sy],
  ["text", /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/sy],
];

function tokenAt(source: Source, at: number): Token {
  for (const [type, pattern] of PATTERNS) {
    pattern.lastIndex = at;
    if (pattern.test(source.text)) return { type, text: source.text.slice(at, pattern.lastIndex), at };
  }
  const character = source.text[at];
  const problem = "`\"'".includes(character)
    ? `the quote ${character} is empty or never closed.`
    : `${show(character)} has no meaning. If it is part of a column's name, put the name in backticks.`;
  throw formulaError(source, at, problem);
}

function standardText({ type, text }: Token): string {
  if (type === "quoted" || type === "text") return text.slice(1, -1).replace(/\\(.)/gs, "$1");
  return text === "**" ? "^" : text;
}

/** The tokens of a formula. The last is always an `end`. */
export function tokenize(source: Source): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < source.text.length) {
    if (/\s/.test(source.text[at])) {
      at++;
      continue;
    }
    const token = tokenAt(source, at);
    tokens.push({ type: token.type, text: standardText(token), at });
    at += token.text.length;
  }
  tokens.push({ type: "end", text: "", at });
  return tokens;
}
