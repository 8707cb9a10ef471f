// The functions of a formula that act on a whole column.
import { meanOf, presentValues, quantilesOf, sortedOf } from "../../describe/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { type Call, type Expression, spell } from "../formula/expression.js";
import type { Evaluator } from "./evaluate.js";
import { requireTimes } from "./follow-up.js";
import { findRecurrence, polynomialsAt } from "./polynomials.js";
import { naturalSplinesAt } from "./splines.js";
import { readStatus } from "./status.js";
import { factorOf, numeric, type Values } from "./values.js";

/** Past this, the recurrence can no longer keep its polynomials orthogonal. */
const HIGHEST_DEGREE = 25;

/** A smooth trend takes a handful. */
const MOST_SPLINES = 100;

/** A call's arguments in the order of `names`, matched by name and then by position. The first is required. */
export function readArguments(
  evaluator: Evaluator,
  call: Call,
  names: string[],
): [Expression, ...(Expression | undefined)[]] {
  const unnamed = call.args.filter(({ name }) => name === undefined);
  const matched = names.map((wanted) => (call.args.find(({ name }) => name === wanted) ?? unnamed.shift())?.value);
  const [first, ...rest] = matched;
  if (first && matched.filter(Boolean).length === call.args.length) return [first, ...rest];
  throw evaluator.error(call, `the arguments do not fit ${call.name}(${names.join(", ")}).`);
}

function readFlag(evaluator: Evaluator, flag: Expression | undefined, fallback: boolean): boolean {
  if (!flag) return fallback;
  if (!/^(T|F|TRUE|FALSE)$/.test(spell(flag))) throw evaluator.error(flag, "there should be TRUE or FALSE.");
  return spell(flag).startsWith("T");
}

/** The values that a transform learns from. */
function sampleOf(evaluator: Evaluator, call: Call, x: Float64Array): Float64Array {
  const present = presentValues(x);
  if (present.every(Number.isFinite)) return present;
  throw evaluator.error(call, `${spell(call)} is given an infinite value. Drop its row.`, { code: "non-finite" });
}

function scale(evaluator: Evaluator, call: Call): Values {
  const [argument, centered, scaled] = readArguments(evaluator, call, ["x", "center", "scale"]);
  const x = evaluator.numbers(argument);
  const { center, spread } = evaluator.remember(call, () => {
    const sample = sampleOf(evaluator, call, x);
    const center = readFlag(evaluator, centered, true) ? meanOf(sample) : 0;
    const rootMeanSquare = euclideanLength(sample.map((value) => value - center)) / Math.sqrt(sample.length - 1);
    const spread = readFlag(evaluator, scaled, true) ? rootMeanSquare : 1;
    if (spread > 0) return { center, spread };
    throw evaluator.error(call, `${spell(argument)} is constant, so it cannot be scaled.`, { code: "degenerate-data" });
  });
  return numeric(x.map((value) => (value - center) / spread));
}

function poly(evaluator: Evaluator, call: Call): Values {
  const [argument, order, raw] = readArguments(evaluator, call, ["x", "degree", "raw"]);
  const x = evaluator.numbers(argument);
  const degree = order ? Number(spell(order)) : 1;
  if (!Number.isInteger(degree) || degree < 1 || degree > HIGHEST_DEGREE) {
    throw evaluator.error(order ?? call, `the degree of poly must be a whole number from 1 to ${HIGHEST_DEGREE}.`);
  }
  const degrees = Array.from({ length: degree }, (_, k) => k + 1);
  const suffixes = degree === 1 ? [""] : degrees.map(String);
  if (readFlag(evaluator, raw, false)) {
    return { kind: "numeric", columns: degrees.map((power) => x.map((value) => value ** power)), suffixes };
  }

  const recurrence = evaluator.remember(call, () => {
    const sample = sampleOf(evaluator, call, x);
    const distinct = new Set(sample).size;
    if (degree < distinct) return findRecurrence(sample, degree);
    const problem = `the degree of poly must be below the ${distinct} distinct values of ${spell(argument)}.`;
    throw evaluator.error(call, problem, { code: "degenerate-data" });
  });
  return { kind: "numeric", columns: polynomialsAt(x, recurrence), suffixes };
}

