// Brackets that join the groups which a test has compared.
import { line, type Markish, text } from "@observablehq/plot";
import { countOf, EigengeneError, inCode, isRecord, isResult, option, relyingOn, say, set } from "../../core/index.js";
import type { PairwiseResult } from "../../inference/index.js";
import { showTick } from "../axes.js";
import { textWidth } from "../labels.js";
import type { FigureSettings } from "../size.js";
import type { GROUPS_OPTIONS, MarkedComparison } from "./options.js";
import type { GroupStage } from "./shapes.js";

/** A group in a figure, by its labels. */
export interface Labelled {
  place: number;
  group: string;
  subgroup?: string;
  facet?: string;
}

export interface Bracket {
  facet?: string;
  from: number;
  to: number;
  label: string;
}

/** In pixels. */
export const TIER_HEIGHT = 21;

const MOST_BRACKETS = 28;

/** The methods of the tests that compare groups. */
const OF_GROUPS = /two.sample|two variances|paired|wilcoxon|kruskal|one-way|permutation/i;

const STARS = [0.05, 0.01, 0.001];

export const STARS_KEY = "* p < 0.05, ** p < 0.01, *** p < 0.001";

function labelOf(p: number, hasStars: boolean): string {
  if (hasStars) return "*".repeat(STARS.filter((limit) => p < limit).length) || "ns";
  if (p < 1e-4) return "p < 0.0001";
  if (p > 0.99) return "p > 0.99";
  // Rounding must not carry a p-value over a usual limit.
  const rounded = Number(p.toPrecision(2));
  return `p ${STARS.includes(rounded) && p < rounded ? "<" : "="} ${showTick(rounded)}`;
}

function isComparison(row: unknown): row is MarkedComparison {
  return isRecord(row) && typeof row.contrast === "string" && typeof row.pAdj === "number";
}

function fromPairwise({ pValues: { cols, data, rowNames = [], colNames = [] } }: PairwiseResult): MarkedComparison[] {
  return Array.from(data, (pAdj, at) => ({
    contrast: `${rowNames[Math.floor(at / cols)]}-${colNames[at % cols]}`,
    pAdj,
  }));
}

function readComparisons(caller: string, given: unknown, groups: Labelled[]): MarkedComparison[] {
  const rows = isRecord(given) ? given.comparisons : given;
  if (Array.isArray(rows) && rows.every(isComparison)) return rows;
  if (isResult(given) && given.kind === "pairwise") {
    return relyingOn(caller, given, () => fromPairwise(given as unknown as PairwiseResult));
  }
  if (
    isResult(given) &&
    given.kind === "test" &&
    typeof given.pValue === "number" &&
    groups.length === 2 &&
    OF_GROUPS.test(String(given.method))
  ) {
    const [[one], [other]] = groups.map((group) => namesOf(group));
    return [{ contrast: `${other.name}-${one.name}`, by: one.by, pAdj: given.pValue }];
  }
  const problem = say`${option("comparisons")} must compare pairs of the ${countOf(groups.length, "group")}.`;
  throw new EigengeneError("invalid-option", caller, problem, [
    inCode("pass a result of contrast, tukeyHSD or pairwise tests"),
  ]);
}

/** The factors whose levels a comparison names, in that order, if its result tells. */
function factorsOf(row: MarkedComparison, result: unknown): unknown[] {
  if ("term" in row && typeof row.term === "string") {
    return row.term.split(":").map((label) => label.replace(/^factor\((.*)\)$/, "$1").replaceAll("`", ""));
  }
  return isRecord(result) ? [result.factors ?? [], result.by ?? []].flat() : [];
}

/**
 * Where the figure calls its factors as the result does, only their comparisons count, and `order` gives the place of
 * each in the figure. That tells apart two factors whose levels have the same names.
 */
function ofFactors(
  rows: MarkedComparison[],
  result: unknown,
  factors: unknown[],
): { comparisons: MarkedComparison[]; order?: number[] } {
  const orderOf = (row: MarkedComparison): number[] => factorsOf(row, result).map((name) => factors.indexOf(name));
  const own = rows.filter((row) => orderOf(row).length === factors.length && !orderOf(row).includes(-1));
  return own.length > 0 ? { comparisons: own, order: orderOf(own[0]) } : { comparisons: rows };
}

/** Each way in which a comparison may name a group: by some of its labels, within the others. */
function namesOf({ group, subgroup, facet }: Labelled, order?: number[]): { name: string; by?: string }[] {
  const orders = (labels: string[]): string[][] =>
    labels.length < 2
      ? [labels]
      : labels.flatMap((label, at) => orders(labels.toSpliced(at, 1)).map((rest) => [label, ...rest]));
  const own = [group, subgroup, facet].filter((label) => label !== undefined);
  return (order ? [order.map((at) => own[at])] : orders(own)).flatMap((labels) =>
    labels
      .map((_, at) => ({ name: labels.slice(0, at + 1).join(":"), by: labels.slice(at + 1).join(":") || undefined }))
      .reverse(),
  );
}

