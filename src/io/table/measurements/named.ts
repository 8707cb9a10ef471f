// Lines that are told by their names. Most such names are measurements in some table, so the rest of it must agree.
import type { Finding, GridSide } from "./sides.js";
import * as words from "./vocabulary.js";

/** A side with this many lines lists what an instrument measured, not what somebody chose to write down. */
export const MANY_LINES = 20;

const LEAST_INDIVIDUALS = 3;

const KNOWN = new RegExp(
  [
    ...[words.ALIGNER, words.ALIGNER_WORD, words.SUMMARY, words.QUALITY, words.CELL_GROUPS, words.GROUPS],
    ...[words.PEAK, words.LENGTH, words.DESCRIPTION, words.NUMBERED, words.INDIVIDUALS],
  ]
    .map(({ source }) => source)
    .join("|"),
  "i",
);

/** No known name has such a number, and most long lists have one in every name. */
const ACCESSION = /\d{3}/;

export function findNamed(side: GridSide): Finding[] {
  const { names, across } = side;
  const known = side.where((at) => !ACCESSION.test(names[at]) && KNOWN.test(names[at]));
  if (known.length === 0) return [];
  const isKnown = new Set(known);
  const others = side.where((at) => !isKnown.has(at));
  const has = (pattern: RegExp): boolean => known.some((at) => pattern.test(names[at]));
  const areCounts = others.length > 1 && others.every((at) => side.nonCounts[at] === 0);
  const [listsFeatures, describesFeatures] = [holdsFeatures(side), holdsFeatures(across)];
  const isAssay = others.length >= MANY_LINES || listsFeatures || describesFeatures;
  const hasAligner = has(words.ALIGNER) || listsFeatures;
  const hasPeaks = has(words.PEAK) || (has(/^mz$/i) && has(/^rt\b/i));
  const hasPositions = side.grid.hasChromosomes && side.noun === "column";
  const areSkewedCounts = areCounts && across.count >= MANY_LINES && others.every((at) => isSkewed(side, at));
  const repeated = new Set(known.map((at) => names[at]).filter((name, place, all) => all.indexOf(name) !== place));

  /** "mouse" may also head a mouse's values, or the number of mice that were seen. */
  function numbersIndividuals(at: number): boolean {
    if (side.noun === "row" || describesFeatures || across.count < LEAST_INDIVIDUALS) return false;
    if (names.some((name) => words.COUNTERPART.test(name))) return false;
    if (known.filter((other) => words.ORGANISMS.test(names[other])).length > 1) return false;
    return !areCounts || ((at < 2 || listsFeatures) && isBalanced(side.lines([at])[0]));
  }

  function judge(at: number): Omit<Finding, "at"> | undefined {
    const name = names[at];
    const isWhole = side.nonCounts[at] === 0;
    // A name that repeats is a level of some factor.
    if (repeated.has(name) && !listsFeatures) return undefined;
    if (words.ALIGNER.test(name) || (hasAligner && words.ALIGNER_WORD.test(name))) {
      return { reason: "an aligner's summary" };
    }
    if (words.SUMMARY.test(name) && (isAssay || side.noun === "row")) return { reason: "a summary of the others" };
    if (words.QUALITY.test(name) && (isAssay || areCounts)) return { reason: "a statistic of a cell or a library" };
    const isGroups = words.GROUPS.test(name) && (isAssay || (side.noun === "row" && at === 0));
    if (isWhole && (isGroups || words.CELL_GROUPS.test(name))) return { reason: "labels", kind: "label" };
    // GC is also a gene.
    const mayBeSymbol = name.length <= 3 && listsFeatures && others.length > across.count;
    const isDescription = words.PEAK.test(name) || words.LENGTH.test(name) || words.DESCRIPTION.test(name);
    if (isDescription && !mayBeSymbol) {
      const isPosition = hasPositions && /^(start|end|strand|length)$/i.test(name);
      // Beside other properties, and no samples, a compound's mass is one of the measurements.
      const hasSamples = areCounts || others.some((other) => /\d/.test(names[other]) || isSkewed(side, other));
      const isOfFeature = describesFeatures && (hasSamples || words.LENGTH.test(name));
      if (isOfFeature || hasPeaks || isPosition || (areSkewedCounts && words.LENGTH.test(name))) {
        return { reason: "a property of what was measured" };
      }
    }
    if (isWhole && (words.NUMBERED.test(name) || (words.INDIVIDUALS.test(name) && numbersIndividuals(at)))) {
      return { reason: "identifiers", kind: "name" };
    }
    return undefined;
  }

  const found = known.flatMap((at): Finding[] => {
    const finding = judge(at);
    return finding ? [{ at, ...finding }] : [];
  });
  return [...found, ...findSpreads(side, found)];
}

/** "SD" and "Max", where they end the side just after a summary. */
function findSpreads({ names }: GridSide, found: Finding[]): Finding[] {
  const start = names.findLastIndex((name) => !words.SUMMARY.test(name) && !words.SPREAD.test(name)) + 1;
  const first = found.find(({ at }) => at >= start);
  if (!first) return [];
  const spreads = [...names.keys()].filter((at) => at > first.at && words.SPREAD.test(names[at]));
  return spreads.map((at) => ({ at, reason: first.reason }));
}

/** Whether the lines are genes, proteins or peaks. */
export function holdsFeatures({ noun, names, grid }: GridSide): boolean {
  if (noun === "row" && words.FEATURES_TITLE.test(grid.corner ?? "")) return true;
  return names.some((name) => words.GENE.test(name) && !words.QUALITY.test(name) && !/^gene[a-z_ .]/i.test(name));
}

/** Whether the standard deviation passes the mean, as it does over genes, but not over animals. */
export function isSkewed({ sums, squares, across }: GridSide, at: number): boolean {
  return across.count * squares[at] > 2 * sums[at] ** 2;
}

/** Whether each value comes as often as every other: once, or once for each visit. */
function isBalanced(values: Float64Array): boolean {
  const times = new Map<number, number>();
  for (const value of values) times.set(value, (times.get(value) ?? 0) + 1);
  return times.size > 1 && new Set(times.values()).size === 1;
}
