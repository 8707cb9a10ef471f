// The partial likelihood of Cox (1972), "Regression models and life-tables", with the treatment of ties of Efron (1977),
// "The efficiency of Cox's likelihood function for censored data". A sweep backwards in time sums the risk sets, and one
// forwards sums the hazard. Rows are in their places: see src/models/survival/risk-sets.ts, which defines these words.
import { expLanes, logLanes } from "../../support/elementary";
import { addProduct, sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Task } from "../../support/task";
import { Workspace } from "../../support/workspace";


@unmanaged
export class RiskSets {
  /** The length of every vector: the rows, rounded up to an even number. */
  length: i32;
  moments: i32;
  isEfron: bool;
  starts: Pointer<i32>;
  eventEnds: Pointer<i32>;
  firsts: Pointer<i32>;
  isLast: Pointer<u8>;
  entrantStarts: Pointer<i32>;
  entrants: Pointer<i32>;
}

/** What a `Sweep` takes of a workspace: this many vectors, and as much as one of 16 for itself. */
export const SWEEP_VECTORS = 11;

/** A risk set that entrants have left with less than this share of its sum has lost digits, and is summed afresh. */
const LEAST_SHARE = 1e-4;

/** The state of the likelihood at one predictor. Each vector starts as zeros. */
@unmanaged
export class Sweep {
  sets: RiskSets;
  /** These two are the input. A row of weight 0 is left out. */
  weights: Pointer<f64>;
  predictor: Pointer<f64>;
  /** For each moment, the largest predictor from then on. Its sums are in units of the exponential of this, so none overflows. */
  shifts: Pointer<f64>;
  /** For each moment, the factor that brings the next one's sums into its unit, or 0 where they start afresh. */
  decays: Pointer<f64>;
  /** 1 for each moment at which that was done. The rows that outlive it are then added one by one. */
  restarts: Pointer<f64>;
  /** Each row's weight times its relative hazard, in the unit of its last moment. */
  risks: Pointer<f64>;
  /** The same for each entrant, in the unit of the moment before it enters. */
  entrantRisks: Pointer<f64>;
  /** For each event: the weight of its term, how much of its tie is gone, and the sum of the risks that are left. */
  shares: Pointer<f64>;
  fractions: Pointer<f64>;
  totals: Pointer<f64>;
  /** How many events each row should have had. */
  expected: Pointer<f64>;

  static take(space: Workspace, sets: RiskSets): Sweep {
    const sweep = changetype<Sweep>(space.take<f64>(16));
    sweep.sets = sets;
    sweep.weights = space.take<f64>(sets.length);
    sweep.predictor = space.take<f64>(sets.length);
    sweep.shifts = space.take<f64>(sets.length);
    sweep.decays = space.take<f64>(sets.length);
    sweep.restarts = space.take<f64>(sets.length);
    sweep.risks = space.take<f64>(sets.length);
    sweep.entrantRisks = space.take<f64>(sets.length);
    sweep.shares = space.take<f64>(sets.length);
    sweep.fractions = space.take<f64>(sets.length);
    sweep.totals = space.take<f64>(sets.length);
    sweep.expected = space.take<f64>(sets.length);
    return sweep;
  }

  /** Minus twice the log likelihood, or NaN where it cannot be worked out. It sets all but `expected`. */
  deviance(): f64 {
    this.findRisks(this.sets.moments - 1, -f64.MAX_VALUE);
    const ofEvents = this.sumRiskSets();
    let logs = f64x2.splat(0.0);
    for (let place = 0, end = this.sets.starts[this.sets.moments]; place < end; place += 2) {
      const shares = this.shares.vector(place);
      const totals = v128.bitselect(this.totals.vector(place), f64x2.splat(1.0), f64x2.gt(shares, f64x2.splat(0.0)));
      logs = addProduct<f64>(logs, shares, logLanes(totals));
    }
    return 2.0 * (sumLanesF64(logs) - ofEvents);
  }

