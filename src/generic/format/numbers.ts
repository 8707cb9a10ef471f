/** Fixed notation from the first of these sizes up to the second, where float64 runs out of whole numbers. */
const SMALLEST_FIXED = 1e-4;
const LARGEST_FIXED = 1e15;

/** Below this, float64 starts to lose digits, and a p-value may have underflowed to 0. */
const SMALLEST_P_VALUE = 1e-300;

/** How many more digits than were asked for a column's largest number may show, to keep the points in line. */
const SPARE_DIGITS = 5;

function isFixed(value: number): boolean {
  return value === 0 || (Math.abs(value) >= SMALLEST_FIXED && Math.abs(value) < LARGEST_FIXED);
}

/** The decimals that show `digits` significant digits, less any zeros at their end. */
function decimalsFor(value: number, digits: number): number {
  const [mantissa, exponent] = value.toExponential(digits - 1).split("e");
  return Math.max(0, mantissa.replace(/\D|0+$/g, "").length - 1 - Number(exponent));
}

/** A number to `digits` significant digits. Those before the point are all kept. */
export function formatNumber(value: number, digits: number): string {
  if (!Number.isFinite(value)) return String(value);
  if (isFixed(value)) return value.toFixed(decimalsFor(value, digits));
  return value.toExponential(digits - 1).replace(/\.?0*e/, "e");
}

/** Numbers with the same decimals, unless their sizes are too far apart for that. */
export function formatColumn(values: readonly number[], digits: number): string[] {
  const fixed = values.filter(isFixed);
  const largest = fixed.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
  const decimals = fixed.reduce((most, value) => Math.max(most, decimalsFor(value, digits)), 0);
  const aligned = largest * 10 ** decimals < 10 ** (digits + SPARE_DIGITS);
  return values.map((value) => (aligned && isFixed(value) ? value.toFixed(decimals) : formatNumber(value, digits)));
}

export function formatPValue(p: number, digits: number): string {
  return p < SMALLEST_P_VALUE ? `< ${SMALLEST_P_VALUE}` : formatNumber(p, digits);
}
