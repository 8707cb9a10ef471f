/** Once so many results are kept, they are all forgotten. */
const MOST_KEPT = 64;

/** The same function, which keeps its results for a loop that asks again and again. Nobody may write to a result. */
export function memoize<Sizes extends number[], Result>(
  make: (...sizes: Sizes) => Result,
): (...sizes: Sizes) => Result {
  const kept = new Map<string, Result>();
  return (...sizes) => {
    const key = sizes.join();
    if (!kept.has(key)) {
      if (kept.size >= MOST_KEPT) kept.clear();
      kept.set(key, make(...sizes));
    }
    return kept.get(key) as Result;
  };
}
