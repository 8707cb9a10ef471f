/** Renumbers labels, in place, in the order in which they first appear. Returns the old label of each new one. */
export function numberByAppearance(labels: Int32Array): number[] {
  const renumbered = new Map<number, number>();
  for (let i = 0; i < labels.length; i++) {
    if (!renumbered.has(labels[i])) renumbered.set(labels[i], renumbered.size);
    labels[i] = renumbered.get(labels[i]) as number;
  }
  return [...renumbered.keys()];
}
