// Works out the variables of a formula, such as `log(dose)` or `poly(x, 2)`, on the columns of a data frame.
import {
  asPrinted,
  countOf,
  type Diagnostic,
  didYouMean,
  type EigengeneError,
  fact,
  type Frame,
  say,
  show,
  showList,
  warning,
  type Words,
} from "../../core/index.js";
import { applyFunction, applyOperator, FUNCTIONS, OPERATORS, RELATIONS } from "../formula/arithmetic.js";
import { type Call, type Chain, type Expression, spell, spellName } from "../formula/expression.js";
import { type Fault, formulaError, type Source } from "../formula/source.js";
import { readArguments, TRANSFORMS } from "./transforms.js";
import { factorOf, logical, numbersOf, numeric, readColumn, type Values, withLevels } from "./values.js";

/** What the formula's functions found in the data, by the text of each call. It is plain data. */
export type Learnt = Record<string, unknown>;

export class Evaluator {
  readonly learnt: Learnt;
  readonly diagnostics: Diagnostic[] = [];
  readonly source: Source;
  private readonly data: Frame;

  constructor(source: Source, data: Frame, learnt: Learnt = {}) {
    this.source = source;
    this.data = data;
    this.learnt = { ...learnt };
  }

  /** What `learn` finds in the data of the fit. New data are transformed by the same, and teach nothing. */
  remember<Found>(call: Call, learn: () => Found): Found {
    return (this.learnt[spell(call)] ??= learn()) as Found;
  }

  values(expression: Expression): Values {
    const { rows } = this.data;
    switch (expression.type) {
      case "number":
        return numeric(new Float64Array(rows).fill(expression.value));
      case "logical":
        return logical(new Int32Array(rows).fill(Number(expression.value)));
      case "text":
        return { kind: "factor", origin: "text", levels: [expression.value], codes: new Int32Array(rows) };
      case "name":
        return this.column(expression.name, expression);
      case "parentheses":
        return this.values(expression.inner);
      case "prefix": {
        const x = this.numbers(expression.operand);
        if (expression.operator === "!") return relate(x, new Float64Array(rows), RELATIONS["=="]);
        return numeric(expression.operator === "-" ? x.map((value) => -value) : x);
      }
      case "chain":
        return this.chain(expression);
      case "call":
        return this.call(expression);
    }
  }

  /** An expression that must give one column of numbers. */
  numbers(expression: Expression, values = this.values(expression)): Float64Array {
    const columns = numbersOf(values);
    if (columns?.length === 1) return columns[0];
    const found = columns ? "has several columns" : "is a factor or text";
    throw this.error(expression, `${spell(expression)} ${found}, where one column of numbers is needed.`);
  }

  error({ at }: Expression, problem: Words, fault?: Fault): EigengeneError {
    return formulaError(this.source, at, problem, fault);
  }

  private column(name: string, place: Expression): Values {
    const column = this.data.columns.get(name);
    if (column) return readColumn(this.source.caller, name, column);
    if (name === "pi") return this.values({ type: "number", at: place.at, value: Math.PI });
    const names = [...this.data.columns.keys()];
    const listed = fact("columns", names, showList(names) || "no columns at all");
    const advice = didYouMean(name, names.map(spellName)) || say` It has ${listed}.`;
    throw this.error(place, say`the data has no column ${{ column: name }}.${advice}`);
  }

  private chain(chain: Chain): Values {
    let left = this.values(chain.first);
    for (const { operator, operand } of chain.links) {
      const right = this.values(operand);
      if ((operator === "==" || operator === "!=") && !(numbersOf(left) && numbersOf(right))) {
        const [a, b] = [factorOf(left), factorOf(right)];
        const levels = [...new Set([...a.levels, ...b.levels].map(asPrinted))];
        const codesOf = (side: typeof a): Float64Array =>
          Float64Array.from(withLevels(side, levels).codes, (code) => (code < 0 ? NaN : code));
        left = relate(codesOf(a), codesOf(b), RELATIONS[operator]);
      } else if (operator in RELATIONS) {
        left = relate(this.numbers(chain.first, left), this.numbers(operand, right), RELATIONS[operator]);
      } else if (OPERATORS.includes(operator)) {
        const [a, b] = [this.numbers(chain.first, left), this.numbers(operand, right)];
        left = this.markMissing(chain, applyOperator(operator, a, b), a, b);
      } else {
        throw this.error(operand, `${show(operator)} joins terms, and has no meaning in arithmetic.`);
      }
    }
    return left;
  }

  private call(call: Call): Values {
    const { name } = call;
    if (Object.hasOwn(TRANSFORMS, name)) return TRANSFORMS[name](this, call);
    if (!Object.hasOwn(FUNCTIONS, name)) {
      const known = [...Object.keys(TRANSFORMS), ...Object.keys(FUNCTIONS)].join(", ");
      throw this.error(call, `${show(name)} is not a function that can be used here. These are: ${known}.`);
    }
    const [argument, base] = readArguments(this, call, name === "log" ? ["x", "base"] : ["x"]);
    const x = this.numbers(argument);
    const result = applyFunction(FUNCTIONS[name].value, x);
    if (!base) return this.markMissing(call, result, x);
    const bases = this.numbers(base);
    return this.markMissing(call, applyOperator("/", result, applyFunction(Math.log, bases)), x, bases);
  }

  /** A result is missing where an operand is, and where it is undefined, such as the root of a negative number. */
  private markMissing(place: Expression, result: Float64Array, a: Float64Array, b = a): Values {
    let undefinedRows = 0;
    for (let row = 0; row < a.length; row++) {
      if (Number.isNaN(a[row]) || Number.isNaN(b[row])) result[row] = NaN;
      else if (Number.isNaN(result[row])) undefinedRows++;
    }
    if (undefinedRows > 0) {
      const problem = `${spell(place)} is undefined, and taken as missing, in ${countOf(undefinedRows, "row")}.`;
      this.diagnostics.push(warning("undefined-values", problem));
    }
    return numeric(result);
  }
}

function relate(a: Float64Array, b: Float64Array, holds: (a: number, b: number) => boolean): Values {
  // One side of & or | may settle the answer, whatever the missing one is.
  const connective = holds === RELATIONS["&"] || holds === RELATIONS["|"];
  const codeAt = (row: number): number => {
    if (!Number.isNaN(a[row]) && !Number.isNaN(b[row])) return Number(holds(a[row], b[row]));
    const known = Number.isNaN(a[row]) ? b[row] : a[row];
    return connective && !Number.isNaN(known) && holds(known, 0) === holds(known, 1) ? Number(holds(known, 0)) : -1;
  };
  return logical(new Int32Array(a.length).map((_, row) => codeAt(row)));
}
