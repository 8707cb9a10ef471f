/** Renumbers indices, in place, in the order in which they first appear. Returns the old label of each new one. */
export function numberByAppearance(labels: Int32Array): number[] {
  let largest = -1;
  for (let i = 0; i < labels.length; i++) if (labels[i] > largest) largest = labels[i];
  // Here labels count from 1, so that 0 can stand for one that has not appeared.
  const renumbered = new Int32Array(largest + 1);
  const oldLabels: number[] = [];
  for (let i = 0; i < labels.length; i++) labels[i] = (renumbered[labels[i]] ||= oldLabels.push(labels[i])) - 1;
  return oldLabels;
}

/** How many rows have each of the labels below `count`. The -1 of a missing one is not counted. */
export function countsOf(labels: Int32Array, count: number): Int32Array {
  const counts = new Int32Array(count);
  for (let i = 0; i < labels.length; i++) counts[labels[i]]++;
  return counts;
}

/** Labels numbered from the most frequent down; those of one size, by first appearance. It overwrites `labels`. */
export function numberBySize(labels: Int32Array): Int32Array {
  const sizes = countsOf(labels, numberByAppearance(labels).length);
  const largestFirst = Array.from(sizes.keys()).sort((a, b) => sizes[b] - sizes[a]);
  const places = new Int32Array(sizes.length);
  for (const [place, label] of largestFirst.entries()) places[label] = place;
  return labels.map((label) => places[label]);
}
