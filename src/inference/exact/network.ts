// Fisher's test of an r × c table, on the network of Mehta and Patel (1983), "A network algorithm for performing
// Fisher's exact test in r × c contingency tables". A node is the row sums that are still to be filled, an edge fills
// one column, and a path is a table. Here the paths are grown from both ends and joined at the middle column, so the
// work goes with the number of half tables.
import { countOf, EigengeneError } from "../../core/index.js";
import { countBelow } from "../../describe/index.js";
import { logGamma } from "../../distributions/index.js";
import { type Margins, sumOfLogFactorials } from "../counts/tables.js";

/** The most edges and paths that are visited, which takes a few seconds. */
const MOST_STEPS = 1e8;

/** Looking a node or a path up in a map costs about as much as this many plain steps. */
const STEPS_PER_LOOKUP = 5;

/** The most paths that are held at once, which is about 200 MB. */
const MOST_STORED = 4e6;

/** A node with no paths takes the memory of this many. */
const PATHS_PER_NODE = 8;

/** The endings are found by recursion, a level for each column, which must fit the call stack. */
const MOST_COLUMNS = 200;

/** Tables whose log probabilities are this close count as equally probable, as they do in R. */
const TIE_TOLERANCE = 3.4525e-7;

/** Paths whose log probabilities round to the same multiple of this are kept as one. It is far below the tolerance. */
const GRAIN = 2 ** -32;

/** For each log probability, in grains, the total probability of the paths that have it. */
type Paths = Map<number, number>;

interface SortedPaths {
  logProbabilities: Float64Array;
  masses: Float64Array;
}

interface Node {
  /** In ascending order, since the order of the rows does not change what can follow. */
  rowSums: Int32Array;
  paths: Paths;
}

/** The total probability of the tables with these margins that are no more probable than `counts`. */
export function probabilityOfRarerTables(counts: Float64Array, margins: Margins): number {
  const [rowSums, colSums] = [margins.rowSums, margins.colSums].map((sums) => sums.filter((sum) => sum > 0));
  if (rowSums.length < 2 || colSums.length < 2) return 1;
  const observed =
    sumOfLogFactorials(rowSums) +
    sumOfLogFactorials(colSums) -
    logGamma(margins.total + 1) -
    sumOfLogFactorials(counts);

  const network = new Network({ rowSums, colSums, total: margins.total });
  const { length } = network.columns;
  const middle = length > 2 ? Math.floor(length / 2) : 0;
  let nodes: Iterable<Node> = [{ rowSums: network.rowSums, paths: new Map([[0, 1]]) }];
  for (let column = 0; column < middle; column++) nodes = network.advance(nodes, column);

  let total = 0;
  for (const { rowSums, paths } of nodes) {
    const { logProbabilities, masses } = sortPaths(paths);
    for (let i = 1; i < masses.length; i++) masses[i] += masses[i - 1];
    let subtotal = 0;
    network.forEachEnding(rowSums, middle, (logProbability, mass) => {
      const rarer = countBelow(logProbabilities, observed + TIE_TOLERANCE - logProbability);
      if (rarer > 0) subtotal += mass * masses[rarer - 1];
    });
    total += subtotal;
  }
  return Math.min(1, total);
}

class Network {
  readonly rowSums: Int32Array;
  readonly columns: number[];
  private readonly logFactorial: Float64Array;
  /** For each column, the paths from each node before it to the end. */
  private readonly endings: Map<number, SortedPaths>[];
  private readonly sorted: Int32Array;
  private steps = 0;
  private stored = 0;

  constructor({ rowSums, colSums, total }: Margins) {
    // The shorter side makes the nodes. The largest column goes last, where it is forced; the rest are dealt evenly.
    const [short, long] = [rowSums, colSums].sort((a, b) => a.length - b.length);
    const descending = Array.from(long).sort((a, b) => b - a);
    this.columns = [...descending.filter((_, i) => i % 2 === 1), ...descending.filter((_, i) => i % 2 === 0).reverse()];
    this.rowSums = Int32Array.from(short).sort();
    this.sorted = new Int32Array(short.length);
    this.endings = this.columns.map(() => new Map());
    const keys = this.rowSums.reduce((product, sum) => product * (sum + 1), 1);
    if (keys > Number.MAX_SAFE_INTEGER || total > MOST_STORED || long.length > MOST_COLUMNS) throw tooLarge();
    this.logFactorial = Float64Array.from({ length: total + 1 }, (_, k) => logGamma(k + 1));
  }

