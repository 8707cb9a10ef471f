/** Renumbers labels, in place, in the order in which they first appear. Returns the old label of each new one. */
export function numberByAppearance(labels: Int32Array): number[] {
  const renumbered = new Map<number, number>();
  for (let i = 0; i < labels.length; i++) {
    if (!renumbered.has(labels[i])) renumbered.set(labels[i], renumbered.size);
    labels[i] = renumbered.get(labels[i]) as number;
  }
  return [...renumbered.keys()];
}

/** How many rows have each of the labels below `count`. */
export function countsOf(labels: Int32Array, count: number): Int32Array {
  const counts = new Int32Array(count);
  for (const label of labels) counts[label]++;
  return counts;
}
