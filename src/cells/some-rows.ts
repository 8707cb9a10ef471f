import { indicesBelow, randomIndices, type Rng } from "../core/index.js";

/** Up to `most` of the rows below `count`, rising. */
export function someRows(rng: Rng, count: number, most: number): Int32Array {
  return count <= most ? indicesBelow(count) : randomIndices(rng, count, most).sort();
}
