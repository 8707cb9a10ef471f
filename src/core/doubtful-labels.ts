// Labels that were probably not meant as the groups that they make.
import { meaningOfName } from "./codes.js";
import { type Diagnostic, warning } from "./diagnostic.js";
import { EigengeneError } from "./errors.js";
import type { Factor } from "./factor.js";
import { countsOf } from "./labels.js";
import { say, set, type Words } from "./phrase.js";

/** "ko" or "KO." among "KO" is usually a slip. It cannot be corrected, since "Aa" and "aa" are two genotypes. */
export function similarLabels(column: string, labels: readonly string[]): Diagnostic[] {
  const firstSpellings = new Map<string, string>();
  const twins = new Set<string>();
  for (const label of labels) {
    const folded = label
      .normalize("NFKD")
      .toLowerCase()
      // The stages I-II are not stage III.
      .replace(/\b([iv]+)-(?=[iv]+\b)/, "$1/")
      .replace(/[\u0300-\u036f]|\.$|(?<=[a-z])[ ._-](?=[a-z\d])/g, "");
    const twin = firstSpellings.get(folded);
    if (twin === undefined) firstSpellings.set(folded, label);
    else twins.add(twin).add(label);
  }
  if (twins.size === 0) return [];
  const problem = say`In the column ${{ column }}, ${{ twins: [...twins].sort() }} count as different groups.`;
  return [warning("similar-labels", problem, "if they are one, spell them alike")];
}

/** A number, with any sign of a bound before it and any unit after it: "<0.5", "99%", "2.5 mg/dl". */
const QUANTITY = /^(?:[<>≤≥~]=? ?)?[-+−]?(?:\d[\d.,]*|[.,]\d+)(?:e[-+]?\d+)?\s?(?<unit>[%‰°*\p{L}][^\s_-]*)?$/iu;

/** What a laboratory writes for an amount that it could not measure. */
const UNMEASURED = /^([<>≤≥].*|b?[lu]?lo[dq]|b[dq]l|blq|n\.?d\.?|undet(ermined|ected)|not detected)$/i;

/** With more levels than this, labels such as "5 mg" are unlikely to be the settings of an experiment. */
const MOST_SETTINGS = 12;

/** The unit that most of the labels have, which for plain numbers is empty. There is none if most are not numbers. */
function sharedUnit(labels: readonly string[]): string | undefined {
  const units = new Map<string, number>();
  let numbers = 0;
  for (const [seen, label] of labels.entries()) {
    if (2 * (seen - numbers) > labels.length) return undefined;
    const found = QUANTITY.exec(label);
    if (!found) continue;
    numbers++;
    const { unit = "" } = found.groups ?? {};
    units.set(unit, (units.get(unit) ?? 0) + 1);
  }
  return [...units].find(([, count]) => 2 * count > labels.length)?.[0];
}

/** Measurements that a unit, or a mark such as "<LOD", has made text. */
interface MeasuredText {
  /** One of the labels that shows it. */
  text: string;
  isMark: boolean;
  /** Whether the labels repeat enough that they might be groups after all. */
  mayBeGroups: boolean;
}

export function findMeasuredText(column: string, { levels, codes }: Factor): MeasuredText | undefined {
  const unit = sharedUnit(levels);
  if (unit === undefined) return undefined;
  const mark = levels.find((level) => UNMEASURED.test(level));
  // Whole numbers are kept as text because they are names, and "3a" or "12F" is one too.
  const isMeasure = unit.length > 1 || /[%°*ghlms]/.test(unit) || levels.some((level) => /\d[.,]\d/.test(level));
  if (!isMeasure && !mark) return undefined;

  const sizes = countsOf(codes, levels.length).sort();
  const isRepeated = 3 * levels.length <= 2 * sizes.reduce((sum, size) => sum + size);
  const isNamed = ["grouping", "setting"].includes(meaningOfName(column) ?? "");
  const isDesigned = levels.length <= MOST_SETTINGS && sizes[0] > 1 && sizes[sizes.length - 1] <= 2 * sizes[0];
  if (isRepeated && (isNamed || (isDesigned && !mark))) return undefined;
  const text = mark ?? levels.find((level) => level.endsWith(unit)) ?? "";
  return { text, isMark: mark !== undefined, mayBeGroups: isRepeated && levels.length <= MOST_SETTINGS };
}

/**
 * For text that is about to be taken as groups. It refuses measurements, and warns of what may be either. `asGroups`
 * says how the caller can be told that groups are meant.
 */
export function checkTextGroups(caller: string, column: string, labels: Factor, asGroups: Words): Diagnostic[] {
  const found = findMeasuredText(column, labels);
  if (!found) return [];
  const { text, isMark, mayBeGroups } = found;
  const problem = say`The column ${{ column }} holds text such as ${{ text }}, not numbers, so each of its ${labels.levels.length} values makes a group.`;
  const asNumbers = isMark
    ? [say`put a number in the place of ${{ text }}, or leave it empty`]
    : [
        "write its values as plain numbers",
        say`have the file's reader do so: ${set("columnTypes", { [column]: "number" })}`,
      ];
  if (mayBeGroups) return [warning("measurements-as-text", problem, ...asNumbers, asGroups)];
  throw new EigengeneError("invalid-argument", caller, problem, [...asNumbers, asGroups]);
}
