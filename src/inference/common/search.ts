/** The first whole number from `start` at which a condition holds, given that it then keeps holding; else `end`. */
export function firstWhere(start: number, end: number, holds: (k: number) => boolean): number {
  let low = start;
  let high = end;
  while (low < high) {
    const middle = Math.floor((low + high) / 2);
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}
