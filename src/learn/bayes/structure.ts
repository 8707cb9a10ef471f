// Hill climbing on the Bayesian information criterion: Koller and Friedman (2009), "Probabilistic Graphical Models",
// section 18.4.3.
import { countsOf, type Factor, rowsByCode, type Steps } from "../../core/index.js";

/** Reversing an arrow often leaves the score as it is, but for rounding. */
const LEAST_GAIN = 1e-6;

/** The number of combinations of the levels of some variables. */
export function combinationsOf(variables: readonly { levels: string[] }[], family: Iterable<number>): number {
  return [...family].reduce((size, variable) => size * variables[variable].levels.length, 1);
}

/** Each row's combination of the family's levels, as a number. Those of its last member change fastest. */
function combinationsByRow(columns: Factor[], family: number[]): Int32Array {
  const cells = new Int32Array(columns[0].codes.length);
  for (const { levels, codes } of family.map((variable) => columns[variable])) {
    for (let row = 0; row < cells.length; row++) cells[row] = cells[row] * levels.length + codes[row];
  }
  return cells;
}

/** How many rows have each combination of the family's levels, in the order of `cellsOf`. */
export function countFamily(columns: Factor[], family: number[]): Float64Array {
  return new Float64Array(countsOf(combinationsByRow(columns, family), combinationsOf(columns, family)));
}

/** The variables, and all that have a path to one of them. */
export function withAncestors(parents: number[][], variables: Iterable<number>): Set<number> {
  const found = new Set(variables);
  for (const variable of found) parents[variable].forEach((parent) => found.add(parent));
  return found;
}

/** A family's part of the score is its log-likelihood, less half the log of the rows for each free parameter. */
class FamilyScores {
  private readonly columns: Factor[];
  private readonly rows: number;
  /** n log n, for every count. */
  private readonly entropies: Float64Array;
  /** All the columns' levels are numbered in one run. These are where each column's start, and then their end. */
  private readonly starts = [0];
  /** Those numbers, row after row, so that one pass counts against every column. */
  private readonly levels: Int32Array;

  constructor(columns: Factor[]) {
    const rows = (this.rows = columns[0].codes.length);
    this.columns = columns;
    this.entropies = new Float64Array(rows + 1).map((_, count) => (count > 0 ? count * Math.log(count) : 0));
    this.levels = new Int32Array(rows * columns.length);
    for (const [col, { levels, codes }] of columns.entries()) {
      for (let row = 0; row < rows; row++) this.levels[row * columns.length + col] = this.starts[col] + codes[row];
      this.starts.push(this.starts[col] + levels.length);
    }
  }

  /** The score of a child with these parents. */
  of(parents: number[], child: number): number {
    const { columns, entropies } = this;
    const entropyOf = (family: number[]): number =>
      countFamily(columns, family).reduce((sum, count) => sum + entropies[count], 0);
    return entropyOf([...parents, child]) - entropyOf(parents) - this.penalty(combinationsOf(columns, parents), child);
  }

  /** The same with each other column as one more parent. */
  withEach(parents: number[], child: number): Float64Array {
    const { columns, rows, entropies, starts } = this;
    const childLevels = columns[child].levels.length;
    const combinations = combinationsOf(columns, parents);
    // Even a perfect fit would not pay for a larger table.
    const mostPenalty = rows * Math.log(childLevels) + childLevels * Math.log(rows);
    const penalties = columns.map(({ levels }) => this.penalty(combinations * levels.length, child));
    const scores = new Float64Array(penalties.map((penalty) => (penalty <= mostPenalty ? -penalty : -Infinity)));
    const candidates = [...columns.keys()].filter((other) => scores[other] > -Infinity);

    const counts = new Int32Array(starts[columns.length]);
    const totals = counts.slice();
    const cells = rowsByCode(combinationsByRow(columns, [...parents, child]), combinations * childLevels);
    for (const [cell, own] of cells.entries()) {
      this.count(own, counts);
      const endsCombination = (cell + 1) % childLevels === 0;
      for (const other of candidates) {
        for (let level = starts[other]; level < starts[other + 1]; level++) {
          scores[other] += entropies[counts[level]];
          totals[level] += counts[level];
          counts[level] = 0;
          if (!endsCombination) continue;
          scores[other] -= entropies[totals[level]];
          totals[level] = 0;
        }
      }
    }
    return scores;
  }

  private penalty(combinations: number, child: number): number {
    return (Math.log(this.rows) / 2) * (this.columns[child].levels.length - 1) * combinations;
  }

  private count(rows: Int32Array, counts: Int32Array): void {
    const { levels } = this;
    const cols = this.columns.length;
    for (let i = 0; i < rows.length; i++) {
      for (let at = rows[i] * cols, end = at + cols; at < end; at++) counts[levels[at]]++;
    }
  }
}

function withParentToggled(parents: number[], other: number): number[] {
  return parents.includes(other) ? parents.filter((parent) => parent !== other) : [...parents, other];
}

type Toggle = [parent: number, child: number];

/** The arrows to add or remove for the best move that closes no cycle, if any helps. `gains` are those of `learnParents`. */
function bestMove(parents: number[][], gains: Float64Array[]): Toggle[] {
  const ancestors: Set<number>[] = [];
  let [toBeat, toggles] = [LEAST_GAIN, [] as Toggle[]];
  const take = (gain: number, ...move: Toggle[]): void => void ([toBeat, toggles] = [gain + LEAST_GAIN, move]);
  const isParent = new Uint8Array(parents.length);
  for (const [child, own] of gains.entries()) {
    for (const parent of parents[child]) isParent[parent] = 1;
    for (let parent = 0; parent < own.length; parent++) {
      const gain = own[parent];
      if (isParent[parent]) {
        if (gain > toBeat) take(gain, [parent, child]);
        const reversal = gain + gains[parent][child];
        if (reversal > toBeat && !withAncestors(parents, withParentToggled(parents[child], parent)).has(parent)) {
          take(reversal, [parent, child], [child, parent]);
        }
      } else if (gain > toBeat && !(ancestors[parent] ??= withAncestors(parents, [parent])).has(child)) {
        take(gain, [parent, child]);
      }
    }
    isParent.fill(0);
  }
  return toggles;
}

/** Each column's parents, after adding, removing or reversing the best arrow for as long as one helps. */
export function* learnParents(columns: Factor[]): Steps<number[][]> {
  const total = columns.length;
  const scores = new FamilyScores(columns);
  const parents = columns.map((): number[] => []);
  /** What the child's score gains where each other column is added to its parents or removed from them. */
  const gainsOf = (child: number): Float64Array => {
    const own = parents[child];
    const toggledScores = scores.withEach(own, child);
    for (const parent of own) toggledScores[parent] = scores.of(withParentToggled(own, parent), child);
    const now = scores.of(own, child);
    return toggledScores.map((score, other) => (other === child ? 0 : score - now));
  };
  const gains: Float64Array[] = [];
  for (let child = 0; child < total; child++) {
    gains.push(gainsOf(child));
    yield { step: "scores", done: child + 1, total };
  }

  for (let done = 1; done <= total ** 2; done++) {
    const toggles = bestMove(parents, gains);
    if (toggles.length === 0) break;
    for (const [parent, child] of toggles) {
      parents[child] = withParentToggled(parents[child], parent);
      gains[child] = gainsOf(child);
    }
    yield { step: "arrows", done, total: total ** 2 };
  }
  return parents;
}
