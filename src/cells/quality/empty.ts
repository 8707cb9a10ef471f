// Lun et al. (2019), "EmptyDrops: distinguishing cells from empty droplets": an empty droplet is a draw from the loose RNA
// around the cells, whose profile the shallowest barcodes give. A shallow barcode is a cell only if it departs from that.
// In place of their simulated likelihoods, the departure is a chi-square distance, whose mean and variance are known.
import { type AsyncSteps, indicesBelow, spacedIndices } from "../../core/index.js";
import { medianOf, orderOf, sumOf } from "../../describe/index.js";
import { expressionBlocks } from "../passes/expression.js";
import { joined, type Pass, type Passes } from "../passes/pass.js";
import { totalsOfGenes } from "../passes/sums.js";
import { type Cells, keepCellsAt } from "../view.js";
import { borderOfCells } from "./depths.js";

/** No cell has fewer counts, so a matrix with more such barcodes than cells has not been filtered. */
const NO_CELL_BELOW = 100;

/** With fewer shallow barcodes, or a smaller share of the cells, they are only the smallest cells. */
const LEAST_DROPLETS = 50;
const LEAST_SHARE = 0.1;

/** Added to each gene's share in the distance, so that a few counts of a rare gene cannot make it large. */
const LEAST_GENE_SHARE = 1e-3;

/** A cell is so many standard errors beyond the distance that real droplets have from their mean. */
const STANDARD_ERRORS = 4;
const DROPLETS_DISTANCE = 0.03;

/** How many cells show the usual distance of a cell from the mean of all. */
const CELLS_COMPARED = 200;

/** A mixture of all types lies far nearer to that mean than a cell of one type does. */
const MIXTURE_DISTANCE = 0.25;

/** For each barcode, an unbiased estimate of Σ (q − p)² / (p + c), where q are its own shares and p those of the profile. */
export const DISTANCES: Pass<Float64Array, Float64Array[]> = {
  name: "distances",
  *map(scope, shard, profile) {
    const weights = profile.map(distanceWeight);
    const ofProfile = sumOf(profile.map((share, gene) => share ** 2 * weights[gene]));
    const distances = new Float64Array(shard.cells);
    for (const { x, top, progress } of expressionBlocks(scope, shard, indicesBelow(profile.length), "counts")) {
      const [pointers, genes, counts] = [x.rowPointers.view, x.colIndices.view, x.values.view];
      for (let row = 0; row < x.rows; row++) {
        let [depth, pairs, shared] = [0, 0, 0];
        for (let at = pointers[row]; at < pointers[row + 1]; at++) {
          const weighted = counts[at] * weights[genes[at]];
          depth += counts[at];
          pairs += weighted * (counts[at] - 1);
          shared += weighted * profile[genes[at]];
        }
        distances[top + row] = depth > 1 ? pairs / (depth * (depth - 1)) - (2 * shared) / depth + ofProfile : 0;
      }
      yield progress;
    }
    return [distances];
  },
  merge: (a, b) => [...a, ...b],
};

function distanceWeight(share: number): number {
  return 1 / (share + LEAST_GENE_SHARE);
}

/** The rows of the empty droplets of one sample, among those that are still `inQuestion`. */
export async function* findEmpty(
  passes: Passes,
  view: Cells,
  depths: Float64Array,
  inQuestion: (row: number) => boolean,
): AsyncSteps<Int32Array> {
  const none = new Int32Array();
  const counted = indicesBelow(view.cells).filter((row) => depths[row] > 0);
  if (counted.length < LEAST_DROPLETS) return none;
  const border = borderOfCells(Float64Array.from(counted, (row) => depths[row]));
  const cells = counted.filter((row) => depths[row] >= border.depth);
  const shallow = counted.filter((row) => depths[row] < border.depth);
  const tested = shallow.filter(inQuestion);
  if (tested.length === 0 || shallow.length < Math.max(LEAST_DROPLETS, LEAST_SHARE * cells.length)) return none;

  const isRaw = shallow.filter((row) => depths[row] < NO_CELL_BELOW).length > cells.length;
  if (!isRaw && !border.isInValley) return none;
  const ambient = yield* geneSharesOf(passes, keepCellsAt(view, lowerHalf(shallow, depths)));
  if (!isRaw && !(yield* isMixture(passes, ambient, view, cells))) return none;

  const distances = joined(Float64Array, yield* passes.pass(DISTANCES, ambient, keepCellsAt(view, tested)));
  const spread = Math.sqrt(2 * sumOf(ambient.map((share) => (share * distanceWeight(share)) ** 2)));
  return tested.filter((row, at) => distances[at] < DROPLETS_DISTANCE + (STANDARD_ERRORS * spread) / depths[row]);
}

/** The shallowest rows, as far as they hold half of the counts. Any small cells are among the others. */
function lowerHalf(rows: Int32Array, depths: Float64Array): Int32Array {
  const { sorted, order } = orderOf(Float64Array.from(rows, (row) => depths[row]));
  let taken = 0;
  for (let left = sumOf(sorted) / 2; left > 0; taken++) left -= sorted[taken];
  return Int32Array.from(order.subarray(0, taken), (at) => rows[at]).sort();
}

/** Each gene's share of the counts of a view's cells. */
async function* geneSharesOf(passes: Passes, view: Cells): AsyncSteps<Float64Array> {
  const sums = yield* totalsOfGenes(passes, view, [...view.keptGenes.keys()]);
  const total = sumOf(sums);
  return sums.map((sum) => sum / total);
}

/** In a filtered matrix the shallow barcodes may be of a small type, such as neutrophils. Loose RNA is of all types. */
async function* isMixture(passes: Passes, profile: Float64Array, view: Cells, cells: Int32Array): AsyncSteps<boolean> {
  const mean = yield* geneSharesOf(passes, keepCellsAt(view, cells));
  const some = keepCellsAt(
    view,
    spacedIndices(cells.length, CELLS_COMPARED).map((at) => cells[at]),
  );
  const ofCells = medianOf(joined(Float64Array, yield* passes.pass(DISTANCES, mean, some)));
  const ofProfile = sumOf(mean.map((share, gene) => (profile[gene] - share) ** 2 * distanceWeight(share)));
  return ofCells > DROPLETS_DISTANCE && ofProfile < MIXTURE_DISTANCE * ofCells;
}
