// The deviance of a predictor, with its slope and curvature in each row, from the families of IRLS or from Cox's sweep.
import { addProduct, sumLanesF64 } from "../../support/lanes";
import { Pointer } from "../../support/pointer";
import { Workspace } from "../../support/workspace";
import { RiskSets, Sweep } from "../cox/sweep";
import { halfDeviance, Variance } from "../irls/families";
import { invert, Means } from "../irls/links";

/** A response with its canonical link, or with `isCox` the statuses of a follow-up. */
@unmanaged
export class Response {
  link: i32;
  variance: i32;
  y: Pointer<f64>;
  isCox: bool;
  sets: RiskSets;
  /** The row in each place of the risk sets. */
  order: Pointer<i32>;

  get isGaussian(): bool {
    return this.variance == Variance.Gaussian;
  }
}

/** What a `Loss` takes of a workspace besides a `Sweep`: this many vectors, and two of 16. */
export const LOSS_VECTORS = 5;


@unmanaged
export class Loss {
  response: Response;
  length: i32;
  sweep: Sweep;
  means: Means;
  /** At the last predictor, the slope of each row's log likelihood and minus its curvature. Cox's is a bound on that. */
  scores: Pointer<f64>;
  curvatures: Pointer<f64>;

  static take(space: Workspace, response: Response, length: i32): Loss {
    const loss = changetype<Loss>(space.take<f64>(16));
    loss.response = response;
    loss.length = length;
    loss.scores = space.take<f64>(length);
    loss.curvatures = space.take<f64>(length);
    if (response.isCox) loss.sweep = Sweep.take(space, response.sets);
    loss.means = changetype<Means>(space.take<f64>(16));
    loss.means.means = space.reserve<f64>(length);
    loss.means.complements = space.reserve<f64>(length);
    loss.means.slopes = space.reserve<f64>(length);
    return loss;
  }

  /** It is ∞ or NaN where a mean overflows. A row of weight 0 adds nothing. */
  deviance(predictor: Pointer<f64>, weights: Pointer<f64>): f64 {
    if (this.response.isCox) return this.partialDeviance(predictor, weights);
    const variance = this.response.variance;
    const block = this.means;
    const zero = f64x2.splat(0.0);
    let total = zero;
    invert(this.response.link, predictor, this.length, block);
    for (let row = 0; row < this.length; row += 2) {
      const y = this.response.y.vector(row);
      const mean = block.means.vector(row);
      const weight = weights.vector(row);
      const counts = f64x2.gt(weight, zero);
      const gap = f64x2.sub(y, mean);
      const half = halfDeviance(variance, y, mean, block.complements.vector(row), gap, zero);
      total = addProduct<f64>(total, weight, v128.and(counts, half));
      this.scores.setVector(row, v128.and(counts, f64x2.mul(weight, gap)));
      this.curvatures.setVector(row, v128.and(counts, f64x2.mul(weight, block.slopes.vector(row))));
    }
    return 2.0 * sumLanesF64(total);
  }

  /** The least deviance that any predictor gives. Cox's is not 0 where events are tied or weighted. */
  saturated(weights: Pointer<f64>): f64 {
    if (!this.response.isCox) return 0.0;
    const sets = this.response.sets;
    let sum = 0.0;
    for (let moment = 0; moment < sets.moments; moment++) {
      let weight = 0.0;
      let tied = 0.0;
      for (let place = sets.starts[moment]; place < sets.eventEnds[moment]; place++) {
        weight += weights[this.response.order[place]];
        if (weights[this.response.order[place]] > 0.0) tied += 1.0;
      }
      for (let left = tied; left > 0.0; left -= 1.0) {
        sum += (weight / tied) * Math.log(sets.isEfron ? (weight * left) / tied : weight);
      }
    }
    return 2.0 * sum;
  }

  private partialDeviance(predictor: Pointer<f64>, weights: Pointer<f64>): f64 {
    const sweep = this.sweep;
    const order = this.response.order;
    const atRisk = sweep.sets.starts[sweep.sets.moments];
    for (let place = 0; place < atRisk; place++) {
      sweep.predictor[place] = predictor[order[place]];
      sweep.weights[place] = weights[order[place]];
    }
    const deviance = sweep.deviance();
    sweep.expect();
    for (let place = 0; place < atRisk; place++) {
      const row = order[place];
      this.scores[row] = weights[row] * this.response.y[row] - sweep.expected[place];
      this.curvatures[row] = sweep.expected[place];
    }
    return deviance;
  }
}
