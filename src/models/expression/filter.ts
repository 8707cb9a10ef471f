// Features too weak to show a change would only blur the priors and add to the number of tests. The rule for counts is
// that of Chen, Lun and Smyth (2016), "From reads to genes to pathways". No rule looks at the tested difference.
import { is, type Matrix, type MatrixLike, type ModelData, readOptions, type Rules } from "../../core/index.js";
import { medianOf, rowsOf } from "../../describe/index.js";
import { designColumns } from "../design/design.js";
import { orthonormalized } from "../fit/triangle.js";
import { withCodesAsGroups } from "./codes.js";
import { chooseScale } from "./scale.js";
import { readStudy } from "./study.js";

export interface FilterByExprOptions {
  /**
   * The count that enough samples must reach, in a library of the median size. By default 10. A higher one leaves fewer
   * tests to adjust for, and loses the changes in faint genes.
   */
  minCount?: number;
  /**
   * What a gene's counts must add up to over all samples. By default 15. It matters where groups are very small or
   * `minCount` is low.
   */
  minTotalCount?: number;
}

const OPTIONS = {
  minCount: is.number({ min: 0 }).or(10),
  minTotalCount: is.number({ min: 0 }).or(15),
} satisfies Rules<FilterByExprOptions>;

/** Past a group of this size, only a share of its further samples must have the gene. */
const LARGE_GROUP = 10;
const SHARE_OF_LARGE = 0.7;

/** For the rounding of a group's size, and of a count that is exactly at its limit. */
const SLACK = 1e-9;

/**
 * Whether each gene has enough counts to be worth testing, like edgeR's `filterByExpr`: in as many samples as the
 * design's smallest group has, or 70% of those past ten. The arguments are those of `differentialExpression`, which
 * does this by itself. A missing count is taken as too few, and a negative one is an error.
 *
 * @example
 * const counts = { GAPDH: [9100, 9500, 8700, 9900], DUSP1: [2, 0, 61, 48], XIST: [0, 3, 1, 0] };
 * filterByExpr(counts, "~ drug", { drug: ["no", "no", "yes", "yes"] })
 */
export function filterByExpr(
  counts: MatrixLike,
  formula: string,
  samples: ModelData,
  options?: FilterByExprOptions,
): boolean[] {
  const caller = "filterByExpr";
  const limits = readOptions(caller, options, OPTIONS);
  const study = readStudy(caller, counts, formula, samples);
  chooseScale(caller, study.values, { values: "counts" }, []);
  const { design, frame } = withCodesAsGroups(study);
  const totals = totalsOf(study.values);
  const group = smallestGroup(caller, designColumns(caller, design, frame), frame.rows);
  return Array.from(findWeakCounts(study.values, totals, group, limits), (isWeak) => !isWeak);
}

/** Each sample's sum of the values that it has. */
export function totalsOf(x: Matrix): Float64Array {
  return Float64Array.from(rowsOf(x), (row) => {
    let total = 0;
    for (let col = 0; col < row.length; col++) if (!Number.isNaN(row[col])) total += row[col];
    return total;
  });
}

/** The samples in the smallest group, in a form that holds for any design: 1 over the largest leverage. */
export function smallestGroup(caller: string, columns: Float64Array[], rows: number): number {
  const leverages = new Float64Array(rows);
  for (const column of orthonormalized(caller, columns, rows)) {
    for (let row = 0; row < rows; row++) leverages[row] += column[row] ** 2;
  }
  return 1 / leverages.reduce((largest, leverage) => Math.max(largest, leverage), 1 / rows);
}

/** 1 for each gene that is too weak. */
export function findWeakCounts(
  counts: Matrix,
  sizes: Float64Array,
  group: number,
  { minCount, minTotalCount } = readOptions("filterByExpr", {}, OPTIONS),
): Uint8Array {
  const needed = Math.min(group, LARGE_GROUP + SHARE_OF_LARGE * (group - LARGE_GROUP));
  const typical = medianOf(sizes);
  const limits = sizes.map((size) => (size > 0 ? (minCount * size) / typical - SLACK : Infinity));
  return findRare(counts, limits, needed, minTotalCount);
}

/** A feature must be above the floor of detection in most of a group, and at least twice. */
export function findUndetected(logs: Matrix, floor: number, group: number): Uint8Array {
  const needed = Math.min(Math.max(2, (2 / 3) * group), logs.rows);
  return findRare(logs, new Float64Array(logs.rows).fill(floor), needed);
}

/** 1 for each feature that is above a sample's limit in fewer samples than are needed, or has too small a total. */
function findRare(
  { rows, cols, data }: Matrix,
  limits: Float64Array,
  needed: number,
  leastTotal = -Infinity,
): Uint8Array {
  const [above, totals] = [new Int32Array(cols), new Float64Array(cols)];
  for (let row = 0, at = 0; row < rows; row++) {
    const limit = limits[row];
    for (let col = 0; col < cols; col++, at++) {
      if (data[at] > limit) above[col]++;
      if (data[at] > 0) totals[col] += data[at];
    }
  }
  return new Uint8Array(cols).map((_, col) => Number(above[col] < needed - SLACK || totals[col] < leastTotal));
}

/**
 * A quick check before the whole matrix is read: if a twentieth of the values are at the floor, so are several of this
 * many probes. They are spread by the golden ratio, so as to favour no row or column.
 */
const PROBES = 500;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/** The least value, if so many share it that it stands for "none", as the 0 of log(x + 1) does. */
export function floorOf({ data }: Matrix): number | undefined {
  const probes = new Float64Array(PROBES).map((_, k) => data[Math.floor(((k * GOLDEN) % 1) * data.length)]);
  if (leastOf(probes).ties < 2) return undefined;
  const { least, ties } = leastOf(data);
  return least > -Infinity && ties > Math.max(data.length / 20, 100) ? least : undefined;
}

function leastOf(values: Float64Array): { least: number; ties: number } {
  let least = Infinity;
  let ties = 0;
  for (let at = 0; at < values.length; at++) {
    if (!(values[at] <= least)) continue;
    ties = values[at] === least ? ties + 1 : 1;
    least = values[at];
  }
  return { least, ties };
}
