// The syntax tree of a formula, and its text as R spells it, from which terms and columns take their names.
import { is, readArgument, refuseOptions } from "../../core/index.js";

/** A piece of a formula. It is plain data, and `at` is where it starts in the text. */
export type Expression =
  | { type: "number"; at: number; value: number }
  | { type: "text"; at: number; value: string }
  | { type: "logical"; at: number; value: boolean }
  | { type: "name"; at: number; name: string }
  | { type: "parentheses"; at: number; inner: Expression }
  | { type: "prefix"; at: number; operator: string; operand: Expression }
  | Chain
  | Call;

/** Operators of one precedence, applied from left to right. A long sum is thus a wide tree and not a deep one. */
export interface Chain {
  type: "chain";
  at: number;
  first: Expression;
  links: { operator: string; operand: Expression }[];
}

export interface Call {
  type: "call";
  at: number;
  name: string;
  args: { name?: string; value: Expression }[];
}

const UNSPACED = ["/", "^", ":"];
const PLAIN_NAME = /^(\p{L}|\.(?!\d))[\p{L}\p{M}\p{N}._]*$/u;
const RESERVED = /^(if|else|repeat|while|function|for|in|next|break|TRUE|FALSE|NULL|Inf|NaN|NA)$/;

/** Fifteen digits, in the shorter of fixed and scientific notation. */
function spellNumber(value: number): string {
  const rounded = Number(value.toPrecision(15));
  const scientific = rounded.toExponential().replace(/(?<=e[+-])\d$/, "0$&");
  const fixed = String(rounded);
  return fixed.length <= scientific.length && !fixed.includes("e") ? fixed : scientific;
}

/**
 * A column's name as a formula must have it: between backticks if it has a space or a symbol, starts with a digit, or
 * is a word of R such as `in`. Any other name is left as it is.
 *
 * @example
 * `weight ~ ${spellName("dose (mg)")}`
 */
export function spellName(name: string, ...extra: []): string {
  refuseOptions("spellName", extra);
  readArgument("spellName", "name", name, is.string());
  return PLAIN_NAME.test(name) && !RESERVED.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}

/** The text of an expression with R's spacing, however it was typed. Equal expressions have equal text. */
export function spell(expression: Expression): string {
  switch (expression.type) {
    case "number":
      return spellNumber(expression.value);
    case "text":
      return JSON.stringify(expression.value);
    case "logical":
      return expression.value ? "TRUE" : "FALSE";
    case "name":
      return spellName(expression.name);
    case "parentheses":
      return `(${spell(expression.inner)})`;
    case "prefix":
      return expression.operator + spell(expression.operand);
    case "chain":
      return expression.links.reduce((text, { operator, operand }) => {
        return text + (UNSPACED.includes(operator) ? operator : ` ${operator} `) + spell(operand);
      }, spell(expression.first));
    case "call": {
      const args = expression.args.map(({ name, value }) => (name ? `${name} = ${spell(value)}` : spell(value)));
      return `${expression.name}(${args.join(", ")})`;
    }
  }
}

function childrenOf(expression: Expression): Expression[] {
  switch (expression.type) {
    case "parentheses":
      return [expression.inner];
    case "prefix":
      return [expression.operand];
    case "chain":
      return [expression.first, ...expression.links.map((link) => link.operand)];
    case "call":
      return expression.args.map((argument) => argument.value);
    default:
      return [];
  }
}

/** The names that an expression reads, in order and with repeats. Those of functions are not among them. */
export function namesReadBy(expression: Expression): Extract<Expression, { type: "name" }>[] {
  return expression.type === "name" ? [expression] : childrenOf(expression).flatMap(namesReadBy);
}
