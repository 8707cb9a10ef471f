import { EigengeneError, option, readVector, say } from "../core/index.js";

/** The option `prob` as weights whose largest is 1, so that their sum cannot overflow. */
export function readProb(caller: string, prob: unknown): Float64Array {
  const weights = readVector(caller, "prob", prob);
  let largest = 0;
  for (let i = 0; i < weights.length; i++) {
    if (!(weights[i] >= 0 && weights[i] < Infinity)) {
      const message = say`${option("prob")}[${i}] must be a finite number that is at least 0, but is ${weights[i]}.`;
      throw new EigengeneError("invalid-option", caller, message);
    }
    largest = Math.max(largest, weights[i]);
  }
  if (largest === 0) {
    throw new EigengeneError("invalid-option", caller, say`${option("prob")} needs at least one entry above 0.`);
  }
  const scaled = new Float64Array(weights.length);
  for (let i = 0; i < weights.length; i++) scaled[i] = weights[i] / largest;
  return scaled;
}