/** One number, or several as `c(1, 2)`, in rising order. */
function readKnots(evaluator: Evaluator, list: Expression): number[] {
  const entries = list.type === "call" && list.name === "c" ? list.args.map(({ value }) => value) : [list];
  const knots = entries.map((entry) => Number(spell(entry)));
  if (knots.every(Number.isFinite) && knots.length < MOST_SPLINES) return knots.sort((a, b) => a - b);
  throw evaluator.error(list, `there should be fewer than ${MOST_SPLINES} numbers, as in c(10, 20).`);
}

function isRising(values: number[]): boolean {
  return values.every((value, k) => k === 0 || value > values[k - 1]);
}

/** Knots that share the values out evenly. Where ties would make two of them one, they share out the distinct values. */
function placeKnots(sample: Float64Array, [low, high]: number[], df: number): number[] {
  const inside = sample.filter((value) => value >= low && value <= high);
  const shares = Array.from({ length: df - 1 }, (_, k) => (k + 1) / df);
  const even = [low, ...quantilesOf(inside, shares), high];
  return isRising(even) ? even : [low, ...quantilesOf(Float64Array.from(new Set(inside)), shares), high];
}

function ns(evaluator: Evaluator, call: Call): Values {
  const [argument, count, inner, outer] = readArguments(evaluator, call, ["x", "df", "knots", "Boundary.knots"]);
  const x = evaluator.numbers(argument);
  const df = count ? Number(spell(count)) : 1;
  if (!Number.isInteger(df) || df < 1 || df > MOST_SPLINES || (count && inner)) {
    throw evaluator.error(count ?? call, `ns takes either knots, or a whole number from 1 to ${MOST_SPLINES} for df.`);
  }
  const knots = evaluator.remember(call, () => {
    const sample = sortedOf(sampleOf(evaluator, call, x));
    const distinct = new Set(sample).size;
    if (distinct <= df) {
      const problem = `the df of ns must be below the ${distinct} distinct values of ${spell(argument)}.`;
      throw evaluator.error(call, problem, { code: "degenerate-data" });
    }
    const ends = outer ? readKnots(evaluator, outer) : [sample[0], sample[sample.length - 1]];
    const all = inner ? [ends[0], ...readKnots(evaluator, inner), ends[1]] : placeKnots(sample, ends, df);
    if (ends.length === 2 && isRising(all)) return all;
    throw evaluator.error(
      inner ?? outer ?? call,
      `the knots must differ, and lie between two outer ones: ${ends.join(", ")}.`,
    );
  });
  const columns = naturalSplinesAt(evaluator.source.caller, x, knots);
  return { kind: "numeric", columns, suffixes: columns.length > 1 ? columns.map((_, k) => String(k + 1)) : [""] };
}

/** Its columns are any start, the time, and 1 for an event. */
function surv(evaluator: Evaluator, call: Call): Values {
  const names = call.args.length > 2 ? ["time", "time2", "event"] : ["time", "event"];
  const given = readArguments(evaluator, call, names) as Expression[];
  const [times, last] = [given.slice(0, -1), given[names.length - 1]];
  if (!last) throw evaluator.error(call, "Surv takes a time and a status, as in Surv(time, status).");
  const { caller } = evaluator.source;
  const columns = times.map((time) => evaluator.numbers(time));
  requireTimes(caller, times.map(spell), columns);
  const { status, doubts } = readStatus(caller, {
    name: spell(last),
    isColumn: last.type === "name",
    values: evaluator.values(last),
    saying: (event) => `say which is the event, as in Surv(${given.map(spell).join(", ")} == ${event})`,
  });
  evaluator.diagnostics.push(...doubts);
  return { kind: "numeric", columns: [...columns, status], suffixes: given.map(spell) };
}

function factor(evaluator: Evaluator, call: Call): Values {
  const [argument] = readArguments(evaluator, call, ["x"]);
  const values = evaluator.values(argument);
  return factorOf(values.kind === "factor" ? values : numeric(evaluator.numbers(argument, values)));
}

function cbind(evaluator: Evaluator, { args }: Call): Values {
  const columns = args.map(({ value }) => evaluator.numbers(value));
  return { kind: "numeric", columns, suffixes: args.map(({ name, value }) => name ?? spell(value)) };
}

export const TRANSFORMS: Readonly<Record<string, (evaluator: Evaluator, call: Call) => Values>> = {
  I: (evaluator, call) => evaluator.values(readArguments(evaluator, call, ["x"])[0]),
  factor,
  "as.factor": factor,
  scale,
  poly,
  ns,
  cbind,
  Surv: surv,
};