  /** Sets `expected`, after `deviance`. */
  expect(): void {
    const sets = this.sets;
    const risks = this.risks;
    const expected = this.expected;
    expected.clear(sets.length);
    let hazard = 0.0;
    for (let moment = 0; moment < sets.moments; moment++) {
      const start = sets.starts[moment];
      const eventEnd = sets.eventEnds[moment];
      let hazardOfTied = hazard;
      for (let place = start; place < eventEnd; place++) {
        const rise = this.shares[place] / this.totals[place];
        hazard += rise;
        hazardOfTied += (1.0 - this.fractions[place]) * rise;
      }
      for (let place = start, end = sets.starts[moment + 1]; place < end; place++) {
        expected[place] = max(expected[place] + risks[place] * (place < eventEnd ? hazardOfTied : hazard), 0.0);
      }
      for (let at = sets.entrantStarts[moment], end = sets.entrantStarts[moment + 1]; at < end; at++) {
        expected[sets.entrants[at]] -= this.entrantRisks[at] * hazard;
      }
      if (this.restarts[moment] > 0.0) {
        for (let place = sets.starts[moment + 1]; place < sets.starts[sets.moments]; place++) {
          expected[place] += this.riskAt(moment, place) * hazard;
        }
      }
      hazard *= this.decays[moment];
    }
  }

  /** Sets each event's entry of `means` to the mean of `x` over its risk set, by the risks. It follows `deviance`. */
  average(x: Pointer<f64>, means: Pointer<f64>): void {
    const sets = this.sets;
    const risks = this.risks;
    let sum = 0.0;
    for (let moment = sets.moments - 1; moment >= 0; moment--) {
      const start = sets.starts[moment];
      const eventEnd = sets.eventEnds[moment];
      sum *= this.decays[moment];
      if (this.restarts[moment] > 0.0) {
        for (let place = sets.starts[moment + 1]; place < sets.starts[sets.moments]; place++) {
          sum += this.riskAt(moment, place) * x[place];
        }
      }
      for (let at = sets.entrantStarts[moment], end = sets.entrantStarts[moment + 1]; at < end; at++) {
        sum -= this.entrantRisks[at] * x[sets.entrants[at]];
      }
      for (let place = eventEnd, end = sets.starts[moment + 1]; place < end; place++) sum += risks[place] * x[place];
      let tied = 0.0;
      for (let place = start; place < eventEnd; place++) tied += risks[place] * x[place];
      sum += tied;
      for (let place = start; place < eventEnd; place++) {
        means[place] = (sum - this.fractions[place] * tied) / this.totals[place];
      }
    }
  }

  /** The risk of a later place in the unit of a moment, or 0 if it has not entered by the moment `entered`. */
  private riskAt(moment: i32, place: i32, entered: i32 = moment): f64 {
    if (this.sets.firsts[place] > entered || !(this.weights[place] > 0.0)) return 0.0;
    return this.weights[place] * Math.exp(this.predictor[place] - this.shifts[moment]);
  }

  /** Sets the shifts, decays and risks up to the moment `last`, at which the sums start from rows whose largest predictor is `shift`. */
  private findRisks(last: i32, shift: f64): void {
    const sets = this.sets;
    const weights = this.weights;
    const predictor = this.predictor;
    const risks = this.risks;
    for (let moment = last; moment >= 0; moment--) {
      const start = sets.starts[moment];
      const end = sets.starts[moment + 1];
      const later = sets.isLast[moment] ? -f64.MAX_VALUE : shift;
      const isFresh = moment == last || sets.isLast[moment] > 0;
      shift = later;
      for (let place = start; place < end; place++) {
        if (weights[place] > 0.0 && predictor[place] > shift) shift = predictor[place];
      }
      this.shifts[moment] = shift;
      this.decays[moment] = isFresh ? 0.0 : shift == later ? 1.0 : Math.exp(later - shift);
      this.restarts[moment] = 0.0;
      for (let place = start; place < end; place++) {
        risks[place] = weights[place] > 0.0 ? predictor[place] - shift : 0.0;
      }
      for (let at = sets.entrantStarts[moment]; at < sets.entrantStarts[moment + 1]; at++) {
        this.entrantRisks[at] = isFresh ? 0.0 : this.riskAt(moment, sets.entrants[at], moment + 1);
      }
    }
    const count = sets.starts[last + 1];
    for (let place = 0; place + 1 < count; place += 2) {
      risks.setVector(place, f64x2.mul(weights.vector(place), expLanes(risks.vector(place))));
    }
    if (count & 1) risks[count - 1] = weights[count - 1] * Math.exp(risks[count - 1]);
  }

