// Finds the rows that are replicates of each other: small sets that lie closer together than chance would put them.
// Where points are spread over D dimensions, the neighbour after the m-th is t times as far as that one with the
// chance t^(-mD): Levina and Bickel (2004), "Maximum likelihood estimation of intrinsic dimension".
import { indicesBelow, type Matrix, pickRows } from "../../core/index.js";
import { columnOf, medianOf, rowsOf } from "../../describe/index.js";
import { allocateDense, uploadDense, withScope } from "../../engine/index.js";
import { knn } from "../../explore/index.js";
import { gemm } from "../../linalg/index.js";
import { applyScaling, learnScaling } from "../common/scaling.js";

/** More rows than this are a cluster. */
const MOST_REPLICATES = 12;

/** The dimension is read off the distances of this many neighbours and of half as many, which are past any replicates. */
const NEIGHBORS = 2 * MOST_REPLICATES;

/** So many rows, the probes, are looked at first, which in most data shows that there is nothing to find. */
const PROBES = 24;

/** More would take as much memory again as a table of few samples does. */
const PROBES_AT_ONCE = 8;

/** A set stands apart by a gap: the distance to the nearest other row over that to its own farthest member. */
interface Standard {
  leastGap: number;
  /** Of a gap so wide. */
  chance: number;
  /** The least share of all rows that such sets must hold, and the most that one may. */
  leastShare: number;
  largestSet: number;
}

/** In the order of their trial: nearly all rows have unmistakable replicates, most have noisy ones, or some have the former. */
const STANDARDS: Standard[] = [
  { leastGap: 3, chance: 1e-6, leastShare: 0.9, largestSet: 1 / 4 },
  { leastGap: 1.02, chance: 0.15, leastShare: 0.7, largestSet: 1 / 6 },
  { leastGap: 3, chance: 1e-6, leastShare: 0.1, largestSet: 1 / 4 },
];

const FEWEST_ROWS = 8;

/** Rows of a few discrete columns are often equal, with no tie of any other kind between them. */
function coincideByChance(x: Matrix): boolean {
  let twins = x.rows;
  for (let col = 0; col < x.cols && twins > 0.01; col++) {
    const sorted = columnOf(x, col).sort();
    let [equalPairs, run] = [0, 0];
    for (let row = 0; row < x.rows; row++) {
      run = sorted[row] === sorted[row - 1] ? run + 1 : 0;
      equalPairs += 2 * run;
    }
    twins *= equalPairs / (x.rows * (x.rows - 1));
  }
  return twins > 0.01;
}

/** A row's distances to its nearest others, the least first, and which row is the nearest. */
interface Probe {
  distances: Float64Array;
  nearest: number;
}

function probe(caller: string, x: Matrix, rows: Int32Array, k: number): Probe[] {
  const lengths = new Float64Array(x.rows);
  for (let row = 0, at = 0; row < x.rows; row++) {
    for (let col = 0; col < x.cols; col++) lengths[row] += x.data[at++] ** 2;
  }
  const products = withScope(caller, (scope) => {
    const result = allocateDense(scope, rows.length, x.rows);
    const all = uploadDense(scope, x).transposed;
    for (let top = 0; top < rows.length; top += PROBES_AT_ONCE) {
      const some = pickRows(x, rows.subarray(top, top + PROBES_AT_ONCE));
      scope.nested((temporary) => gemm(scope, uploadDense(temporary, some), all, result.block(top, 0, some.rows)));
    }
    return result.download();
  });
  return rowsOf(products).map((own, at) => {
    // Few rows displace one of the nearest so far, so most cost one comparison.
    const squares = new Float64Array(k).fill(Infinity);
    let nearest = 0;
    for (let row = 0; row < x.rows; row++) {
      if (row === rows[at]) continue;
      const square = lengths[rows[at]] + lengths[row] - 2 * own[row];
      if (square >= squares[k - 1]) continue;
      let place = k - 1;
      for (; place > 0 && squares[place - 1] > square; place--) squares[place] = squares[place - 1];
      squares[place] = square;
      if (place === 0) nearest = row;
    }
    return { distances: squares.map((square) => Math.sqrt(Math.max(square, 0))), nearest };
  });
}

