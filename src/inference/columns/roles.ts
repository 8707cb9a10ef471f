// Which of the columns of a test hold groups, and which measurements. Their types do not say: groups are often numbered,
// and a unit makes text of a measurement.
import {
  type Diagnostic,
  factor,
  isFactor,
  looksLikeCodes,
  meaningOfName,
  note,
  referenceLevel,
  say,
  set,
  warning,
} from "../../core/index.js";
import { presentValues, type Variable } from "../../describe/index.js";

export interface NamedVariable {
  name: string;
  values: Variable;
}

/** What the test that was asked for takes: two measurements, groups or samples, pairs, labels alone, or whatever suits. */
export type Wanted = "correlation" | "comparison" | "pairs" | "counts" | "any";

interface NumericColumn {
  name: string;
  meaning: ReturnType<typeof meaningOfName>;
  codes: ReturnType<typeof looksLikeCodes>;
  /** In rising order. */
  distinct: Float64Array;
}

function examine(name: string, values: Float64Array): NumericColumn {
  const meaning = meaningOfName(name);
  const codes = looksLikeCodes(name, values, meaning === "setting");
  return { name, meaning, codes, distinct: Float64Array.from(new Set(presentValues(values))).sort() };
}

function isTwoCodes(values: Float64Array): boolean {
  const present = presentValues(values);
  const isMadeOf = (low: number): boolean =>
    present.every((value) => value === low || value === low + 1) && present.includes(low) && present.includes(low + 1);
  return present.length > 2 && (isMadeOf(0) || isMadeOf(1));
}

/** As "day1" and "day7" are, or "drug" and "placebo". */
function areNamedAsSamples(a: string, b: string): boolean {
  const stem = (name: string): string => name.replace(/\d+|(?<=[a-z])[A-Z]$|[ ._-]\p{L}$/gu, "");
  return stem(a) === stem(b) || (referenceLevel([a, b]) !== undefined && !/baseline/i.test(a + b));
}

/** Whether a column that could be codes is rather a sample of the same counts or scores as the other. */
function isSampleLike(column: NumericColumn, other: NumericColumn): boolean {
  if (!other.distinct.every(Number.isInteger)) return false;
  if (areNamedAsSamples(column.name, other.name)) return true;
  const [own, others] = [column, other].map(({ distinct }) => distinct[distinct.length - 1]);
  const isOfLikeSize = own <= 2 * others && others <= 2 * own;
  if (column.meaning === undefined) return other.meaning !== "measure" && (isOfLikeSize || other.codes !== "no");
  if (column.meaning === "setting") return other.meaning === "grouping" && other.codes === "yes";
  return isOfLikeSize && column.distinct[0] > 1;
}

function isGroups(column: NamedVariable, others: NamedVariable[], wanted: Wanted): boolean {
  const { name, values } = column;
  if (isFactor(values)) return true;
  if (wanted === "correlation" || others.length === 0) return false;
  if (others.length === 1 && isTwoCodes(values)) {
    const partner = others[0].values;
    if (wanted !== "pairs" || isFactor(partner) || isTwoCodes(partner)) return true;
  }
  if (looksLikeCodes(name, values, meaningOfName(name) === "setting") === "no") return false;
  if (wanted === "counts") return true;
  const own = examine(name, values);
  // Without a test that compares groups, a dose is a trend, and beside labels a score is what is compared.
  const isLikely = own.codes === "yes" || own.distinct.length === 2 || wanted !== "any" || others.length > 1;
  return others.every((other) =>
    isFactor(other.values)
      ? own.codes === "yes" && own.meaning === "grouping" && wanted !== "comparison"
      : isLikely && !isSampleLike(own, examine(other.name, other.values)),
  );
}

/** The columns, with those of codes as factors, and a word about any that stay numbers but could be codes. */
export function withCodesAsFactors(
  columns: NamedVariable[],
  wanted: Wanted,
): { variables: Variable[]; doubts: Diagnostic[] } {
  const variables = columns.map((column, at) =>
    isGroups(column, columns.toSpliced(at, 1), wanted) && !isFactor(column.values)
      ? factor(column.values)
      : column.values,
  );
  const isSamples = columns.length === 1 || areNamedAsSamples(columns[0].name, columns[1].name);
  const doubts = variables.flatMap((values, at) => {
    if (isSamples || isFactor(values)) return [];
    const column = columns[at].name;
    const codes = looksLikeCodes(column, values);
    const meaning = meaningOfName(column);
    const hasGroups = variables.some(isFactor);
    if (codes === "no" || (hasGroups && meaning !== "grouping") || (codes === "maybe" && !meaning)) return [];
    if (wanted === "correlation" && new Set(presentValues(values)).size === 2) return [];
    const problem = say`The column ${{ column }} is taken as a measurement, though its few numbers may name groups.`;
    const remedy = say`to compare them, name only the other column and ${set("by", column)}`;
    return (codes === "yes" ? warning : note)("numbered-groups", problem, ...(hasGroups ? [] : [remedy]));
  });
  return { variables, doubts };
}
