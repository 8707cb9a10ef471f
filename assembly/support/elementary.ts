// exp and log of two float64 lanes at once, to within 2 units in the last place. The reductions are those of
// Muller (2016), "Elementary Functions: Algorithms and Implementation", chapters 6 and 11.
import { addProduct } from "./lanes";
import { Pointer } from "./pointer";

/** log 2 in two parts. The first has 32 bits, so that its product with an exponent is exact. */
const LOG_TWO_HIGH = 0.6931471803691238;
const LOG_TWO_LOW = 1.9082149292705877e-10;

/** Adding 2⁵² rounds a positive number to a whole one, which is then the low bits of the sum. */
const TWO_TO_52 = 4503599627370496.0;

/** 2 to the power of j / 64. */
const POWERS = memory.data<f64>([
  1.0, 1.0108892860517005, 1.0218971486541166, 1.0330248790212284, 1.0442737824274138, 1.0556451783605572,
  1.0671404006768237, 1.0787607977571199, 1.0905077326652577, 1.102382583307841, 1.1143867425958924, 1.1265216186082418,
  1.1387886347566916, 1.1511892299529827, 1.1637248587775775, 1.1763969916502812, 1.189207115002721, 1.202156731452703,
  1.215247359980469, 1.22848053610687, 1.241857812073484, 1.255380757024691, 1.2690509571917332, 1.2828700160787783,
  1.2968395546510096, 1.3109612115247644, 1.3252366431597413, 1.339667524053303, 1.3542555469368927, 1.3690024229745905,
  1.383909881963832, 1.3989796725383112, 1.4142135623730951, 1.42961333839197, 1.4451808069770467, 1.460917794180647,
  1.4768261459394993, 1.4929077282912648, 1.5091644275934228, 1.5255981507445384, 1.5422108254079407, 1.559004400237837,
  1.5759808451078865, 1.593142151342267, 1.6104903319492543, 1.6280274218573478, 1.645755478153965, 1.6636765803267364,
  1.681792830507429, 1.7001063537185235, 1.718619298122478, 1.7373338352737062, 1.7562521603732995, 1.7753764925265212,
  1.7947090750031072, 1.8142521755003989, 1.8340080864093424, 1.8539791250833855, 1.8741676341103, 1.8945759815869656,
  1.9152065613971474, 1.9360617934922943, 1.9571441241754002, 1.978456026387951,
]);

// V8 builds a literal vector anew at each use, so the constants are loaded from memory.

/** Past these, exp is 0 or ∞. */
const EXP_LIMITS = memory.data<f64>([-746.0, 710.0]);
/** The rounding constant adds twice the exponent's bias, because the power of two is applied in two halves. */
const EXP_REDUCTION = memory.data<f64>([
  64.0 / Math.LN2,
  TWO_TO_52 + 64.0 * 2046.0,
  LOG_TWO_HIGH / 64.0,
  LOG_TWO_LOW / 64.0,
]);
const EXP_SERIES = memory.data<f64>([1.0 / 2.0, 1.0 / 6.0, 1.0 / 24.0, 1.0 / 120.0]);

const LOG_LIMITS = memory.data<f64>([f64.MIN_NORMAL_VALUE, f64.MAX_VALUE]);
const LOG_REDUCTION = memory.data<f64>([1.0, Math.SQRT1_2, TWO_TO_52, TWO_TO_52 + 1023.0, LOG_TWO_HIGH, LOG_TWO_LOW]);
const LOG_SERIES = memory.data<f64>([
  2.0 / 3.0,
  2.0 / 5.0,
  2.0 / 7.0,
  2.0 / 9.0,
  2.0 / 11.0,
  2.0 / 13.0,
  2.0 / 15.0,
  2.0 / 17.0,
  2.0 / 19.0,
]);


@inline
function constant(table: usize, index: i32): v128 {
  return changetype<Pointer<f64>>(table).splat(index);
}

/** `table[index] + table[index + 1] * x`: a step of Estrin's scheme, whose chains are shorter than Horner's. */
@inline
function linear(table: usize, index: i32, x: v128): v128 {
  return addProduct<f64>(constant(table, index), constant(table, index + 1), x);
}

