// Every feature against survival, each in a Cox model of its own.
import * as kernels from "#generated/kernels";
import { SCREEN_HEADER, SWEEP_VECTORS } from "#generated/kernels";
import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  DISCOVERY_RATE,
  EigengeneError,
  fact,
  is,
  type Matrix,
  type MatrixLike,
  type ModelData,
  note,
  pickNumbers,
  type ProgressListener,
  readMatrixLike,
  readOptions,
  requireEntries,
  requireNoInfinity,
  type Rules,
  runSteps,
  say,
  set,
  showPosition,
  type Steps,
  warning,
} from "../../core/index.js";
import { areCountsOfGenes, logCpmOf, orderOf, sumOf } from "../../describe/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { uploadDense } from "../../engine/index.js";
import { pAdjust, type PAdjustMethod, pAdjustMethodRule } from "../../inference/index.js";
import type { Model } from "../design/model.js";
import { totalsOf } from "../expression/filter.js";
import { samplesOf } from "../expression/same-samples.js";
import { readCoxModel } from "./cohort.js";
import { tiesRule, withLikelihood } from "./coxph.js";
import type { PartialLikelihood } from "./likelihood.js";
import type { Ties } from "./risk-sets.js";

export interface CoxScreenOptions {
  /**
   * By default `"efron"`. `"breslow"` agrees with older programs, and pulls the estimates towards 0 where ties are
   * many.
   */
  ties?: Ties;
  /**
   * How `pAdj` allows for the number of features. By default `"BH"`, which bounds the share of false discoveries.
   * `"holm"` bounds the chance of any, and finds fewer.
   */
  pAdjustMethod?: PAdjustMethod;
  /**
   * By default `true`: raw counts of 500 genes or more are tested as log2 counts per million, with a note, since each
   * sample's depth would sway every test. With `false`, any values are tested as they are.
   */
  logCpm?: boolean;
  onProgress?: ProgressListener;
}

/** Each vector has an entry for each feature, which is `NaN` where it is constant or follows from the covariates. */
export interface CoxScreen extends Diagnosed {
  kind: "coxScreen";
  /** What was tested and how many features stand out, as lines of text. */
  description: string[];
  formula: string;
  /** The samples whose time, status and covariates are known. */
  n: number;
  /** How many of them had the event. */
  events: number;
  omitted: number;
  feature: string[];
  /** The logarithm of the hazard ratio for one unit. It is infinite for a feature that puts the events in their order. */
  estimate: Float64Array;
  stdError: Float64Array;
  /** The likelihood ratio's chi-squared, which unlike `estimate / stdError` holds where that is infinite. */
  statistic: Float64Array;
  pValue: Float64Array;
  pAdj: Float64Array;
  /** The twenty features with the smallest p-values, as rows. */
  strongest: (Record<"estimate" | "stdError" | "pValue" | "pAdj", number> & { feature: string })[];
}

type Findings = Pick<CoxScreen, "estimate" | "stdError" | "statistic">;

const CALLER = "coxScreen";

const OPTIONS = {
  ties: tiesRule(),
  pAdjustMethod: pAdjustMethodRule().or("BH"),
  logCpm: is.boolean().or(true),
  onProgress: is.progress(),
} satisfies Rules<CoxScreenOptions>;

/** Neighbouring features share a cache line in each row, so a task takes a run of them. */
const FEATURES_PER_TASK = 32;

const STRONGEST = 20;

function* screen(likelihood: PartialLikelihood, x: Matrix, { frame }: Model): Steps<Findings> {
  const { design, sweep, sets } = likelihood;
  const { scope, paddedRows: length } = design;
  const { free, coefficients } = yield* likelihood.fit([...design.columns.keys()]);
  const size = free.length + 1;
  const scratchBytes = 8 * ((SWEEP_VECTORS + 2 * size + 1) * length + (size + 1) * (size + 3) + SCREEN_HEADER);
  scope.require(x.data.byteLength + 24 * x.cols + 8 * size * length + scratchBytes);
  const covariates = scope.allocate(Float64Array, free.length * length);
  free.forEach((col, k) => covariates.view.set(design.columns[col], k * length));
  const [estimates, stdErrors, statistics] = [0, 1, 2].map(() => scope.reserve(Float64Array, x.cols));
  const job = {
    sets: sweep.sets,
    values: uploadDense(scope, x),
    samples: scope.upload(
      Int32Array,
      sets.order.map((row) => frame.keptRows?.[row] ?? row),
    ),
    covariates,
    count: free.length,
    start: scope.upload(Float64Array, pickNumbers(coefficients, free)),
    ranges: scope.upload(Float64Array, pickNumbers(likelihood.ranges, free)),
    estimates,
    stdErrors,
    statistics,
  };
  const work = x.cols * length * (200 + 10 * size ** 2);
  yield* scope.parallelSteps("features", kernels.coxScreen, job, {
    items: x.cols,
    grain: FEATURES_PER_TASK,
    work,
    scratchBytes,
  });
  return { estimate: estimates.download(), stdError: stdErrors.download(), statistic: statistics.download() };
}

