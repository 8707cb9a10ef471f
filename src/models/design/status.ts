// Which values of a column of statuses are the event.
import { type Diagnostic, EigengeneError, fact, inWords, note, say, show, type Words } from "../../core/index.js";
import { type Categorical, numbersOf, usedLevels, type Values } from "./values.js";

export interface StatusColumn {
  /** As the user has it. */
  name: string;
  /** Whether that is a column's own name, and so may say what a 1 means. */
  isColumn?: boolean;
  values: Values;
  /** The remedy of naming the value that is the event. */
  saying: (event: string) => Words;
}

/** 1 for each event, 0 for each censoring and `NaN` where it is missing. */
interface Reading {
  status: Float64Array;
  /** The values that are the event, and one that is not. */
  events: (string | number)[];
  other?: string | number;
}

const DEATH = /^(dead|died|death|deceased)\b/;
const EVENT = /\b(dead|died|death|deceased|events?|relapsed?|recurred|recurrence|progress(ed|ion)|fail(ed|ure))\b/;
const NO_EVENT = /\b(alive|living|survived|censored|cnsr)\b|free$/;
const [YES, NO] = [/^(y|yes|t|true)$/, /^(n|no|none|f|false)$/];
const DENIAL = /^(no|not|non|never|without) /;

/** Of this name, some people mean that 1 is the event and some that it is not. */
const DOUBTFUL_NAME = /\bcensor(ing)?\b/;

/** A level may carry its code, as "1:DECEASED" does. */
const CODE = /^(\d+)(?::|$)/;

/** Whether some words name the event, if they say. "Dead, tumour free" does, and "not censored". */
function meansEvent(words: string, all: string[]): boolean | undefined {
  if (DENIAL.test(words)) return meansEvent(words.replace(DENIAL, ""), []) === false;
  if (DEATH.test(words)) return true;
  if (NO_EVENT.test(words) || NO.test(words)) return false;
  const isDenied = all.some((other) => other !== words && other.replace(DENIAL, "").replace(/ ?free$/, "") === words);
  return EVENT.test(words) || YES.test(words) || isDenied || undefined;
}

/** 1 is the event beside 0, and as in R, 2 beside 1. */
function readCodes(caller: string, { name, saying }: StatusColumn, codes: Float64Array): Reading {
  const found = [...new Set(codes)].filter((code) => !Number.isNaN(code)).sort((a, b) => a - b);
  const event = [1, 2].find((own) => found.every((code) => code === own || code === own - 1));
  if (event) return { status: codes.map((code) => code - (event - 1)), events: [event], other: event - 1 };
  const problem = say`${name} has the values ${{ values: found }}, but a status is 0 for censoring and 1 for the event.`;
  const remedy = found.length > 10 ? "give the time first, and then the status" : saying(String(found.at(-1)));
  throw new EigengeneError("invalid-argument", caller, problem, [remedy]);
}

function readLevels(caller: string, column: StatusColumn, values: Categorical): Reading {
  const levels = usedLevels(values);
  const words = levels.map((level) => inWords(level.replace(CODE, "")));
  const meanings = words.map((own) => meansEvent(own, words));
  const events = levels.filter((_, at) => meanings[at]);
  // Deaths of any cause are one event. A relapse and a death need not be.
  const isOneEvent = events.length <= 1 || words.every((own, at) => !meanings[at] || DEATH.test(own));
  if (!meanings.includes(undefined) && isOneEvent) {
    const isEvent = values.levels.map((level) => Number(events.includes(level)));
    const status = Float64Array.from(values.codes, (code) => isEvent[code] ?? NaN);
    return { status, events, other: levels.find((level) => !events.includes(level)) };
  }
  const numbers = values.levels.map((level) => Number(CODE.exec(level)?.[1]));
  // Codes decide where the words do not contradict them.
  const least = Math.min(...numbers.filter((number) => !Number.isNaN(number)));
  const agrees = (level: string, at: number): boolean =>
    CODE.test(level) && meanings[at] !== (Number.parseInt(level) === least);
  if (levels.every(agrees)) {
    return readCodes(
      caller,
      column,
      Float64Array.from(values.codes, (code) => numbers[code] ?? NaN),
    );
  }
  const problem = say`${column.name} has the values ${{ levels }}, so it is not clear which is the event.`;
  throw new EigengeneError("invalid-argument", caller, problem, [column.saying(show(events[0] ?? "…"))]);
}

/** The statuses as 1, 0 and `NaN`, with what to say of how they were read. */
export function readStatus(caller: string, column: StatusColumn): { status: Float64Array; doubts: Diagnostic[] } {
  const { name, isColumn, values, saying } = column;
  const numbers = numbersOf(values)?.[0];
  const { status, events, other } = numbers
    ? readCodes(caller, column, numbers)
    : readLevels(caller, column, values as Categorical);
  const subject = fact("column", name, name);
  const taken = say`${{ events }} in ${subject} ${events.length > 1 ? "are" : "is"} taken for the event`;
  const isYesOrNo = [...events, other].every(
    (value) => typeof value !== "string" || YES.test(inWords(value)) || NO.test(inWords(value)),
  );
  const words = isColumn && isYesOrNo ? inWords(name) : "";
  // A name such as "dead or alive" says both.
  if (NO_EVENT.test(words) && !EVENT.test(words.replace(/\w+ free$/, ""))) {
    const problem = say`by its name, ${subject} marks the rows without the event.`;
    throw new EigengeneError("invalid-argument", caller, problem, [saying(show(other ?? "…"))]);
  }
  if (DOUBTFUL_NAME.test(words)) {
    const problem = say`by its name, ${subject} may mark the rows with the event or those without.`;
    const remedies = [...events, other].map((value) => saying(show(value ?? "…")));
    throw new EigengeneError("invalid-argument", caller, problem, remedies);
  }
  return { status, doubts: events.length === 0 || events[0] === 1 ? [] : [note("status-read", say`${taken}.`)] };
}
