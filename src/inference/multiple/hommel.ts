// Hommel (1988), "A stagewise rejective multiple test procedure based on a modified Bonferroni test", in linear time
// after Meijer, Krebs and Goeman (2019), "Hommel's procedure in linear time".

/**
 * Adjusts ascending p-values, not yet capped at 1. The `unseen` tests count as p-values of 1.
 *
 * At level α a hypothesis is rejected when p ≤ α / h, where h is the size of the largest set that Simes's test does
 * not reject. So its adjusted p-value is the least, over all h, of max(h p, the level that rejects every larger set).
 */
export function hommel(sorted: Float64Array, unseen: number): Float64Array {
  const rejectsLarger = rejectionLevels(sorted, unseen);
  const levelAt = (size: number, p: number): number => Math.max((unseen + size) * p, rejectsLarger[size]);
  let size = sorted.length;
  return sorted.map((p) => {
    // One term rises with the size and the other falls, and their crossing moves down as p grows.
    while (size > 0 && (unseen + size - 1) * p >= rejectsLarger[size - 1]) size--;
    return size > 0 ? Math.min(levelAt(size, p), levelAt(size - 1, p)) : levelAt(0, p);
  });
}

/** For each size, the least level at which Simes's test rejects every set that has more of the p-values. */
function rejectionLevels(sorted: Float64Array, unseen: number): Float64Array {
  const count = sorted.length;
  const levels = new Float64Array(count + 1);
  const slope = (from: number, to: number): number => (sorted[to] - sorted[from]) / (to - from);

  // Simes's p-value for the p-values from `first` on is their number times the least slope from (first − 1, 0) to a
  // point (j, p[j]). That point is on their lower convex hull, which is kept from right to left, and only moves left.
  const hull = new Int32Array(count);
  let right = 0;
  let left = -1;
  for (let first = count - 1; first >= 0; first--) {
    while (left > right && slope(first, hull[left]) >= slope(hull[left], hull[left - 1])) left--;
    hull[++left] = first;
    const slopeTo = (at: number): number => sorted[hull[at]] / (hull[at] - first + 1);
    while (right < left && slopeTo(right + 1) <= slopeTo(right)) right++;
    levels[count - first - 1] = (unseen + count - first) * slopeTo(right);
  }
  for (let size = count - 1; size >= 0; size--) levels[size] = Math.max(levels[size], levels[size + 1]);
  return levels;
}
