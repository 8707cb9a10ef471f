/** A whole number in full, and any other to about three digits. */
export function shortNumber(value: number): string {
  if (Number.isNaN(value)) return "NA";
  if (Number.isSafeInteger(value) || !Number.isFinite(value)) return value.toLocaleString("en");
  const size = Math.abs(value);
  if (size < 1e-3 || size >= 1e9) return value.toExponential(1);
  return size < 100 ? value.toPrecision(3) : value.toLocaleString("en", { maximumFractionDigits: 1 });
}

/** "1 cell", "2,700 cells". */
export function quantityOf(count: number, noun: string): string {
  return `${shortNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
}
