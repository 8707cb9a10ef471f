// Evens out how much of each sample was measured, and finds the features that are too weak to test.
import {
  countOf,
  EigengeneError,
  fact,
  leaveOut,
  type Matrix,
  note,
  option,
  pickNumbers,
  say,
  set,
  type Steps,
  warning,
} from "../../core/index.js";
import { marginOf, meanOf, medianOf, rowsOf, tmmOffsets, type ValueKind } from "../../describe/index.js";
import { findUndetected, findWeakCounts, floorOf, totalsOf } from "./filter.js";
import type { ExpressionSettings } from "./options.js";
import type { Study } from "./study.js";
import { genesWhere } from "./which.js";

export interface Normalized {
  /** Counts as they were, or else logarithms. */
  values: Matrix;
  /** For counts: the log of each library's size. */
  offset?: Float64Array;
  /** 1 for each feature that is too weak to test. */
  filtered: Uint8Array;
  isNormalized: boolean;
  /** Whether the logarithms are those of counts or intensities, whose variance may follow their mean. */
  mayHaveTrend: boolean;
}

/** With fewer features than this, the few that change may well be those that would set the samples' sizes. */
const FEWEST_TO_NORMALIZE = 50;

/** `findGroup` gives the size of the design's smallest group, and is absent where nothing is to be filtered. */
export function* normalizeStudy(
  study: Study,
  kind: ValueKind | undefined,
  wanted: ExpressionSettings["normalize"],
  findGroup?: () => number,
): Steps<Normalized> {
  const { caller, values, offset, diagnostics } = study;
  if (offset && wanted) {
    const problem = say`${option("offset")} gives the library sizes already.`;
    throw new EigengeneError("invalid-option", caller, problem, [leaveOut("normalize"), leaveOut("offset")]);
  }
  const isAmount = kind === "counts" || kind === "intensities";
  const isNormalized = wanted ?? (isAmount && !offset && values.cols >= FEWEST_TO_NORMALIZE);
  if (isAmount && !isNormalized && !offset && wanted === undefined) {
    const problem = `The samples were not normalised, since that would rest on only ${countOf(values.cols, "feature")}.`;
    const remedy = say`${set("normalize", true)} if most do not change`;
    diagnostics.push(
      kind === "counts"
        ? warning("few-features", problem, set("offset"), remedy)
        : note("few-features", problem, remedy),
    );
  }
  if (kind === "counts") return yield* normalizeCounts(study, isNormalized, findGroup);

  if (kind === "intensities") noteIntensities(study, isNormalized && wanted === undefined);
  const logs =
    kind === "intensities" ? { ...values, data: values.data.map((value) => Math.log2(value || NaN)) } : values;
  const floor = kind === "intensities" ? -Infinity : kind && floorOf(logs);
  const filtered =
    findGroup && floor !== undefined ? findUndetected(logs, floor, findGroup()) : new Uint8Array(logs.cols);
  noteFiltered(study, filtered);
  return {
    values: isNormalized ? yield* centerSamples(study, logs, filtered, floor) : logs,
    filtered,
    isNormalized,
    mayHaveTrend: floor !== undefined,
  };
}

function noteIntensities({ values, diagnostics }: Study, isNormalizedUnasked: boolean): void {
  if (values.data.includes(0)) {
    diagnostics.push(note("zeros-missing", "Zeros are taken as not detected, and left out."));
  }
  if (!isNormalizedUnasked) return;
  const problem = "The samples were normalised, which supposes that most features do not change.";
  diagnostics.push(note("normalized-samples", problem, say`${set("normalize", false)} to keep a shift of them all`));
}

function noteFiltered({ caller, diagnostics }: Study, filtered: Uint8Array): void {
  const count = filtered.includes(1) ? filtered.reduce((sum, flag) => sum + flag) : 0;
  if (count === filtered.length) {
    throw new EigengeneError("degenerate-data", caller, "every feature is too weak to test.", [set("filter", false)]);
  }
  if (count === 0) return;
  const features = fact("filtered", count, countOf(count, "feature"));
  const problem = say`As too weak to test, ${features} of ${filtered.length.toLocaleString("en-US")} got no adjusted p-value.`;
  diagnostics.push(note("filtered-features", problem, say`${set("filter", false)} to count them all`));
}

function* normalizeCounts(study: Study, isNormalized: boolean, findGroup?: () => number): Steps<Normalized> {
  const { caller, values, showSample } = study;
  let { offset } = study;
  let sizes = offset?.map(Math.exp) ?? totalsOf(values);
  if (isNormalized && sizes.includes(0)) {
    const problem = `${showSample(sizes.indexOf(0))} has no counts, so it has no library size.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["leave it out", set("offset")]);
  }
  if (!offset && !isNormalized) sizes = sizes.fill(meanOf(sizes) || 1);
  const filtered = findGroup ? findWeakCounts(values, sizes, findGroup()) : new Uint8Array(values.cols);
  noteFiltered(study, filtered);
  if (isNormalized) offset = yield* tmmOffsets(values);
  return { values, offset: offset ?? sizes.map(Math.log), filtered, isNormalized, mayHaveTrend: true };
}

/** Takes from each sample its typical difference from the features' means: the log of a median of ratios. */
function* centerSamples(study: Study, logs: Matrix, filtered: Uint8Array, floor = -Infinity): Steps<Matrix> {
  const { caller, showSample } = study;
  const rows = rowsOf(logs);
  const means = marginOf(caller, logs, "column", "mean", true);
  const strong = genesWhere(logs.cols, (gene) => !filtered[gene] && Number.isFinite(means[gene]));
  // A feature with gaps is seen only where it happens to be high, which would flatter a faint sample.
  const complete = strong.filter((gene) => rows.every((row) => row[gene] > floor));
  const used = complete.length >= Math.min(FEWEST_TO_NORMALIZE, strong.length / 2) ? complete : strong;
  const centered = { ...logs, data: logs.data.slice() };
  for (const [sample, row] of rowsOf(centered).entries()) {
    const differences = pickNumbers(row, used).map((value, k) => value - means[used[k]]);
    const shift = biweightCenter(differences.filter(Number.isFinite));
    if (Number.isNaN(shift)) {
      const problem = `${showSample(sample)} has too few values to be normalised.`;
      throw new EigengeneError("degenerate-data", caller, problem, ["leave it out", set("normalize", false)]);
    }
    for (let gene = 0; gene < row.length; gene++) row[gene] -= shift;
    yield { step: "normalize", done: sample + 1, total: logs.rows };
  }
  return centered;
}

/** Values further than this many median deviations from the centre, or 2.7 standard ones, have no weight. */
const REACH = 4;
const REFINEMENTS = 5;

/** Tukey's biweight, from the median. Features that change all one way would drag the median itself along. */
function biweightCenter(values: Float64Array): number {
  const median = medianOf(values);
  const reach = REACH * medianOf(values.map((value) => Math.abs(value - median)));
  let center = median;
  for (let step = 0; step < REFINEMENTS && reach > 0; step++) {
    let [sum, weights] = [0, 0];
    for (const value of values) {
      const weight = Math.max(1 - ((value - center) / reach) ** 2, 0) ** 2;
      sum += weight * value;
      weights += weight;
    }
    center = sum / weights;
  }
  return center;
}