  /** The nodes after a column, with the paths that lead to them from the start. */
  advance(nodes: Iterable<Node>, column: number): Iterable<Node> {
    const reached = new Map<number, Node>();
    for (const { rowSums, paths } of nodes) {
      const { logProbabilities, masses } = sortPaths(paths);
      this.stored -= paths.size;
      paths.clear();
      this.forEachEdge(rowSums, column, (left, logProbability) => {
        const key = this.keyOf(left);
        let next = reached.get(key);
        if (!next) reached.set(key, (next = { rowSums: left.toSorted(), paths: this.newPaths() }));
        const probability = Math.exp(logProbability);
        for (let i = 0; i < masses.length; i++) {
          this.addPath(next.paths, logProbability + logProbabilities[i], probability * masses[i]);
        }
      });
    }
    return reached.values();
  }

  /** Visits the paths from a node to the end. */
  forEachEnding(rowSums: Int32Array, column: number, visit: (logProbability: number, mass: number) => void): void {
    const restIsForced = column === this.columns.length - 2;
    this.forEachEdge(rowSums, column, (left, logProbability) => {
      const probability = Math.exp(logProbability);
      if (restIsForced) return visit(logProbability, probability);
      const { logProbabilities, masses } = this.endingsOf(left, column + 1);
      this.spend(masses.length);
      for (let i = 0; i < masses.length; i++) visit(logProbability + logProbabilities[i], probability * masses[i]);
    });
  }

  private endingsOf(rowSums: Int32Array, column: number): SortedPaths {
    const key = this.keyOf(rowSums);
    let known = this.endings[column].get(key);
    if (!known) {
      const paths = this.newPaths();
      this.forEachEnding(rowSums, column, (logProbability, mass) => this.addPath(paths, logProbability, mass));
      this.endings[column].set(key, (known = sortPaths(paths)));
    }
    return known;
  }

  /** Visits each way to fill a column, with the row sums that it leaves and its multivariate hypergeometric chance. */
  private forEachEdge(
    rowSums: Int32Array,
    column: number,
    visit: (left: Int32Array, logProbability: number) => void,
  ): void {
    const { logFactorial } = this;
    const logChoose = (n: number, k: number): number => logFactorial[n] - logFactorial[k] - logFactorial[n - k];
    const left = rowSums.slice();
    const lastRow = rowSums.length - 1;

    const fill = (row: number, wanted: number, available: number, logProbability: number): void => {
      const sum = rowSums[row];
      const below = available - sum;
      const least = Math.max(0, wanted - below);
      const most = Math.min(sum, wanted);
      this.spend(most - least + 1);
      for (let count = least; count <= most; count++) {
        left[row] = sum - count;
        const extended = logProbability + logChoose(sum, count);
        if (row + 1 < lastRow) {
          fill(row + 1, wanted - count, below, extended);
        } else {
          left[lastRow] = below - (wanted - count);
          visit(left, extended + logChoose(below, wanted - count));
        }
      }
    };
    const total = rowSums.reduce((a, b) => a + b);
    fill(0, this.columns[column], total, -logChoose(total, this.columns[column]));
  }

  /** A number that is the same for row sums in any order. So few are sorted fastest by insertion. */
  private keyOf(rowSums: Int32Array): number {
    this.spend(STEPS_PER_LOOKUP);
    const { sorted } = this;
    for (let row = 0; row < rowSums.length; row++) {
      let at = row;
      for (; at > 0 && sorted[at - 1] > rowSums[row]; at--) sorted[at] = sorted[at - 1];
      sorted[at] = rowSums[row];
    }
    let key = 0;
    for (let row = 0; row < rowSums.length; row++) key = key * (this.rowSums[row] + 1) + sorted[row];
    return key;
  }

  private newPaths(): Paths {
    this.stored += PATHS_PER_NODE;
    return new Map();
  }

  private addPath(paths: Paths, logProbability: number, mass: number): void {
    const key = Math.round(logProbability / GRAIN);
    const known = paths.get(key);
    if (known === undefined) this.stored++;
    paths.set(key, (known ?? 0) + mass);
    this.spend(STEPS_PER_LOOKUP);
  }

  private spend(steps: number): void {
    this.steps += steps;
    if (this.steps > MOST_STEPS || this.stored > MOST_STORED) throw tooLarge();
  }
}

function sortPaths(paths: Paths): SortedPaths {
  const keys = Float64Array.from(paths.keys()).sort();
  return { logProbabilities: keys.map((key) => key * GRAIN), masses: keys.map((key) => paths.get(key) ?? 0) };
}

function tooLarge(): EigengeneError {
  const message = `fisherTest: the table is too large for the exact test, which stops at ${countOf(MOST_STEPS, "step")}`;
  const remedy = "Pass simulatePValue: true, or use chisqTest.";
  return new EigengeneError("limit-exceeded", `${message} or ${countOf(MOST_STORED, "stored path")}. ${remedy}`);
}
