// The places of points along an axis of times, which may be numbers or labels.
import { EigengeneError, isFactor, leaveOut, option, readFactor, say } from "../../core/index.js";
import { readCoordinate } from "../input.js";
import { placesOnAxis } from "../scale.js";

export interface Places {
  x: Float64Array;
  /** For labels: those of the places 0, 1, 2 and so on. */
  names?: string[];
}

const NUMBER = /(^-)?\d+(\.\d+)?/;

/** Labels that differ only in a number go by that, and others keep the order in which they come. A factor has its own. */
export function readPlaces(caller: string, name: string, given: unknown, isLog = false): Places {
  const isText = Array.isArray(given) && given.some((value) => typeof value === "string");
  if (!isText && !isFactor(given)) return { x: placesOnAxis(caller, name, readCoordinate(caller, name, given), isLog) };
  if (isLog) {
    const problem = say`${option(name)} holds labels, which have no logarithms.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("log")]);
  }
  const { levels, codes } = readFactor(caller, name, given);
  const order = isText ? [...new Set(codes)].filter((code) => code >= 0) : [...levels.keys()];
  const numberOf = (code: number): number => Number(NUMBER.exec(levels[code])?.[0]);
  if (isText && new Set(levels.map((level) => level.replace(NUMBER, "\0"))).size === 1) {
    order.sort((a, b) => numberOf(a) - numberOf(b));
  }
  const places = new Map(order.map((code, place) => [code, place]));
  return { x: Float64Array.from(codes, (code) => places.get(code) ?? NaN), names: order.map((code) => levels[code]) };
}
