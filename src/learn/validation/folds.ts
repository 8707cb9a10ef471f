import {
  indicesBelow,
  is,
  type ProgressListener,
  randomIndex,
  randomIndices,
  type Rng,
  type Rules,
} from "../../core/index.js";
import { countGroups, isConstant, membersOf } from "../../describe/index.js";
import { MOST_RESAMPLES } from "../../inference/index.js";
import { PREPARATION_OPTIONS, type PreparationOptions } from "../preparation/recipe.js";
import { type GroupOptions } from "./groups.js";

export interface FoldOptions extends GroupOptions {
  /**
   * How many folds, or `"loo"` to leave out one sample or group at a time. By default 7, or one for each of up to 20.
   * More give each model more to learn from, and take longer. Each fold has its share of each class.
   *
   * `crossValidate` also sets aside up to one sample or group of each class, so that all its models learn from classes
   * of the same sizes. With `"loo"` it does not: the class that is held out is then always short of one, and the scores
   * of few samples are biased.
   */
  folds?: number | "loo";
  /**
   * How many times to repeat the validation with the responses shuffled, for a p-value. By default none. It takes 19 to
   * reach 0.05, and 999 to reach 0.001. In `crossValidate` each costs a fit for every fold. The PLS models share that
   * work, but their test is weak with folds of two samples.
   */
  permutations?: number;
  /** Decides the folds and the permutations. By default 1. */
  seed?: number;
  onProgress?: ProgressListener;
}

export interface ValidationOptions extends FoldOptions, PreparationOptions {}

export const FOLD_OPTIONS = {
  groups: is.data().optional(),
  folds: is.either(is.integer({ min: 2 }), is.oneOf("loo")).optional(),
  permutations: is.integer({ min: 0, max: MOST_RESAMPLES }).or(0),
  seed: is.seed(),
  onProgress: is.progress(),
} satisfies Rules<FoldOptions>;

export const VALIDATION_OPTIONS = { ...FOLD_OPTIONS, ...PREPARATION_OPTIONS } satisfies Rules<ValidationOptions>;

const USUAL_FOLDS = 7;

/** With fewer samples than this in a fold, few orders keep the folds stratified, and a permutation test is weak. */
const LEAST_USUAL_SIZE = 3;

/** There are never more folds than units, which are samples or groups. */
function countFolds(units: number, folds?: number | "loo"): number {
  folds ??= units < LEAST_USUAL_SIZE * USUAL_FOLDS ? "loo" : USUAL_FOLDS;
  return folds === "loo" ? units : Math.min(folds, units);
}

/** Each unit's fold. They are dealt out at random, stratum after stratum, so each fold has its share of each. */
function deal(rng: Rng, units: number, wanted?: number | "loo", strata?: Int32Array): Int32Array {
  const count = countFolds(units, wanted);
  const deck = randomIndices(rng, units);
  if (strata) deck.sort((a, b) => strata[a] - strata[b]);
  const folds = new Int32Array(units);
  deck.forEach((unit, place) => (folds[unit] = place % count));
  return folds;
}

/** What folds and permutations must respect. */
export interface Sampling {
  /** Each sample's response, or anything that is equal just where that is. */
  responses: ArrayLike<number | string>;
  /** The codes of the classes, where the responses are those. */
  codes?: Int32Array;
  groups?: Int32Array;
}

/** The stratum of the groups whose samples differ in their response. It is dealt last. */
const MIXED = 2 ** 30;

/** The class of each group. */
function strataOf({ responses, codes }: Sampling, groups: Int32Array): Int32Array {
  return Int32Array.from(membersOf(groups), (rows) => (isConstant(rows, responses) ? (codes?.[rows[0]] ?? 0) : MIXED));
}

/** Each sample's fold. A group stays whole. */
export function assignFolds(rng: Rng, layout: Sampling, wanted?: number | "loo"): Int32Array {
  const { responses, codes, groups } = layout;
  if (!groups) return deal(rng, responses.length, wanted, codes);
  const strata = strataOf(layout, groups);
  const folds = deal(rng, strata.length, wanted, strata);
  return groups.map((group) => folds[group]);
}

/** The rows of a fold, and those that its model learns from. */
export type Split = [inside: Int32Array, known: Int32Array];

/** A class of no more units than this cannot spare one. */
const FEWEST_TO_LEARN_FROM = 2;

/**
 * The split of each fold. With `balanced`, all the models learn from as many units of each class: a fold that holds one
 * fewer of a class than others do sets one more aside. Otherwise the class that is held out is always the rarer one to
 * learn from, and noise seems to be predicted backwards: Parker, Günter and Bedo (2007), "Stratification bias in low
 * signal microarray studies".
 */
export function* splitsOf(rng: Rng, folds: Int32Array, balanced?: Sampling): Generator<Split> {
  const count = countGroups(folds);
  const units = balanced?.groups ?? indicesBelow(folds.length);
  const strata = balanced ? strataOf(balanced, units) : new Int32Array();
  const foldOf = new Int32Array(strata.length);
  units.forEach((unit, row) => (foldOf[unit] = folds[row]));
  const classes = [...new Set(strata)]
    .filter((stratum) => stratum !== MIXED)
    .map((stratum) => indicesBelow(strata.length).filter((unit) => strata[unit] === stratum));

  for (let fold = 0; fold < count; fold++) {
    const spared = new Set<number>();
    for (const own of classes) {
      const outside = own.filter((unit) => foldOf[unit] !== fold);
      const fewest = Math.max(own.length - Math.ceil(own.length / count), FEWEST_TO_LEARN_FROM);
      if (outside.length > fewest) spared.add(outside[randomIndex(rng, outside.length)]);
    }
    const { rows, training } = trainingFirst(folds, fold);
    yield [rows.subarray(training), rows.subarray(0, training).filter((row) => !spared.has(units[row]))];
  }
}

/** The samples outside a fold, followed by those in it. */
export function trainingFirst(folds: Int32Array, fold: number): { rows: Int32Array; training: number } {
  const training = folds.reduce((count, own) => count + Number(own !== fold), 0);
  const rows = new Int32Array(folds.length);
  for (let row = 0, outside = 0, inside = training; row < folds.length; row++) {
    rows[folds[row] === fold ? inside++ : outside++] = row;
  }
  return { rows, training };
}
