// Where to draw the line. The cells are single ones and a share of doublets, whose scores are like the simulated ones.
import { indicesBelow } from "../../core/index.js";
import { quantilesOf, sortedOf } from "../../describe/index.js";

/** The share of the simulated doublets that is taken to score too low to be told. Real ones lower the scores around them. */
const LOW_SHARE = 0.2;

/** No lane is so overloaded that more of its droplets hold two cells. */
const HIGHEST_RATE = 0.35;

/** In single cells lost. A doublet that stays may pass for a new type, and a cell that goes is one of thousands. */
const HARM_OF_DOUBLET = 3;

/**
 * The rows of the doublets, by the line that does the least harm. `ofSimulated` are the scores of the
 * doublets that can be told, which are `unlikeShare` of all. `given` is the user's share of doublets among the droplets.
 */
export function callDoublets(
  ofCells: Float64Array,
  ofSimulated: Float64Array,
  unlikeShare: number,
  given?: number,
): Int32Array {
  if (ofSimulated.length === 0) return new Int32Array();
  // Most doublets score above this, and few single cells do.
  const [low] = quantilesOf(ofSimulated, [LOW_SHARE]);
  const seen = ofCells.filter((score) => score > low).length / ofCells.length / (1 - LOW_SHARE);
  const rate = given === undefined ? Math.min(seen, HIGHEST_RATE * unlikeShare) : given * unlikeShare;

  const [cells, simulated] = [sortedOf(ofCells).reverse(), sortedOf(ofSimulated).reverse()];
  let [line, mostGain, above] = [Infinity, 0, 0];
  for (const [rank, score] of cells.entries()) {
    if (cells[rank + 1] === score) continue;
    while (simulated[above] >= score) above++;
    const called = (rank + 1) / cells.length;
    const caught = Math.min((rate * above) / simulated.length, called);
    const gain = HARM_OF_DOUBLET * caught - (called - caught);
    if (gain > mostGain) [line, mostGain] = [score, gain];
  }
  return indicesBelow(ofCells.length).filter((row) => ofCells[row] >= line);
}
