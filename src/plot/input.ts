// Reading what the plots are given.
import { countOf, EigengeneError, inCode, isRecord, option, readVector, say, show } from "../core/index.js";

/** Numbers that an axis can show, with `NaN` for the missing ones. */
export function readCoordinate(caller: string, name: string, given: unknown): Float64Array {
  const values = readVector(caller, name, given);
  const stray = values.findIndex((value) => Math.abs(value) === Infinity);
  if (stray < 0) return values;
  const problem = say`${option(name)}[${{ index: stray }}] is infinite, which no axis can show.`;
  throw new EigengeneError("non-finite", caller, problem, ["leave it out", inCode("make it null")]);
}

export function nothingToDraw(caller: string, reason: string): EigengeneError {
  return new EigengeneError("degenerate-data", caller, `${reason}, so there is nothing to draw.`);
}

/** Refuses anything but a result of one of these kinds. `makers` names the functions that give one. */
export function requireKind(caller: string, result: unknown, kinds: readonly string[], makers: string): void {
  const kind = isRecord(result) ? result.kind : undefined;
  if (typeof kind === "string" && kinds.includes(kind)) return;
  const got = typeof kind === "string" ? `a result of kind ${show(kind)}` : show(result);
  const problem = say`it ${inCode(`draws a result of ${makers}, but `)}got ${got}.`;
  throw new EigengeneError("invalid-argument", caller, problem);
}

/** So many have a colour and a line of the legend each. */
const MOST_CURVES = 36;

export function requireFewCurves(caller: string, count: number, noun = "curve"): void {
  if (count === 0) throw nothingToDraw(caller, `there is no ${noun}`);
  requireReadable(caller, count, noun, MOST_CURVES, "use fewer groups");
}

export function requireReadable(
  caller: string,
  count: number,
  noun: string,
  most: number,
  remedy = "draw some of them",
): void {
  if (count <= most) return;
  const problem = `${countOf(count, noun)} are too many to read, and ${most.toLocaleString("en-US")} is the limit.`;
  throw new EigengeneError("limit-exceeded", caller, problem, [remedy]);
}
