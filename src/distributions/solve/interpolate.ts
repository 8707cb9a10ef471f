// Berrut and Trefethen (2004), "Barycentric Lagrange interpolation".
import type { RealFunction } from "./root.js";

const DEGREE = 20;

/** A stand-in for a smooth and costly `f`: a polynomial for each piece of `width`, made when it is first needed. */
export function interpolated(f: RealFunction, width: number): RealFunction {
  const nodes = Array.from({ length: DEGREE + 1 }, (_, k) => (1 - Math.cos((Math.PI * k) / DEGREE)) / 2);
  const nodeWeights = nodes.map((_, k) => (k % 2 ? -1 : 1) * (k % DEGREE ? 2 : 1));
  const pieces = new Map<number, number[]>();
  return (x) => {
    const piece = Math.floor(x / width);
    let values = pieces.get(piece);
    if (!values) pieces.set(piece, (values = nodes.map((node) => f((piece + node) * width))));
    const place = x / width - piece;
    let sum = 0;
    let weights = 0;
    for (let k = 0; k <= DEGREE; k++) {
      const weight = nodeWeights[k] / (place - nodes[k]);
      sum += weight * values[k];
      weights += weight;
    }
    // At a node, or beside an infinite value, the formula has no answer.
    return Number.isFinite(sum) ? sum / weights : f(x);
  };
}