/** eˣ in each lane, for any x. */
@inline
export function expLanes(x: v128): v128 {
  const bounded = f64x2.pmin(f64x2.pmax(x, constant(EXP_LIMITS, 0)), constant(EXP_LIMITS, 1));
  // x = steps × log 2 / 64 + rest, and the low bits of `rounded` are those of steps.
  const rounded = addProduct<f64>(constant(EXP_REDUCTION, 1), bounded, constant(EXP_REDUCTION, 0));
  const steps = f64x2.sub(rounded, constant(EXP_REDUCTION, 1));
  const nearly = f64x2.sub(bounded, f64x2.mul(steps, constant(EXP_REDUCTION, 2)));
  const rest = f64x2.sub(nearly, f64x2.mul(steps, constant(EXP_REDUCTION, 3)));

  const square = f64x2.mul(rest, rest);
  const series = addProduct<f64>(linear(EXP_SERIES, 0, rest), square, linear(EXP_SERIES, 2, rest));
  const first = constant(POWERS, i32x4.extract_lane(rounded, 0) & 63);
  const power = v128.load_lane<f64>(POWERS + ((i32x4.extract_lane(rounded, 2) & 63) << 3), first, 1);
  const mantissa = addProduct<f64>(power, power, addProduct<f64>(rest, square, series));

  const half = i64x2.shr_u(rounded, 7);
  const otherHalf = i64x2.sub(i64x2.shr_u(rounded, 6), half);
  return f64x2.mul(f64x2.mul(mantissa, i64x2.shl(half, 52)), i64x2.shl(otherHalf, 52));
}

/** The natural logarithm in each lane, for any x. Zero, negative, subnormal and non-finite x take a slower way. */
@inline
export function logLanes(x: v128): v128 {
  if (!i64x2.all_true(v128.and(f64x2.ge(x, constant(LOG_LIMITS, 0)), f64x2.le(x, constant(LOG_LIMITS, 1))))) {
    return f64x2(Math.log(f64x2.extract_lane(x, 0)), Math.log(f64x2.extract_lane(x, 1)));
  }
  // x = 2^exponent × (1 + excess), with 1 + excess between √½ and √2.
  const one = constant(LOG_REDUCTION, 0);
  const biased = i64x2.shr_u(i64x2.add(x, i64x2.sub(one, constant(LOG_REDUCTION, 1))), 52);
  const exponent = f64x2.sub(v128.or(biased, constant(LOG_REDUCTION, 2)), constant(LOG_REDUCTION, 3));
  const mantissa = i64x2.add(i64x2.sub(x, i64x2.shl(biased, 52)), one);
  const excess = f64x2.sub(mantissa, one);

  // log(1 + excess) = 2 artanh(ratio), and 2 ratio = excess − ratio × excess.
  const ratio = f64x2.div(excess, f64x2.add(mantissa, one));
  const z = f64x2.mul(ratio, ratio);
  const z2 = f64x2.mul(z, z);
  const z4 = f64x2.mul(z2, z2);
  const low = addProduct<f64>(linear(LOG_SERIES, 0, z), z2, linear(LOG_SERIES, 2, z));
  const high = addProduct<f64>(linear(LOG_SERIES, 4, z), z2, linear(LOG_SERIES, 6, z));
  const series = addProduct<f64>(low, z4, addProduct<f64>(high, z4, constant(LOG_SERIES, 8)));
  const shortfall = f64x2.mul(ratio, f64x2.sub(excess, f64x2.mul(z, series)));
  const small = f64x2.sub(excess, f64x2.sub(shortfall, f64x2.mul(exponent, constant(LOG_REDUCTION, 5))));
  return addProduct<f64>(small, exponent, constant(LOG_REDUCTION, 4));
}

/** log(1 + x) in each lane, for finite x above −1. It puts back what rounding took from the sum. */
@inline
export function log1pLanes(x: v128): v128 {
  const one = constant(LOG_REDUCTION, 0);
  const sum = f64x2.add(one, x);
  return f64x2.add(logLanes(sum), f64x2.div(f64x2.sub(x, f64x2.sub(sum, one)), sum));
}
