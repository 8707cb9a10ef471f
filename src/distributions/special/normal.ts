// The standard normal distribution. scripts/fit-normal.py derives the coefficients.
import { quickExp } from "./exp.js";
import { LOG_ROOT_TWO_PI, polynomial } from "./log-gamma.js";
import { fromTail, isBelowHalf, toLogTail } from "./tails.js";

const PEAK_DENSITY = 0.3989422804014327;

/** (z + 4) times Mills' ratio, in (z − 4) / (z + 4), which takes all z ≥ 0 to [−1, 1). */
const MILLS_RATIO = [
  8.812534041624495e-10, -2.9433098761634534e-10, -9.520279114401458e-9, -1.509241818614183e-9, 5.4154267181159925e-8,
  4.482320698500524e-8, -2.1840990663360633e-7, -4.006262909600915e-7, 6.836016680202922e-7, 2.5688741365377523e-6,
  -1.5791693622508298e-6, -1.4843347253192145e-5, 1.7965666540766273e-6, 8.809575792458322e-5, -4.7833112184110975e-6,
  -0.0005792693112383798, 0.00033424462447582926, 0.00408785568219404, -0.008722295275113486, -0.01890045086179461,
  0.1513917623124891, -0.46754096299832926, 0.9704095548675874, -1.5237709108199835, 1.8932190633084853,
];

/** The quantile divided by p − ½ is a ratio of polynomials in `CENTRAL_REACH` − (p − ½)², while that is positive. */
const CENTRAL_REACH = 0.1875;
const CENTRAL_NUMERATOR = [
  6429.963587381222, 118183.36614621956, 328395.4880293238, 311505.2248922924, 131698.61167294704, 27869.454965516128,
  3054.6368133876317, 164.99242679859964, 3.4608936895057267,
];
const CENTRAL_DENOMINATOR = [
  15287.599530695166, 113837.29972186983, 211721.49744043732, 156518.36029830226, 55573.827074172725,
  10324.318111136881, 1022.70650304868, 50.94342110162946, 1.0,
];

/** Beyond, it is such a ratio in √(−log tail) − `TAIL_START`, up to `TAIL_REACH`: a tail of 5e-10. */
const TAIL_START = 1.625;
const TAIL_REACH = 3;
const TAIL_NUMERATOR = [
  7.975108554552066e-5, 0.0031018335281247818, 0.04495510088174597, 0.337676236580195, 1.4806400602987684,
  3.894897322066347, 5.942911089919644, 4.730541924512558, 1.4660547737013725,
];
const TAIL_DENOMINATOR = [
  4.906898654348244e-11, 5.638703761595621e-5, 0.0021022141814095612, 0.02853025288784486, 0.19671224363082399,
  0.7721225510210629, 1.7367755659387758, 2.0659824912318476, 1.0,
];

/** Each of Halley's steps triples the digits, and the first guess has one. */
const HALLEY_STEPS = 3;

/** A polynomial of degree 8, highest power first, by Estrin's scheme. Written out, it takes a third of a loop's time. */
function octic(c: readonly number[], x: number): number {
  const square = x * x;
  const high = (c[0] * square + (c[1] * x + c[2])) * square + (c[3] * x + c[4]);
  return high * (square * square) + ((c[5] * x + c[6]) * square + (c[7] * x + c[8]));
}

/** The upper tail divided by the density, for z ≥ 0. */
export function millsRatio(z: number): number {
  const reciprocal = 1 / (z + 4);
  return polynomial(MILLS_RATIO, 1 - 8 * reciprocal) * reciprocal;
}

export function normalDensity(z: number, log = false): number {
  if (log) return -0.5 * z * z - LOG_ROOT_TWO_PI;
  if (Math.abs(z) > 40) return 0;
  // The exponential would magnify the rounding of z², but a float32 has an exact square.
  const head = Math.fround(z);
  const rest = 0.5 * (z - head) * (z + head);
  return PEAK_DENSITY * quickExp(-0.5 * head * head) * (1 - rest * (1 - rest * (0.5 - rest / 6)));
}

export function normalCdf(z: number, lowerTail = true, log = false): number {
  if (z === 0) return fromTail(0.5, true, log);
  const ratio = millsRatio(Math.abs(z));
  const wantsSmaller = z < 0 === lowerTail;
  if (log && wantsSmaller) return normalDensity(z, true) + Math.log(ratio);
  // Beside 0 the product can round to over a half, which would put a two-sided p-value over 1.
  return fromTail(Math.min(normalDensity(z) * ratio, 0.5), wantsSmaller, log);
}

export function normalQuantile(p: number, lowerTail = true, log = false): number {
  const offset = log ? Math.expm1(p + Math.LN2) / 2 : p - 0.5;
  const room = CENTRAL_REACH - offset * offset;
  if (room >= 0) {
    const z = (offset * octic(CENTRAL_NUMERATOR, room)) / octic(CENTRAL_DENOMINATOR, room);
    return lowerTail ? z : 0 - z;
  }
  const isSmaller = isBelowHalf(p, log);
  const distance = tailQuantile(toLogTail(p, isSmaller, log));
  return isSmaller === lowerTail ? -distance : distance;
}

/** The z whose upper tail has this logarithm, for z above about 1.5. */
function tailQuantile(logTail: number): number {
  const depth = Math.sqrt(-logTail) - TAIL_START;
  return depth < TAIL_REACH ? octic(TAIL_NUMERATOR, depth) / octic(TAIL_DENOMINATOR, depth) : farQuantile(logTail);
}

function farQuantile(logTail: number): number {
  if (logTail === -Infinity) return Infinity;
  let z = Math.SQRT2 * Math.sqrt(-logTail - LOG_ROOT_TWO_PI - 0.5 * (Math.LN2 + Math.log(-logTail)));
  // Further out the guess is already exact, and the curvature below would be rounding error.
  if (z > 1e5) return z;
  for (let i = 0; i < HALLEY_STEPS; i++) {
    const ratio = millsRatio(z);
    const newton = (normalDensity(z, true) + Math.log(ratio) - logTail) * ratio;
    z += newton / (1 + 0.5 * newton * (1 / ratio - z));
  }
  return z;
}
