// Single random values, each in a time that does not grow with the parameters.
// Marsaglia and Tsang (2000), "A simple method for generating gamma variables", and "The ziggurat method for
// generating random variables".
import { MOST_ATTEMPTS, notRandom, type Rng } from "../core/index.js";
import { quickExp } from "./special/exp.js";
import { normalCdf, normalQuantile } from "./special/normal.js";
import { deviance } from "./special/saddle-point.js";

const LEADING_STEPS = 2 ** 27;

/** With a smaller shape a gamma value may underflow, and a ratio of two be 0 / 0. */
const LEAST_PLAIN_SHAPE = 0.1;

/** A uniform value with all 53 bits random, since inverting 32 bits would cut the tails short. */
export function drawFineUniform(rng: Rng): number {
  const leading = Math.floor(LEADING_STEPS * rng.uniform());
  return Math.min((leading + rng.uniform()) / LEADING_STEPS, 1 - Number.EPSILON / 2);
}

/** The ziggurat covers the normal curve with layers of one area. The lowest ends in the tail, which starts here. */
const LAYERS = 128;
const LAYER_AREA = 0.00991256303526217;
const TAIL_START = 3.442619855899;

/** The half-width of each layer, from the bottom up. The lowest is as wide as if it had no tail. */
const WIDTHS = layerWidths();

function layerWidths(): Float64Array {
  const widths = new Float64Array(LAYERS + 1);
  widths.set([LAYER_AREA / bell(TAIL_START), TAIL_START]);
  for (let layer = 1; layer < LAYERS - 1; layer++) {
    widths[layer + 1] = Math.sqrt(-2 * Math.log(LAYER_AREA / widths[layer] + bell(widths[layer])));
  }
  return widths;
}

function bell(z: number): number {
  return Math.exp(-0.5 * z * z);
}

/** A normal value in a third of the time, for the samplers that do not follow R's stream. */
export function drawLayeredNormal(rng: Rng): number {
  const height = rng.uniform() * LAYERS;
  const layer = height | 0;
  // What is left of the first uniform value supplies the last digits.
  const z = (2 * (rng.uniform() + (height - layer) / 2 ** 32) - 1) * WIDTHS[layer];
  return Math.abs(z) < WIDTHS[layer + 1] ? z : drawAtEdge(rng, layer, z);
}

/** For the 3% of points that lie past the layer above. One that is over the curve gives way to an inverted value. */
function drawAtEdge(rng: Rng, layer: number, z: number): number {
  if (layer === 0) return Math.sign(z) * normalQuantile(drawFineUniform(rng) * normalCdf(-TAIL_START), false);
  const height = bell(WIDTHS[layer]) + (rng.uniform() * LAYER_AREA) / WIDTHS[layer];
  return height < bell(z) ? z : normalQuantile(drawFineUniform(rng));
}

/** With rate 1. */
export function drawGamma(rng: Rng, shape: number): number {
  if (shape >= 1) return drawPeakedGamma(rng, shape);
  return drawPeakedGamma(rng, shape + 1) * quickExp(Math.log(drawFineUniform(rng)) / shape);
}

/** For a shape of 1 or more. */
function drawPeakedGamma(rng: Rng, shape: number): number {
  const centre = shape - 1 / 3;
  const spread = 1 / (3 * Math.sqrt(centre));
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const z = drawLayeredNormal(rng);
    const step = z * spread;
    if (step <= -1) continue;
    const cube = (1 + step) * (1 + step) * (1 + step);
    const u = rng.uniform();
    if (u < 1 - 0.0331 * z * z * z * z) return centre * cube;
    if (Math.log(u) < (z * z) / 2 - centre * deviance(1, cube, -step * (3 + step * (3 + step)))) return centre * cube;
  }
  throw notRandom();
}

/** The logarithm of a gamma value, which may be too small to be a number itself. */
function drawLogGamma(rng: Rng, shape: number): number {
  if (shape >= 1) return Math.log(drawPeakedGamma(rng, shape));
  return Math.log(drawPeakedGamma(rng, shape + 1)) + Math.log(drawFineUniform(rng)) / shape;
}

/** One gamma value over another. */
export function drawGammaRatio(rng: Rng, upperShape: number, lowerShape: number): number {
  if (Math.min(upperShape, lowerShape) >= LEAST_PLAIN_SHAPE) {
    return drawGamma(rng, upperShape) / drawGamma(rng, lowerShape);
  }
  return Math.exp(drawLogGamma(rng, upperShape) - drawLogGamma(rng, lowerShape));
}

/** √(df / χ²), for a df that may be infinite. */
export function drawInverseScale(rng: Rng, df: number): number {
  const shape = df / 2;
  if (shape >= LEAST_PLAIN_SHAPE) return df === Infinity ? 1 : Math.sqrt(shape / drawGamma(rng, shape));
  return Math.exp((Math.log(shape) - drawLogGamma(rng, shape)) / 2);
}
