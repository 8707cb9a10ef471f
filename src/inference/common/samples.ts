// The readers of samples. They drop what is incomplete, as R's tests do, and count it.
import {
  countOf,
  EigengeneError,
  fact,
  isRecord,
  type Numbers,
  option,
  readVector,
  requireSameLength,
  say,
  type Words,
} from "../../core/index.js";
import { completePairs, presentValues } from "../../describe/index.js";

export interface Sample {
  values: Float64Array;
  omitted: number;
}

export interface Pairs {
  first: Float64Array;
  second: Float64Array;
  omitted: number;
}

export interface SampleNeeds {
  atLeast: number;
  /** Whether infinite values are taken. Only their order can be used. */
  infinite?: boolean;
}

/** The values that are not missing, in an array of their own. */
export function readTestSample(caller: string, name: string, x: unknown, { atLeast, infinite }: SampleNeeds): Sample {
  const all = readTestValues(caller, name, x, infinite);
  const values = presentValues(all);
  requireCount(caller, name, values.length, atLeast, "non-missing value");
  return { values, omitted: all.length - values.length };
}

/** The pairs of `x` and `y` in which neither is missing. */
export function readPairs(caller: string, x: unknown, y: unknown, { atLeast, infinite }: SampleNeeds): Pairs {
  const allX = readTestValues(caller, "x", x, infinite);
  const allY = readTestValues(caller, "y", y, infinite);
  requireSameLength(caller, { x: allX, y: allY });
  const [first, second] = completePairs(allX, allY);
  requireCount(caller, "x with y", first.length, atLeast, "complete pair");
  return { first, second, omitted: allX.length - first.length };
}

/** The differences within pairs, as one sample. Two infinities of one sign have none, and are omitted. */
export function readDifferences(caller: string, x: unknown, y: unknown, needs: SampleNeeds): Sample {
  const { first, second, omitted } = readPairs(caller, x, y, needs);
  for (let i = 0; i < first.length; i++) first[i] -= second[i];
  const sample = readTestSample(caller, "x − y", first, needs);
  return { values: sample.values, omitted: omitted + sample.omitted };
}

/** A vector that may have missing values, and infinite ones only if `infinite`. Do not write to it. */
export function readTestValues(caller: string, name: string, x: unknown, infinite = false): Float64Array {
  const values = readVector(caller, name, x);
  if (infinite || !(values.includes(Infinity) || values.includes(-Infinity))) return values;
  const at = values.findIndex((value) => Math.abs(value) === Infinity);
  const problem = say`${option(name)}[${{ index: at }}] is ${values[at]}, but this needs finite values.`;
  throw new EigengeneError("non-finite", caller, problem, ["make it NaN to leave it out"]);
}

export function requireCount(caller: string, name: string, count: number, atLeast: number, noun: string): void {
  if (count >= atLeast) return;
  const problem = say`${option(name)} has ${fact("count", count, countOf(count, noun))}, but this needs at least ${{ atLeast }}.`;
  throw new EigengeneError("degenerate-data", caller, problem);
}

/** The error for data that do not vary. `what` is the subject of "… constant", as in "every group is". */
export function constantData(caller: string, what: Words): EigengeneError {
  const problem = say`${what} constant, so there is no variance to measure by.`;
  return new EigengeneError("degenerate-data", caller, problem, ["give values that differ"]);
}

/** Refuses data whose differences or spread, of which these are some, are past the largest number. */
export function requireMeasurable(caller: string, ...measures: number[]): void {
  if (measures.every(Number.isFinite)) return;
  throw new EigengeneError("non-finite", caller, "the values are so large that they overflow. Use larger units.");
}

/** Sorts out the arguments of `test(x, y?, options?)`, where the options may stand in the place of `y`. */
export function secondAndOptions<Options>(
  y: Numbers | Options | null | undefined,
  options: Options | undefined,
): [unknown, unknown] {
  const isOptions = options === undefined && isRecord(y) && !("kind" in y);
  return isOptions ? [undefined, y] : [y ?? undefined, options];
}

export function joinSamples(samples: readonly Float64Array[]): Float64Array {
  const joined = new Float64Array(samples.reduce((length, sample) => length + sample.length, 0));
  let start = 0;
  for (const sample of samples) {
    joined.set(sample, start);
    start += sample.length;
  }
  return joined;
}
