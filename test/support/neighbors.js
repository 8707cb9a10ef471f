/** The share of each row's neighbours in one `knn` result that are also among its neighbours in another. */
export function neighborsKept(before, after) {
  const { k } = before;
  const kept = after.indices.filter((index, at) =>
    before.indices.subarray(at - (at % k), at - (at % k) + k).includes(index),
  );
  return kept.length / before.indices.length;
}
