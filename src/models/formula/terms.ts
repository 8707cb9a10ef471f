// The algebra of model terms: Wilkinson and Rogers (1973), "Symbolic description of factorial models for analysis of
// variance", as Chambers and Hastie (1992) extend it in "Statistical Models in S", chapter 2.
import { countOf } from "../../core/index.js";
import { type Call, type Chain, type Expression, namesReadBy, spell } from "./expression.js";
import type { Formula } from "./parse.js";
import { formulaError } from "./source.js";

/** `(effects | group)`. With `||` the effects are uncorrelated. Each side can be given to `expandTerms`. */
export interface WrittenRandomTerm {
  effects: Expression;
  group: Expression;
  correlated: boolean;
}

/** One side of a formula, multiplied out. */
export interface Terms {
  intercept: boolean;
  /** Each term as the labels of its variables: main effects first, then by degree, and otherwise as written. */
  terms: string[][];
  /** Every variable that is mentioned, by its label, even one whose terms are all removed. */
  variables: Map<string, Expression>;
  /** The arguments of `offset()`. */
  offsets: Expression[];
  random: WrittenRandomTerm[];
  /** The argument of `Error()`. */
  strata?: Expression;
  /** The arguments of `strata()`, each of whose combinations has a baseline hazard of its own. */
  baselines: Expression[];
}

const MOST_TERMS = 5000;

/** Bounds the time of an expansion, most of whose products may be repeats: about a tenth of a second. */
const MOST_WORK = 2_000_000;

/** Terms in order, each as the rising indices of its variables, under those indices as text. */
type TermSet = Map<string, number[]>;

function merged(...terms: number[][]): number[] {
  return [...new Set(terms.flat())].sort((a, b) => a - b);
}

class Expansion {
  private readonly formula: Formula;
  private readonly columns: readonly string[];
  private readonly indices = new Map<string, number>();
  private readonly found: Terms = {
    intercept: true,
    terms: [],
    variables: new Map(),
    offsets: [],
    random: [],
    baselines: [],
  };
  private work = 0;

  constructor(formula: Formula, columns: readonly string[]) {
    this.formula = formula;
    this.columns = columns;
  }

  of(side: Expression): Terms {
    const terms = [...this.expand(side, "added").values()].sort((a, b) => a.length - b.length);
    const labels = [...this.indices.keys()];
    return { ...this.found, terms: terms.map((term) => term.map((index) => labels[index])) };
  }

  /** `role` tells whether the expression is being added to the model, removed from it, or crossed with another. */
  private expand(expression: Expression, role: "added" | "removed" | "crossed"): TermSet {
    const { at } = expression;
    const opposite = role === "removed" ? "added" : "removed";
    if (expression.type === "parentheses") return this.expand(expression.inner, role);
    if (expression.type === "name" && expression.name === ".") return this.otherColumns(at);
    if (expression.type === "prefix" && expression.operator === "+") return this.expand(expression.operand, role);

    if (expression.type === "prefix" && expression.operator === "-") {
      this.expand(expression.operand, opposite);
    } else if (expression.type === "number" && (expression.value === 0 || expression.value === 1)) {
      this.found.intercept = (expression.value === 1) !== (role === "removed");
    } else if (expression.type === "number" || expression.type === "text" || expression.type === "logical") {
      const advice = expression.type === "text" ? "Put a column's name in backticks." : "Put arithmetic inside I().";
      throw formulaError(this.formula, at, `${spell(expression)} cannot be a term. ${advice}`);
    } else if ((expression.type === "call" || expression.type === "chain") && isSpecial(expression)) {
      if (role !== "added") throw formulaError(this.formula, at, `${spell(expression)} can only be added, with "+".`);
      this.setAside(expression);
    } else if (expression.type === "chain" && /^([-+*/:^]|%in%)$/.test(expression.links[0].operator)) {
      const inner = /[-+]/.test(expression.links[0].operator) || role === "removed" ? role : "crossed";
      let terms = this.expand(expression.first, inner);
      for (const { operator, operand } of expression.links) {
        if (operator === "^") terms = this.power(terms, operand);
        else terms = this.join(terms, operator, this.expand(operand, operator === "-" ? opposite : inner), operand.at);
      }
      return terms;
    } else {
      return this.add(new Map(), [[this.indexOf(expression)]], at);
    }
    return new Map();
  }

