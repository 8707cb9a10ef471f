export function decimal(value: number, digits = 0): string {
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

export function percent(value: number, digits = 1): string {
  return `${decimal(value, digits)}%`;
}
