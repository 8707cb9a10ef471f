// R's formula syntax, by precedence climbing. Nothing in a formula is ever run as code.
import { countOf, EigengeneError, fact, say, show } from "../../core/index.js";
import type { Call, Chain, Expression } from "./expression.js";
import { formulaError, type Source } from "./source.js";
import { type Token, tokenize } from "./tokens.js";

/** A parsed formula. What its operators mean is left to `expandTerms`, or to arithmetic in a nonlinear model. */
export interface Formula extends Source {
  /** What stands before the `~`, if anything does. */
  left?: Expression;
  right: Expression;
}

const MOST_CHARACTERS = 100_000;
const DEEPEST = 100;

/** R's operators, from the loosest to the tightest. */
const LEVELS = [["|", "||"], ["&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/"], ["%in%"], [":"], ["^"]];
const PRECEDENCE = new Map(LEVELS.flatMap((operators, level) => operators.map((operator) => [operator, level])));
const COMPARISON = 2;
const POWER = 7;

class Parser {
  private readonly source: Source;
  private readonly tokens: Token[];
  private position = 0;
  private depth = 0;

  constructor(source: Source) {
    this.source = source;
    this.tokens = tokenize(source);
  }

  formula(): Formula {
    const left = this.sees("~") ? undefined : this.expression(0);
    if (!this.take("~")) throw this.unexpected('an operator or "~", as in "y ~ x"');
    const right = this.expression(0);
    if (this.next.type !== "end") throw this.unexpected("an operator");
    return { ...this.source, left, right };
  }

  private get next(): Token {
    return this.tokens[this.position];
  }

  /** The precedence of the next token, or -1 where it joins no operands. */
  private get nextLevel(): number {
    return this.next.type === "symbol" ? (PRECEDENCE.get(this.next.text) ?? -1) : -1;
  }

  private sees(symbol: string, token = this.next): boolean {
    return token.type === "symbol" && token.text === symbol;
  }

  private take(symbol: string): boolean {
    const found = this.sees(symbol);
    if (found) this.position++;
    return found;
  }

  /** Operands joined by operators of precedence `least` or tighter. */
  private expression(least: number): Expression {
    if (++this.depth > DEEPEST) {
      const problem = `the nesting is over ${DEEPEST} deep. Work out a part of it as a column first.`;
      throw formulaError(this.source, this.next.at, problem, { code: "limit-exceeded" });
    }
    let result = this.operand();
    while (this.nextLevel >= least) result = this.chain(result, this.nextLevel);
    this.depth--;
    return result;
  }

  private chain(first: Expression, level: number): Chain {
    const links: Chain["links"] = [];
    while (this.nextLevel === level) {
      const operator = this.tokens[this.position++].text;
      // Powers alone group from the right.
      links.push({ operator, operand: this.expression(level === POWER ? level : level + 1) });
    }
    return { type: "chain", at: first.at, first, links };
  }

  private operand(): Expression {
    const { type, text, at } = this.next;
    if (this.take("-") || this.take("+")) {
      return { type: "prefix", at, operator: text, operand: this.expression(POWER) };
    }
    if (this.take("!")) return { type: "prefix", at, operator: text, operand: this.expression(COMPARISON) };
    if (this.take("(")) {
      const inner = this.expression(0);
      this.close(at);
      return { type: "parentheses", at, inner };
    }
    if (type === "symbol" || type === "end") throw this.unexpected("a column's name or a number");

    this.position++;
    if (type === "number") return { type, at, value: Number(text) };
    if (type === "text") return { type, at, value: text };
    if (type === "name" && this.sees("(")) return this.call(text, at);
    if (type === "name" && (text === "TRUE" || text === "FALSE")) {
      return { type: "logical", at, value: text === "TRUE" };
    }
    return { type: "name", at, name: text };
  }

  private call(name: string, at: number): Call {
    const opening = this.tokens[this.position++].at;
    const args: Call["args"] = [];
    do {
      const named = this.next.type === "name" && this.sees("=", this.tokens[this.position + 1]);
      const label = named ? this.next.text : undefined;
      if (named) this.position += 2;
      args.push({ name: label, value: this.expression(0) });
    } while (this.take(","));
    this.close(opening);
    return { type: "call", at, name, args };
  }

  private close(opening: number): void {
    if (this.take(")")) return;
    if (this.next.type === "end") throw formulaError(this.source, opening, "a parenthesis opens and is never closed.");
    throw this.unexpected('an operator or ")"');
  }

  private unexpected(wanted: string): EigengeneError {
    const { type, text, at } = this.next;
    const found = type === "end" ? "the text ends" : `${show(text)} stands`;
    const isWord = type === "name" || type === "number";
    const advice = isWord
      ? say` A name with a space in it, or a digit first, needs backticks: ${fact("backticks", true, "`Gene 1`")}.`
      : "";
    return formulaError(this.source, at, say`${found} where there should be ${wanted}.${advice}`);
  }
}

/** Parses `"y ~ x"` or the one-sided `"~ x"`. */
export function parseFormula(caller: string, text: unknown): Formula {
  if (typeof text !== "string") {
    const message = `the formula comes first and is a string such as "y ~ x", but got ${show(text)}.`;
    throw new EigengeneError("invalid-argument", caller, message);
  }
  if (text.length > MOST_CHARACTERS) {
    const message = `the formula is over ${countOf(MOST_CHARACTERS, "character")} long. Write "." for all columns.`;
    throw new EigengeneError("limit-exceeded", caller, message);
  }
  return new Parser({ caller, text }).formula();
}

/** The left side, which the formula must have. `example` shows one that has. */
export function requireLeft(formula: Formula, example: string): Expression {
  if (formula.left) return formula.left;
  throw formulaError(formula, 0, `there is no response. Name it before the "~", as in "${example}".`);
}