  private setAside(special: Call | Chain): void {
    const { formula, found } = this;
    if (special.type === "chain") {
      const [{ operator, operand }, second] = special.links;
      if (second) throw formulaError(formula, second.operand.at, 'a random term has a second "|". Write (x | group).');
      found.random.push({ effects: special.first, group: operand, correlated: operator === "|" });
    } else if (special.name === "strata") {
      found.baselines.push(...special.args.map(({ value }) => value));
    } else if (special.args.length > 1) {
      throw formulaError(formula, special.at, `${special.name}() takes one argument.`);
    } else if (special.name === "offset") {
      const [{ value }] = special.args;
      if (!found.offsets.some((offset) => spell(offset) === spell(value))) found.offsets.push(value);
    } else {
      if (found.strata) throw formulaError(formula, special.at, "there is a second Error(). Write Error(a + b).");
      found.strata = special.args[0].value;
    }
  }

  private indexOf(variable: Expression): number {
    const label = spell(variable);
    const index = this.indices.get(label) ?? this.indices.size;
    this.indices.set(label, index);
    if (!this.found.variables.has(label)) this.found.variables.set(label, variable);
    return index;
  }

  /** What `.` stands for: the columns that the response does not use. */
  private otherColumns(at: number): TermSet {
    const used = new Set(this.formula.left ? namesReadBy(this.formula.left).map(({ name }) => name) : []);
    const others = this.columns.filter((name) => !used.has(name));
    const terms = others.map((name) => [this.indexOf({ type: "name", at, name })]);
    return this.add(new Map(), terms, at);
  }

  /** It may change `left` and give it back. */
  private join(left: TermSet, operator: string, right: TermSet, at: number): TermSet {
    const whole = (terms: TermSet): TermSet => new Map([["", merged(...terms.values())]]);
    switch (operator) {
      case "+":
        return this.add(left, right.values(), at);
      case "-":
        for (const key of right.keys()) left.delete(key);
        return left;
      case ":":
        return this.cross(left, right, at);
      case "*":
        return this.add(left, [...right.values(), ...this.cross(left, right, at).values()], at);
      case "/":
        return this.add(left, this.cross(whole(left), right, at).values(), at);
      default:
        return this.cross(left, whole(right), at);
    }
  }

  private power(base: TermSet, exponent: Expression): TermSet {
    if (exponent.type !== "number" || !Number.isInteger(exponent.value) || exponent.value < 1) {
      const problem = "a power of terms must be a whole number, as in (a + b)^2. For arithmetic write I(x^0.5).";
      throw formulaError(this.formula, exponent.at, problem);
    }
    let terms = base;
    for (let degree = 1; degree < Math.min(exponent.value, base.size); degree++) {
      terms = this.cross(base, terms, exponent.at);
    }
    return terms;
  }

  private cross(left: TermSet, right: TermSet, at: number): TermSet {
    const products: TermSet = new Map();
    for (const first of left.values()) {
      const row = Array.from(right.values(), (second) => merged(first, second));
      this.add(products, row, at);
    }
    return products;
  }

  private add(terms: TermSet, more: Iterable<number[]>, at: number): TermSet {
    for (const term of more) {
      terms.set(term.join(), term);
      this.work += term.length;
      if (terms.size > MOST_TERMS || this.work > MOST_WORK) {
        const problem = `the expansion grows too large. A model may have ${countOf(MOST_TERMS, "term")}: cross fewer variables.`;
        throw formulaError(this.formula, at, problem, { code: "limit-exceeded" });
      }
    }
    return terms;
  }
}

/** Whether an expression is an offset, `Error()`, `strata()` or a random term, none of which has columns in the design. */
function isSpecial(expression: Call | Chain): boolean {
  if (expression.type === "call") return ["offset", "Error", "strata"].includes(expression.name);
  return expression.links[0].operator.startsWith("|");
}

/** Multiplies out `side`, which is the right of the formula or a part of it. `columns` are the data's, for `.`. */
export function expandTerms(formula: Formula, side: Expression, columns: readonly string[]): Terms {
  return new Expansion(formula, columns).of(side);
}
