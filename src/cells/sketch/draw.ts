// A sample of a fixed size, without replacement and with unequal chances.
import { sumOf } from "../../describe/index.js";

/** Each hands what is above 1 on to the other cells. A few leave nothing, unless nearly all cells are to be drawn. */
const MOST_ROUNDS = 100;

/** Scales the weights, in place, so that they add up to `size` and none is above 1. */
export function toChances(weights: Float64Array, size: number): Float64Array {
  let [certain, others] = [0, sumOf(weights)];
  for (let round = 0; round < MOST_ROUNDS && others > 0; round++) {
    const [factor, before] = [(size - certain) / others, certain];
    [certain, others] = [0, 0];
    for (let row = 0; row < weights.length; row++) {
      if (round === 0 || weights[row] < 1) weights[row] = Math.min(weights[row] * factor, 1);
      if (weights[row] === 1) certain++;
      else others += weights[row];
    }
    if (certain === before) break;
  }
  return weights;
}

/** Madow (1949), "On the theory of systematic sampling, II". Going batch by batch gives each its share to within one cell. */
export function drawEvenly(chances: Float64Array, batches: Int32Array[], start: number): Int32Array {
  const drawn: number[] = [];
  let due = start;
  for (const rows of batches) {
    for (const row of rows) {
      due += chances[row];
      if (due < 1) continue;
      drawn.push(row);
      due--;
    }
  }
  return Int32Array.from(drawn).sort();
}
