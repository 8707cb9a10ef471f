// Random Poisson, binomial and hypergeometric counts, each in a time that does not grow with the parameters.
// Hörmann (1993), "The generation of binomial random variates". His hat goes by the variance and the skew alone, so
// with a little more room it covers the other two as well.
import { MOST_ATTEMPTS, notRandom, type Rng } from "../core/index.js";
import { drawFineUniform } from "./draw.js";
import { NEGLIGIBLE } from "./special/incomplete-beta.js";
import { FEW_FACTORS, logFactorial, logGammaRatio } from "./special/log-gamma.js";

/** Up to this mean, adding up the masses from 0 is quicker than rejection. */
const SMALL_MEAN = 20;

/** The slices of the range of chances, each with the count at which to start looking. Fewer draws need no table. */
const GUIDES = 256;

/** The hat is raised by this factor, and the box of sure acceptance lowered by its square. */
const ROOM = 1.01;

/** The box spans the uniform values that are at least this far from 0 and 1. */
const BOX_MARGIN = 0.07;

/** Past this standard deviation, a uniform value of 32 bits would favour some counts over their neighbours. */
const WIDE_SPREAD = 100;

/** So many standard deviations from the mean, no count has a chance that the uniform values could tell from 0. */
const FARTHEST = 40;

/** An error in a mass's logarithm that the uniform values are too coarse to show. */
const UNSEEN_ERROR = 1e-10;

/**
 * Draws from the distribution that it was last set to. Setting it allocates nothing, since some callers do so for every
 * draw. Each distribution is first mirrored so that its mean is nearer to 0 than to its other end.
 */
export class CountSampler {
  /** What is given out is `origin` + `direction` · count. */
  origin = 0;
  direction = 1;
  mean = 0;
  sd = 0;
  /** The third cumulant over the second. */
  skew = 0;
  mode = 0;
  most = 0;
  /** The mass at 0, for a small mean. */
  firstMass = 1;
  /** The terms of `growth`. */
  firstGrowth = 0;
  perWhite = 0;
  perDrawn = 0;
  perBlackLeft = 0;

  poisson(lambda: number): this {
    this.origin = this.perWhite = this.perDrawn = this.perBlackLeft = 0;
    this.direction = this.skew = 1;
    this.mean = this.firstGrowth = lambda;
    this.sd = Math.sqrt(lambda);
    this.mode = Math.floor(lambda);
    this.most = Infinity;
    if (lambda <= SMALL_MEAN) this.firstMass = Math.exp(-lambda);
    return this;
  }

  binomial(size: number, prob: number): this {
    const chance = Math.min(prob, 1 - prob);
    this.origin = prob > 0.5 ? size : 0;
    this.direction = prob > 0.5 ? -1 : 1;
    this.mean = size * chance;
    this.sd = Math.sqrt(this.mean * (1 - chance));
    this.skew = 1 - 2 * chance;
    this.mode = Math.floor(this.mean + chance);
    this.most = size;
    this.firstGrowth = this.mean / (1 - chance);
    this.perWhite = 1 / size;
    this.perDrawn = this.perBlackLeft = 0;
    if (this.mean <= SMALL_MEAN) this.firstMass = Math.exp(size * Math.log1p(-chance));
    return this;
  }

  /** The white balls among k that are drawn from m white and n black ones. */
  hypergeometric(m: number, n: number, k: number): this {
    // The rarer colour is counted, among the drawn balls or among the others, whichever are fewer.
    const total = m + n;
    const white = Math.min(m, n);
    const drawn = Math.min(k, total - k);
    const blackLeft = total - white - drawn;
    if (m <= n) this.origin = drawn === k ? 0 : m;
    else this.origin = drawn === k ? k : k - n;
    this.direction = m <= n === (drawn === k) ? 1 : -1;
    this.mean = total > 0 ? (white * drawn) / total : 0;
    this.most = Math.min(white, drawn);
    this.perWhite = 1 / white;
    this.perDrawn = 1 / drawn;
    this.perBlackLeft = 1 / (blackLeft + 1);
    this.firstGrowth = white * drawn * this.perBlackLeft;
    if (this.mean <= SMALL_MEAN) {
      const logOrderings = logFalling(blackLeft + this.most, this.most) - logFalling(total, this.most);
      this.firstMass = Math.exp(logOrderings);
    } else {
      this.sd = Math.sqrt((this.mean * (total - white) * (total - drawn)) / (total * (total - 1)));
      this.skew = ((total - 2 * white) * (total - 2 * drawn)) / (total * (total - 2));
      this.mode = Math.floor(((drawn + 1) * (white + 1)) / (total + 2));
    }
    return this;
  }

