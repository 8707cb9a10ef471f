// How long each subject was followed, and whether that ended with the event or was cut short (censored).
import {
  type Diagnostic,
  EigengeneError,
  fact,
  inWords,
  note,
  referenceLevel,
  say,
  show,
  showPosition,
  warning,
  type Words,
} from "../../core/index.js";
import { type Categorical, numbersOf, usedLevels, type Values } from "./values.js";

/** A row is at risk after `start`, or from the first, up to and including `time`. */
export interface FollowUp {
  start?: Float64Array;
  time: Float64Array;
  /** 1 for the event, and 0 for censoring. */
  status: Float64Array;
}

/** A column of statuses, as the user calls it. `saying` is the remedy of naming the value that is the event. */
export interface StatusColumn {
  name: string;
  values: Values;
  saying: (event: string) => Words;
}

/** In a column of this name, 1 or "yes" is no event, though it is in every other. */
const OPPOSITE_NAME = /^(is |still )?(alive|living|survived|censored|cnsr)$/;

/** Of these, some people mean the one and some the other. */
const DOUBTFUL_NAME = /^censor(ing)?( status)?$/;

/** A level may carry its code, as "1:DECEASED" does. */
const CODE = /^(\d+)(?::|$)/;

const EVENT = /\b(dead|died|death|deceased|events?|relapsed?|recurrence|progress(ed|ion)|fail(ed|ure)|yes|true)\b/;

/** Refuses a negative time, and a row that ends no later than it starts. Missing values pass. */
export function requireTimes(caller: string, names: string[], [first, second]: Float64Array[]): void {
  const refuse = (row: number, problem: string, remedy: string): EigengeneError => {
    const place = fact("row", row, showPosition("row", row));
    return new EigengeneError("invalid-argument", caller, say`in ${place}, ${problem}.`, [remedy]);
  };
  const negative = first.findIndex((time) => time < 0);
  if (negative >= 0) {
    const problem = `${names[0]} is ${first[negative]}, but a time cannot be negative`;
    throw refuse(negative, problem, "correct it, or make it missing if it stands for an unknown time");
  }
  const empty = second?.findIndex((stop, row) => stop <= first[row]) ?? -1;
  if (empty < 0) return;
  const problem = `${names[1]} is ${second[empty]}, which is not after the ${first[empty]} of ${names[0]}`;
  throw refuse(empty, problem, "give the start first, and drop the rows that cover no time");
}

/** The one level that names no censoring, by the usual words. There is none if all do. */
function eventLevel(caller: string, { name, saying }: StatusColumn, levels: string[]): string | undefined {
  const words = levels.map((level) => inWords(level));
  const meansNone = (level: string): boolean =>
    referenceLevel([level]) === 0 || /\b(alive|censored|free)\b/.test(level);
  const reference = referenceLevel(levels);
  const events = levels.filter((_, at) => at !== reference && !meansNone(words[at]));
  if (events.length === 0) return undefined;
  if (events.length === 1 && (levels.length > 1 || EVENT.test(words[0]))) return events[0];
  const problem = say`${name} has the values ${{ levels }}, so it is not clear which is the event.`;
  const likeliest = events.find((level) => EVENT.test(inWords(level))) ?? events[events.length - 1];
  throw new EigengeneError("invalid-argument", caller, problem, [saying(show(likeliest))]);
}

/** The number that stands for the event: 1 beside 0, and as in R, 2 beside 1. */
function eventCode(caller: string, { name, saying }: StatusColumn, codes: Float64Array): number {
  const found = [...new Set(codes)].filter((code) => !Number.isNaN(code)).sort((a, b) => a - b);
  const event = [1, 2].find((own) => found.every((code) => code === own || code === own - 1));
  if (event) return event;
  const problem = say`${name} has the values ${{ values: found }}, but a status is 0 for censoring and 1 for the event.`;
  const remedy = found.length > 10 ? "give the time first, and then the status" : saying(String(found.at(-1)));
  throw new EigengeneError("invalid-argument", caller, problem, [remedy]);
}

function codesOfLevels({ levels, codes }: Categorical): Float64Array | undefined {
  const numbers = levels.map((level) => Number(CODE.exec(level)?.[1]));
  return numbers.some(Number.isNaN) ? undefined : Float64Array.from(codes, (code) => numbers[code] ?? NaN);
}

/** 1 for each event, 0 for each censoring and `NaN` where it is missing, with what to say of how that was read. */
export function readStatus(caller: string, column: StatusColumn): { status: Float64Array; doubts: Diagnostic[] } {
  const { name, values, saying } = column;
  const isText = values.kind === "factor" && values.origin !== "logical";
  const numbers = isText ? codesOfLevels(values) : numbersOf(values)?.[0];
  const event = numbers
    ? eventCode(caller, column, numbers)
    : eventLevel(caller, column, usedLevels(values as Categorical));
  const { codes, levels } = values as Categorical;
  const status = numbers
    ? numbers.map((code) => code - (Number(event) - 1))
    : Float64Array.from(codes, (code) => (code < 0 ? NaN : Number(levels[code] === event)));

  const isYesOrNo = numbers !== undefined || /^(yes|true)$/i.test(String(event));
  const taken = say`${{ event }} in ${fact("column", name, name)} is taken for the event`;
  const other = saying(numbers ? String(Number(event) - 1) : show(levels?.find((level) => level !== event)));
  if (isYesOrNo && OPPOSITE_NAME.test(inWords(name))) {
    const problem = say`by its name, ${fact("column", name, name)} marks the rows without the event.`;
    throw new EigengeneError("invalid-argument", caller, problem, [other]);
  }
  if (isYesOrNo && DOUBTFUL_NAME.test(inWords(name))) {
    return { status, doubts: [warning("status-read", say`${taken}, whatever the name says.`, other)] };
  }
  return { status, doubts: event === 1 || event === undefined ? [] : [note("status-read", say`${taken}.`)] };
}
