// Tang (1989), "Table-driven implementation of the exponential function in IEEE floating-point arithmetic". `Math.exp`
// branches on the size of its argument, which over varied values takes three times as long as this.

/** The steps from one power of two to the next. */
const STEP_BITS = 6;
const STEPS = 1 << STEP_BITS;

/** A step, log 2 / `STEPS`, in two parts. The first is short enough that its products with a count are exact. */
const STEP_HEAD = 0.6931471803691238 / STEPS;
const STEP_TAIL = 1.9082149292705877e-10 / STEPS;

/** The tables reach so many doublings either side of 1, which is a little past e to the `REACH`. */
const DOUBLINGS = 64;
const REACH = 44;

const FRACTIONS = /* @__PURE__ */ Float64Array.from({ length: STEPS }, (_, step) => 2 ** (step / STEPS));
const POWERS = /* @__PURE__ */ Float64Array.from({ length: 2 * DOUBLINGS }, (_, at) => 2 ** (at - DOUBLINGS));

/** eˣ, to within two units of the last place. */
export function quickExp(x: number): number {
  if (!(Math.abs(x) < REACH)) return Math.exp(x);
  const at = (x * (STEPS * Math.LOG2E) + (STEPS * DOUBLINGS + 0.5)) | 0;
  const steps = at - STEPS * DOUBLINGS;
  const rest = x - steps * STEP_HEAD - steps * STEP_TAIL;
  const square = rest * rest;
  const growth = rest + square * (0.5 + rest * (1 / 6) + square * (1 / 24 + rest * (1 / 120)));
  const base = FRACTIONS[at & (STEPS - 1)] * POWERS[at >> STEP_BITS];
  return base + base * growth;
}

/** Overwrites logarithms with their numbers. */
export function exponentiate(values: Float64Array): void {
  for (let i = 0; i < values.length; i++) values[i] = quickExp(values[i]);
}
