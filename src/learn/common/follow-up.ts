// Survival as the response of a method that takes `(x, y)`.
import {
  type Column,
  type Diagnostic,
  EigengeneError,
  findNonFinite,
  inCode,
  isFactor,
  isRecord,
  isSequence,
  type Labels,
  type Numbers,
  option,
  pickNumbers,
  readFrame,
  readVector,
  say,
} from "../../core/index.js";
import {
  type FollowUp,
  readColumn,
  readStatus,
  requireEvents,
  requireTimes,
  withoutRounding,
} from "../../models/index.js";
import { requireOnePerSample, type SampleShape, unusable } from "./training.js";

/** How long each sample's subject was followed, as `Surv(time, status)` or `Surv(start, time, status)` has it. */
export interface Survival {
  time: Numbers;
  status: Labels;
  start?: Numbers;
}

/** Whether `y` is an object of columns, and not one column. */
export function isSurvival(y: unknown): y is Survival {
  return isRecord(y) && !isFactor(y) && !isSequence(y) && ("time" in y || "status" in y);
}

export function readSurvival(caller: string, y: unknown, x: SampleShape): { followUp: FollowUp; doubts: Diagnostic[] } {
  if (!isSurvival(y) || y.time === undefined || y.status === undefined) {
    const problem = say`for survival, ${option("y")} must have a time and a status.`;
    throw new EigengeneError("invalid-argument", caller, problem, [inCode("pass { time, status }")]);
  }
  const given = { ...(y.start !== undefined && { start: y.start }), time: y.time, status: y.status };
  const { rows, columns } = readFrame(caller, "y", given);
  requireOnePerSample(caller, x, "y", rows);
  const names = Object.keys(given).slice(0, -1);
  const times = names.map((name) => readVector(caller, `y.${name}`, columns.get(name)));
  requireTimes(caller, names, times);
  const { status, doubts } = readStatus(caller, {
    name: "status",
    values: readColumn(caller, "status", columns.get("status") as Column),
    saying: (event) => `make the status true where it is ${event}, and false elsewhere`,
  });
  for (const [at, values] of [...times, status].entries()) {
    const stray = findNonFinite(values);
    if (stray >= 0) {
      throw unusable(caller, say`${option("y")}.${names[at] ?? "status"}[${{ index: stray }}]`, values[stray]);
    }
  }
  requireEvents(caller, status);
  const [time, start] = times.toReversed();
  return { followUp: withoutRounding({ start, time, status }), doubts };
}

export function pickFollowUp({ start, time, status }: FollowUp, rows: Int32Array): FollowUp {
  const pick = (values: Float64Array): Float64Array => pickNumbers(values, rows);
  return { ...(start && { start: pick(start) }), time: pick(time), status: pick(status) };
}
