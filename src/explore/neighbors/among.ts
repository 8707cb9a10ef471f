import { indicesBelow, type Matrix, type Steps } from "../../core/index.js";
import { uploadDense, withScopeSteps } from "../../engine/index.js";
import { reserveFound, searchExactly } from "./exact.js";
import { uploadMiddle } from "./search.js";

/** For each query, its `k` nearest targets, nearest first. Both are of a moderate scale, as principal components are. */
export function nearestAmongSteps(caller: string, queries: Matrix, targets: Matrix, k: number): Steps<Int32Array> {
  return withScopeSteps(caller, function* (scope) {
    const search = {
      source: uploadDense(scope, queries),
      rows: indicesBelow(queries.rows),
      targets: uploadDense(scope, targets),
    };
    const center = uploadMiddle(scope, search.targets);
    const found = reserveFound(scope, queries.rows, k);
    yield* searchExactly(scope, "neighbors", { ...search, center }, found);
    return found.indices.download();
  });
}