  draw(rng: Rng): number {
    if (this.mean === 0 || this.mean === Infinity) return this.origin + this.mean;
    for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
      const count = this.mean <= SMALL_MEAN ? this.invert(drawFineUniform(rng)) : this.propose(rng);
      if (count >= 0) return this.origin + this.direction * count;
    }
    throw notRandom();
  }

  fill(rng: Rng, values: Float64Array): void {
    if (this.mean > SMALL_MEAN || this.mean === 0 || values.length < GUIDES) {
      for (let i = 0; i < values.length; i++) values[i] = this.draw(rng);
    } else this.fillFromTable(rng, values);
  }

  /** The same draws as `invert` gives, with the masses added up once, and a guide to them: Chen and Asau (1974). */
  fillFromTable(rng: Rng, values: Float64Array): void {
    const totals = [this.firstMass];
    for (let count = 0, mass = this.firstMass; count < this.most && (count < this.mean || mass > NEGLIGIBLE); count++) {
      totals.push(totals[count] + (mass *= this.growth(count)));
    }
    const guide = new Int32Array(GUIDES);
    for (let slice = 0, count = 0; slice < GUIDES; guide[slice++] = count) {
      while (totals[count] < slice / GUIDES) count++;
    }
    for (let i = 0; i < values.length; i++) {
      const chance = drawFineUniform(rng);
      let count = guide[Math.floor(chance * GUIDES)];
      while (count < totals.length && totals[count] < chance) count++;
      values[i] = count < totals.length ? this.origin + this.direction * count : this.draw(rng);
    }
  }

  /** The mass at `count` + 1 over that at `count`. */
  growth(count: number): number {
    const shrinking = (1 - count * this.perWhite) * (1 - count * this.perDrawn);
    return (this.firstGrowth * shrinking) / ((count + 1) * (1 + count * this.perBlackLeft));
  }

  /** The quantile of `chance`, or -1 if rounding has left the sum of all the masses short of it. */
  invert(chance: number): number {
    let count = 0;
    for (let mass = this.firstMass, rest = chance - mass; rest > 0; rest -= mass) {
      if (count >= this.most || mass === 0) return -1;
      mass *= this.growth(count++);
    }
    return count;
  }

  /** One attempt of transformed rejection: a count, or -1. */
  propose(rng: Rng): number {
    const { mean, sd } = this;
    const body = 1.15 + 2.53 * sd;
    const tails = -0.0873 + 0.0248 * body + 0.005 * (1 - this.skew);
    const across = (sd > WIDE_SPREAD ? drawFineUniform(rng) : rng.uniform()) - 0.5;
    const up = rng.uniform();
    const margin = 0.5 - Math.abs(across);
    const count = Math.floor(((2 * tails) / margin + body) * across + mean + 0.5);
    if (margin >= BOX_MARGIN && up * body * (ROOM * ROOM) <= 0.92 * body - 4.2) return count;
    if (count < 0 || count > this.most) return -1;
    const hat = (ROOM * (2.83 + 5.1 / body) * sd) / (tails / (margin * margin) + body);
    return this.reaches(count, up * hat) ? count : -1;
  }

  /** Whether the mass at `count` is at least `height` times the mode's. Edgeworth's series nearly always decides. */
  reaches(count: number, height: number): boolean {
    const { mean, sd, mode } = this;
    const z = (count - mean) / sd;
    if (Math.abs(z) > FARTHEST) return false;
    const lead = this.roughLogMass(z) - this.roughLogMass((mode - mean) / sd) - Math.log(height);
    const error = (0.5 + z * z * (0.5 + 0.5 * z * z)) / (sd * sd);
    if (Math.abs(lead) > error || error < UNSEEN_ERROR) return lead >= 0;

    let mass = 1;
    for (let at = mode; at < count && mass >= height; at++) mass *= this.growth(at);
    for (let at = mode; at > count && mass >= height; at--) mass /= this.growth(at - 1);
    return mass >= height;
  }

  roughLogMass(z: number): number {
    return (z * (((z * z - 3) * this.skew) / (3 * this.sd) - z)) / 2;
  }
}

/** log(n (n − 1) … (n − k + 1)). */
function logFalling(n: number, k: number): number {
  return n < FEW_FACTORS ? logFactorial(n) - logFactorial(n - k) : logGammaRatio(n - k + 1, k);
}

const shared = new CountSampler();

export function drawPoisson(rng: Rng, lambda: number): number {
  return lambda === 0 ? 0 : shared.poisson(lambda).draw(rng);
}

function drawBinomial(rng: Rng, size: number, prob: number): number {
  return shared.binomial(size, prob).draw(rng);
}

export function drawHypergeometric(rng: Rng, m: number, n: number, k: number): number {
  return shared.hypergeometric(m, n, k).draw(rng);
}

/** A function that fills `counts` with a multinomial draw. Given the counts before it, each one is binomial. */
export function multinomialSampler(size: number, weights: Float64Array): (rng: Rng, counts: Float64Array) => void {
  // The chance of each category, among itself and those after it.
  const chances = new Float64Array(weights.length);
  for (let i = weights.length - 1, rest = 0; i >= 0; i--) chances[i] = weights[i] / (rest += weights[i]) || 0;
  return (rng, counts) => {
    for (let i = 0, left = size; i < counts.length; left -= counts[i++]) {
      counts[i] = left > 0 ? drawBinomial(rng, left, chances[i]) : 0;
    }
  };
}