/** The sizes of the sets that a row with these distances to its neighbours could be in, the largest first. */
function sizesApart(distances: Float64Array, standard: Standard, rows: number, dimension: number): number[] {
  const sizes: number[] = [];
  for (let size = Math.min(MOST_REPLICATES, Math.floor(standard.largestSet * rows)); size > 1; size--) {
    const needed = Math.max(standard.leastGap, standard.chance ** (-1 / ((size - 1) * dimension)));
    if (distances[size - 1] > needed * distances[size - 2]) sizes.push(size);
  }
  return sizes;
}

/**
 * For each row the first row of its set of replicates, or nothing where there is no sign of any. `mayBeReplicates` can
 * turn down a set that is close for another reason.
 */
export function findNearDuplicates(
  caller: string,
  given: Matrix,
  mayBeReplicates: (rows: number[]) => boolean,
): Int32Array | undefined {
  const { rows, cols } = given;
  if (rows < FEWEST_ROWS || coincideByChance(given)) return undefined;
  const x = applyScaling(given, learnScaling(caller, given));
  // A missing value is at its column's mean.
  for (let at = 0; at < x.data.length; at++) if (!Number.isFinite(x.data[at])) x.data[at] = 0;
  const k = Math.min(NEIGHBORS, rows - 1);
  const count = Math.min(PROBES, rows);
  const probes = probe(
    caller,
    x,
    indicesBelow(count).map((at) => Math.floor((at * rows) / count)),
    k,
  );
  // Beyond half of the rows there may well be another class, which says nothing of the dimension.
  const far = Math.min(k, Math.floor(rows / 2) - 1);
  const half = Math.ceil(far / 2);
  const growth = medianOf(
    Float64Array.from(probes, ({ distances }) => Math.log(distances[far - 1] / distances[half - 1])),
  );
  const dimension = Math.min(cols, Math.log(far / half) / growth || 1);
  let partners: Probe[] | undefined;
  const hinted = STANDARDS.filter((standard) => {
    const sizesOf = ({ distances }: Probe): number[] => sizesApart(distances, standard, rows, dimension);
    const sizes = probes.map(sizesOf);
    // The probes are a sample, and a small share is the more easily missed.
    if (sizes.filter((own) => own.length > 0).length < standard.leastShare ** 1.5 * count) return false;
    // Chance often leaves a gap about one row, but seldom the same about its neighbour.
    partners ??= probe(
      caller,
      x,
      Int32Array.from(probes, ({ nearest }) => nearest),
      k,
    );
    const agreeing = partners.filter((partner, at) => sizesOf(partner).some((size) => sizes[at].includes(size)));
    return agreeing.length >= standard.leastShare ** 2.5 * count;
  });
  if (hinted.length === 0) return undefined;

  const width = Math.min(MOST_REPLICATES, k);
  const { indices, distances } = knn(x, width);
  const setOf = (row: number, size: number): number[] => [
    row,
    ...indices.subarray(row * width, row * width + size - 1),
  ];
  for (const standard of hinted) {
    const sizes = rowsOf({ rows, cols: width, data: distances }).map((own) =>
      sizesApart(own, standard, rows, dimension),
    );
    const firsts = indicesBelow(rows).map((row) => {
      const found = sizes[row]
        .map((size) => setOf(row, size))
        .find((set) => {
          const isClosed = set.every((member) => setOf(member, set.length).every((other) => set.includes(other)));
          return isClosed && set.every((member) => sizes[member].includes(set.length)) && mayBeReplicates(set);
        });
      return found ? Math.min(...found) : -1;
    });
    const covered = firsts.filter((first) => first >= 0).length;
    if (covered >= standard.leastShare * rows) return firsts.map((first, row) => (first < 0 ? row : first));
  }
  return undefined;
}