/** Log2 counts per million, with the gaps left as they are. */
function withoutDepth(counts: Matrix): Matrix {
  const totals = totalsOf(counts);
  const empty = totals.indexOf(0);
  if (empty < 0) return logCpmOf(counts, totals);
  const problem = `${showPosition("sample", empty, counts.rowNames)} has no counts.`;
  throw new EigengeneError("degenerate-data", CALLER, problem, ["leave it out", set("logCpm", false)]);
}

function doubtsAboutFeatures({ estimate }: Findings): Diagnostic[] {
  const doubts: Diagnostic[] = [];
  const features = (test: (value: number) => boolean): ReturnType<typeof fact> | undefined => {
    const { length } = estimate.filter(test);
    return length > 0 ? fact("count", length, countOf(length, "feature")) : undefined;
  };
  const [untested, infinite] = [features(Number.isNaN), features((value) => Math.abs(value) === Infinity)];
  if (untested) {
    const problem = say`There is no test of ${untested}: constant among those at risk, missing for every event, or determined by the covariates.`;
    doubts.push(warning("features-untested", problem));
  }
  if (infinite) {
    const problem = say`Separation: the estimate is infinite for ${infinite}, often because few samples differ from the rest.`;
    doubts.push(warning("separation", problem));
  }
  return doubts;
}

/**
 * Tests each column of a samples × features matrix against survival, in a Cox model that also has the formula's
 * covariates and strata. `samples` is matched to the rows by name, or else by position. The features are shared among
 * the threads, and `plot` draws a volcano.
 *
 * A missing value leaves its sample out of that feature alone. It warns of features that have no test or an infinite
 * estimate, and throws for an infinite value, an offset, or a sample of raw counts that has none.
 *
 * @example
 * const patients = { months: [3, 5, 8, 9, 12, 15, 20, 24], died: [1, 1, 1, 0, 1, 1, 0, 1] };
 * const genes = { MKI67: [9.1, 7.2, 8.5, 6.9, 7.7, 6.1, 6.4, 5.2], ACTB: [8.2, 8.9, 8.1, 8.6, 8.4, 8.8, 8.3, 8.5] };
 * coxScreen(genes, "Surv(months, died) ~ 1", patients).pAdj;
 */
export function coxScreen(x: MatrixLike, formula: string, samples: ModelData, options?: CoxScreenOptions): CoxScreen {
  const { ties, pAdjustMethod, logCpm, onProgress } = readOptions(CALLER, options, OPTIONS);
  const values = readMatrixLike(CALLER, "x", x);
  requireEntries(CALLER, "x", values);
  requireNoInfinity(CALLER, values);
  // Each sample's depth would otherwise sway every test.
  const areCounts = logCpm && areCountsOfGenes(values);
  const tested = areCounts ? withoutDepth(values) : values;
  const table = samplesOf(CALLER, x, values, samples, formula);
  const model = readCoxModel(CALLER, formula, Object.fromEntries(table.columns));
  if (model.frame.offset) throw new EigengeneError("invalid-argument", CALLER, "the formula takes no offset().");

  const steps = withLikelihood(CALLER, { model, ties }, function* (likelihood) {
    return { findings: yield* screen(likelihood, tested, model), events: sumOf(likelihood.events) };
  });
  const { findings, events } = runSteps(steps, onProgress);
  const pValue = findings.statistic.map((statistic) => chisqCdf(statistic, 1, false));
  const pAdj = pAdjust(pValue, { method: pAdjustMethod });
  const feature = values.colNames?.slice() ?? Array.from({ length: values.cols }, (_, col) => `V${col + 1}`);
  const { estimate, stdError, statistic } = findings;
  const strongest = Array.from(orderOf(statistic).order.slice(-STRONGEST).reverse(), (at) => {
    return { feature: feature[at], estimate: estimate[at], stdError: stdError[at], pValue: pValue[at], pAdj: pAdj[at] };
  });
  const { rows: n, omitted } = model.frame;
  const found = pAdj.filter((p) => p < DISCOVERY_RATE).length;
  const diagnostics = [...model.diagnostics, ...doubtsAboutFeatures(findings)];
  if (areCounts) diagnostics.push(note("took-log-cpm", "The counts were turned into log2 counts per million."));
  return {
    kind: "coxScreen",
    description: [
      `A Cox model for each feature: ${model.formula}; ${countOf(n, "sample")}, ${countOf(events, "event")}`,
      `${found} of ${countOf(values.cols, "feature")} with an adjusted p-value below ${DISCOVERY_RATE}`,
      ...(areCounts ? ["Hazard ratios are for a doubling of the counts per million"] : []),
    ],
    formula: model.formula,
    n,
    events,
    omitted,
    feature,
    ...findings,
    pValue,
    pAdj,
    strongest,
    ...diagnosed(diagnostics),
  };
}
