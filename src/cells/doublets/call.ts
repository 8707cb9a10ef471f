// Where to draw the line. The cells are single ones and a share of doublets, whose scores are like the simulated ones.
import { indicesBelow } from "../../core/index.js";
import { medianOf, sortedOf } from "../../describe/index.js";

export interface Call {
  /** The cells that are taken for doublets. */
  rows: Int32Array;
  /** The share of the cells that are doublets of unlike cells, found or not. */
  rate: number;
}

/** Beyond this, it is likelier that the cells lie on a continuum than that a lane was so overloaded. */
const HIGHEST_RATE = 0.25;

/** Draws the line where the fewest cells are expected on its wrong side. */
export function callDoublets(ofCells: Float64Array, ofSimulated: Float64Array, given?: number): Call {
  // Half of the doublets score above the simulated ones' median, and hardly any single cell does.
  const middle = medianOf(ofSimulated);
  const rate = given ?? Math.min((2 * ofCells.filter((score) => score > middle).length) / ofCells.length, HIGHEST_RATE);

  const [cells, simulated] = [sortedOf(ofCells).reverse(), sortedOf(ofSimulated).reverse()];
  let [line, mostGain, above] = [Infinity, 0, 0];
  for (const [rank, score] of cells.entries()) {
    if (cells[rank + 1] === score) continue;
    while (simulated[above] >= score) above++;
    const called = (rank + 1) / cells.length;
    const caught = Math.min((rate * above) / simulated.length, called);
    const gain = caught - (called - caught);
    if (gain > mostGain) [line, mostGain] = [score, gain];
  }
  return { rows: indicesBelow(ofCells.length).filter((row) => ofCells[row] >= line), rate };
}
