// How long each subject was followed, and whether that ended with the event or was cut short (censored).
import { EigengeneError, fact, say, showPosition } from "../../core/index.js";

/** Each row's time under observation, and how that ended. */
export interface FollowUp {
  /** The time after which each row is at risk, where some enter late. */
  start?: Float64Array;
  /** The time of each row's event or censoring. */
  time: Float64Array;
  /** 1 for the event, and 0 for censoring. */
  status: Float64Array;
}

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