  /** Gives a moment the unit of the rows that are truly at risk then, and returns the sum of those that outlive it. */
  private restart(moment: i32): f64 {
    const sets = this.sets;
    const first = sets.starts[moment + 1];
    const end = sets.starts[sets.moments];
    let shift = -f64.MAX_VALUE;
    for (let place = first; place < end; place++) {
      if (sets.firsts[place] <= moment && this.weights[place] > 0.0) shift = max(shift, this.predictor[place]);
    }
    this.findRisks(moment, shift);
    this.restarts[moment] = 1.0;
    let total = 0.0;
    for (let place = first; place < end; place++) total += this.riskAt(moment, place);
    return total;
  }

  /** Sets the shares, fractions and totals. Returns the weighted sum of the events' shifted predictors. */
  private sumRiskSets(): f64 {
    const sets = this.sets;
    const weights = this.weights;
    const risks = this.risks;
    let total = 0.0;
    let peak = 0.0;
    let ofEvents = 0.0;
    for (let moment = sets.moments - 1; moment >= 0; moment--) {
      const start = sets.starts[moment];
      const eventEnd = sets.eventEnds[moment];
      const end = sets.starts[moment + 1];
      peak = (total > peak ? total : peak) * this.decays[moment];
      total *= this.decays[moment];
      if (sets.entrantStarts[moment] < sets.entrantStarts[moment + 1]) {
        for (let at = sets.entrantStarts[moment]; at < sets.entrantStarts[moment + 1]; at++) {
          total -= this.entrantRisks[at];
        }
        let own = 0.0;
        for (let place = start; place < end; place++) own += risks[place];
        if (total + own < LEAST_SHARE * peak) peak = total = this.restart(moment);
      }
      for (let place = eventEnd; place < end; place++) total += risks[place];
      let tiedRisk = 0.0;
      let tiedWeight = 0.0;
      let tied = 0.0;
      for (let place = start; place < eventEnd; place++) {
        if (!(weights[place] > 0.0)) continue;
        tiedRisk += risks[place];
        tiedWeight += weights[place];
        tied += 1.0;
        ofEvents += weights[place] * (this.predictor[place] - this.shifts[moment]);
      }
      total += tiedRisk;

      const each = tied > 1.0 ? 1.0 / tied : 1.0;
      let gone = 0.0;
      for (let place = start; place < eventEnd; place++) {
        const counts = weights[place] > 0.0;
        this.shares[place] = counts ? tiedWeight * each : 0.0;
        this.fractions[place] = gone;
        this.totals[place] = counts ? total - gone * tiedRisk : 1.0;
        if (counts && sets.isEfron) gone += each;
      }
    }
    return ofEvents;
  }
}


@unmanaged
class SweepJob {
  sweep: Sweep;
}

export function coxDeviance(job: SweepJob): f64 {
  return job.sweep.deviance();
}

export function coxExpected(job: SweepJob): void {
  job.sweep.expect();
}

/** Items are columns, of `stride` entries each. */
@unmanaged
class RiskMeansJob extends SweepJob {
  columns: Pointer<f64>;
  means: Pointer<f64>;
  stride: i32;
}

export function coxRiskMeans(job: RiskMeansJob, task: Task): void {
  for (let col = task.start; col < task.end; col++) {
    job.sweep.average(job.columns.from(col * job.stride), job.means.from(col * job.stride));
  }
}