/** A bracket for each comparison of two groups in one panel. Those of other terms have no place, and are left out. */
export function findBrackets(
  caller: string,
  groups: Labelled[],
  settings: FigureSettings<typeof GROUPS_OPTIONS>,
): Bracket[] {
  const { comparisons: given, stars, maxPAdj, subgroups, facets } = settings;
  // Facets have no name, so with them the levels alone must tell.
  const factors = [settings.groupLabel, ...(subgroups ? [settings.subgroupLabel] : []), ...(facets ? [undefined] : [])];
  const { comparisons, order } = ofFactors(readComparisons(caller, given, groups), given, factors);
  const keyOf = (by: string | undefined, name: string): string => JSON.stringify([by, name]);
  const byName = new Map<string, Labelled[]>();
  for (const group of groups) {
    for (const key of new Set(namesOf(group, order).map(({ by, name }) => keyOf(by, name)))) {
      byName.set(key, [...(byName.get(key) ?? []), group]);
    }
  }
  const joined = new Set<string>();
  const brackets = comparisons.flatMap(({ contrast, by, pAdj }) => {
    // A name may hold the sign that parts two.
    const pairs = Array.from(contrast.matchAll(/[-/]/g), ({ index }) => {
      const [ones, others] = [contrast.slice(0, index), contrast.slice(index + 1)].map(
        (name) => byName.get(keyOf(by, name)) ?? [],
      );
      return ones.flatMap((one) =>
        others.filter((other) => other !== one && other.facet === one.facet).map((other) => [one, other]),
      );
    }).flat();
    if (pairs.length === 0 || !(pAdj >= 0)) return [];
    const [[one, other]] = pairs;
    const [from, to] = [Math.min(one.place, other.place), Math.max(one.place, other.place)];
    const key = keyOf(one.facet, `${from} ${to}`);
    if (pairs.length > 1 || joined.has(key)) {
      const problem = say`it is not clear which groups ${{ contrast }} of ${option("comparisons")} joins.`;
      throw new EigengeneError("invalid-option", caller, problem, [
        "give each factor's levels names of their own",
        say`${set("groupLabel")} and ${set("subgroupLabel")} to the model's names for them`,
      ]);
    }
    joined.add(key);
    return pAdj > maxPAdj ? [] : { facet: one.facet, from, to, label: labelOf(pAdj, stars) };
  });
  if (joined.size === 0 && comparisons.length > 0) {
    const problem = say`${option("comparisons")} such as ${{ contrast: comparisons[0].contrast }} join no two groups of the figure.`;
    throw new EigengeneError("invalid-option", caller, problem, [
      "compare the groups that are drawn, within any subgroups or facets",
    ]);
  }
  if (brackets.some(({ facet }) => brackets.filter((other) => other.facet === facet).length > MOST_BRACKETS)) {
    const problem = `${countOf(brackets.length, "bracket")} are too many to read, and ${MOST_BRACKETS} in a panel is the limit.`;
    throw new EigengeneError("limit-exceeded", caller, problem, [
      "compare with a control",
      say`${set("maxPAdj", 0.05)}`,
      inCode("pass only some of the comparisons"),
    ]);
  }
  return brackets;
}

/** Short brackets go lowest, and each takes the first tier in which it and its label meet no other. */
export function inTiers(brackets: Bracket[], breadth: number): Bracket[][] {
  const spanOf = ({ from, to, label }: Bracket): number[] => {
    const half = Math.max(to - from, textWidth(label, LABEL_SIZE) / breadth) / 2 + 1 / breadth;
    return [(from + to) / 2 - half, (from + to) / 2 + half];
  };
  const tiers: Bracket[][] = [];
  // Rounding must not order the brackets of one length differently from group to group.
  const lengthOf = ({ from, to }: Bracket): number => Math.round(1e6 * (to - from));
  for (const bracket of brackets.toSorted((a, b) => lengthOf(a) - lengthOf(b) || a.from - b.from)) {
    const [start, end] = spanOf(bracket);
    const free = tiers.find((tier) => tier.map(spanOf).every(([low, high]) => high < start || low > end));
    if (free) free.push(bracket);
    else tiers.push([bracket]);
  }
  return tiers;
}

const LABEL_SIZE = 11;

/** The tiers rise from the value `base`. */
export function bracketMarks(tiers: Bracket[][], base: number, stage: GroupStage): Markish {
  const pixel = (stage.domain[1] - stage.domain[0]) / stage.length;
  return tiers.flatMap((brackets, tier) =>
    brackets.map(({ from, to, label }) => {
      const top = base + pixel * (4 + tier * TIER_HEIGHT);
      const foot = top - 4 * pixel;
      const corners = [stage.at(from, foot), stage.at(from, top), stage.at(to, top), stage.at(to, foot)];
      const type = { text: () => label, fontSize: LABEL_SIZE, rotate: stage.horizontal ? 90 : 0 };
      return [
        line(corners, { strokeWidth: 1, className: "bracket" }),
        text([stage.at((from + to) / 2, top + 7 * pixel)], { ...type, className: "significance" }),
      ];
    }),
  );
}
