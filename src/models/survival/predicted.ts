// The survival that a Cox model predicts, with the variance of Tsiatis (1981), "A large sample study of Cox's regression
// model": that of the baseline hazard, and what the coefficients' errors add.
import { countOf, EigengeneError, pickNumbers, runSteps, say, showPosition } from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import { dotOf } from "../../linalg/index.js";
import { designColumns } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { groupsOf, matchGroups } from "../design/groupings.js";
import { readNewData } from "../design/new-data.js";
import { estimatesOf } from "../fit/coefficients.js";
import { readFit } from "../fit/contract.js";
import { transposeTimes } from "../fit/matrices.js";
import { linearPredictor } from "../fit/triangle.js";
import { type CoxFit, withLikelihood } from "./coxph.js";
import { type Confidence, estimateCurve, type SurvivalCurve } from "./curves.js";
import { momentsOfStratum, productLimit } from "./product-limit.js";
import type { RiskSets } from "./risk-sets.js";

const CALLER = "survfit";

/** The entries of each field of all curves together. They take 56 bytes each. */
const MOST_POINTS = 10_000_000;

/** The baseline hazard. Each vector has an entry for each place, of which those of the events count. */
interface Baseline {
  sets: RiskSets;
  /** The logarithm of the event's step in the hazard, and the weight of its term. */
  logRises: Float64Array;
  shares: Float64Array;
  /** For each column that is not aliased, its mean over the event's risk set. */
  means: Float64Array[];
}

function baselineOf(fit: CoxFit): Baseline {
  const { estimates, designAt } = readFit(CALLER, fit);
  const { columns, predictor } = designAt();
  const steps = withLikelihood(CALLER, fit, function* (likelihood) {
    const { sets, sweep, design } = likelihood;
    yield* likelihood.evaluate(estimates);
    const ownMeans = likelihood.riskMeans();
    const [shares, totals, shifts, own] = [sweep.shares, sweep.totals, sweep.shifts, sweep.predictor].map((span) =>
      span.part(0, design.rows).download(),
    );
    // The likelihood has its own origin for the columns, which each event's row shows.
    const logRises = new Float64Array(design.rows);
    for (const [moment, end] of sets.eventEnds.entries()) {
      for (let place = sets.starts[moment]; place < end; place++) {
        const origin = predictor[sets.order[place]] - own[place];
        logRises[place] = Math.log(shares[place] / totals[place]) - shifts[moment] - origin;
      }
    }
    const means = fit.triangle.kept.map((col) =>
      ownMeans[col].map((mean, place) => mean + columns[col][sets.order[place]] - design.columns[col][place]),
    );
    return { sets, logRises, shares, means };
  });
  return runSteps(steps);
}

function readSubjects(
  { model }: CoxFit,
  data: unknown,
): { frame: ModelFrame; strata: Int32Array; sizes: Float64Array } {
  const { baselines = [] } = model;
  const frame = readNewData(CALLER, model, data, undefined, baselines);
  if (frame.omitted > 0 || frame.rows === 0) {
    const row = frame.keptRows?.findIndex((kept, at) => kept !== at) ?? -1;
    const problem =
      frame.omitted > 0 ? `${showPosition("row", row < 0 ? frame.rows : row)} has a missing value` : "there is no row";
    throw new EigengeneError("invalid-argument", CALLER, `${problem}. Give a complete row for each curve.`);
  }
  const fitted = groupsOf(model.frame, baselines);
  const { codes: strata, unseen } = matchGroups(fitted, frame, baselines);
  if (unseen !== undefined) {
    throw new EigengeneError("invalid-argument", CALLER, say`the fit has not seen the stratum ${{ level: unseen }}.`);
  }
  const sizes = new Float64Array(fitted.levels.length);
  fitted.codes.forEach((stratum, row) => (sizes[stratum] += model.frame.weights?.[row] ?? 1));
  return { frame, strata, sizes };
}

/** A curve for each row of `data`. Its counts are those of the row's stratum. */
export function predictCurves(fit: CoxFit, data: unknown, confidence: Confidence): SurvivalCurve[] {
  const { sets, logRises, shares, means } = baselineOf(fit);
  const { frame, strata, sizes } = readSubjects(fit, data);
  if (frame.rows * sets.times.length > MOST_POINTS) {
    const problem = `${countOf(frame.rows, "curve")} would have over ${countOf(MOST_POINTS, "point")} in all.`;
    throw new EigengeneError("limit-exceeded", CALLER, problem, ["give fewer rows at a time"]);
  }
  const { kept, inverse } = fit.triangle;
  const { weights } = fit.model.frame;
  const columns = designColumns(CALLER, fit.model.design, frame);
  const predictor = linearPredictor(columns, estimatesOf(fit), frame);
  const { atRisk, events } = productLimit(sets, weights && pickNumbers(weights, sets.order));

  return Array.from(strata, (stratum, row) => {
    const [first, end] = momentsOfStratum(sets, stratum);
    const [survival, variances] = [new Float64Array(end - first), new Float64Array(end - first)];
    const slopes = new Float64Array(kept.length);
    let [hazard, ownVariance] = [0, 0];
    for (let moment = first; moment < end; moment++) {
      for (let place = sets.starts[moment]; place < sets.eventEnds[moment]; place++) {
        const rise = Math.exp(predictor[row] + logRises[place]);
        hazard += rise;
        ownVariance += rise ** 2 / shares[place];
        for (let k = 0; k < kept.length; k++) slopes[k] += rise * (columns[kept[k]][row] - means[k][place]);
      }
      const root = transposeTimes(inverse, slopes);
      survival[moment - first] = Math.exp(-hazard);
      variances[moment - first] = ownVariance + dotOf(root, root);
    }
    const eventsAt = events.slice(first, end);
    return {
      label: String(row),
      n: sizes[stratum],
      events: sumOf(eventsAt),
      ...estimateCurve(sets.times.slice(first, end), survival, variances, confidence),
      atRisk: atRisk.slice(first, end),
      eventsAt,
    };
  });
}
