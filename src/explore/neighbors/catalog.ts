// Near targets for very many queries. The targets are filed under centres, each under its few nearest, so that a query need
// look only under its own: the redundant assignment of Chen et al. (2021), "SPANN: highly-efficient billion-scale
// approximate nearest neighbor search".
import { indicesBelow, type Matrix, rowsByCode, type Steps } from "../../core/index.js";
import { type Scope, uploadDense, withScope } from "../../engine/index.js";
import { countDistinctRows } from "../cluster/kmeans/distinct.js";
import { kmeansSteps } from "../cluster/kmeans/kmeans.js";
import { nearestAmongSteps } from "./among.js";
import { panelsOf, reserveFound, type ExactSearch, searchExactly } from "./exact.js";
import { uploadMiddle } from "./search.js";

export interface Catalog {
  targets: Matrix;
  centers: Matrix;
  /** For each centre, the rows of the targets that are filed under it, rising, and their panels. */
  lists: { members: Int32Array; packed: Int32Array }[];
}

const LISTS_PER_TARGET = 3;

/** More lists are shorter, but each takes a call of its own. */
const MOST_LISTS = 256;
const LEAST_TARGETS_PER_LIST = 300;

/** The centres need only be spread over the targets. */
const LLOYD_STEPS = 5;

/** No list is shorter than `k`, which is at most the number of targets. */
export function* catalogSteps(caller: string, targets: Matrix, k: number, seed: number): Steps<Catalog> {
  const count = countDistinctRows(targets, Math.min(MOST_LISTS, Math.ceil(targets.rows / LEAST_TARGETS_PER_LIST)));
  const { centers } = yield* kmeansSteps(targets, count, { nstart: 1, algorithm: "lloyd", iterMax: LLOYD_STEPS, seed });
  const each = Math.min(LISTS_PER_TARGET, centers.rows);
  const homes = yield* nearestAmongSteps(caller, targets, centers, each);
  const nearest = yield* nearestAmongSteps(caller, centers, targets, k);
  const filed = rowsByCode(homes, centers.rows).map((places, center) =>
    places.length >= k
      ? places.map((place) => Math.floor(place / each))
      : nearest.slice(center * k, (center + 1) * k).sort(),
  );
  const lists = withScope(caller, (scope) => {
    const uploaded = uploadTargets(scope, targets);
    return filed.map((members) => ({
      members,
      packed: scope.nested((own) => panelsOf(own, uploaded, members).packed.download()),
    }));
  });
  return { targets, centers, lists };
}

function uploadTargets(scope: Scope, points: Matrix): Pick<ExactSearch, "targets" | "center"> {
  const targets = uploadDense(scope, points);
  return { targets, center: uploadMiddle(scope, targets) };
}

/** For each query, `k` near targets, nearest first. */
export function* lookUpSteps(scope: Scope, catalog: Catalog, queries: Matrix, k: number): Steps<Int32Array> {
  const [source, centers] = [uploadDense(scope, queries), uploadDense(scope, catalog.centers)];
  const { targets, center } = uploadTargets(scope, catalog.targets);
  const homes = reserveFound(scope, queries.rows, 1);
  yield* searchExactly(scope, "index", { source, rows: indicesBelow(queries.rows), targets: centers, center }, homes);

  const found = reserveFound(scope, queries.rows, k);
  const indices = new Int32Array(queries.rows * k);
  for (const [list, rows] of rowsByCode(homes.indices.download(), centers.rows).entries()) {
    if (rows.length === 0) continue;
    const { members, packed } = catalog.lists[list];
    const panels = panelsOf(scope, { targets, center }, members, packed);
    yield* searchExactly(scope, "neighbors", { source, rows, targets, panels, center }, found);
    scope.free(panels.members, panels.packed);
    const own = found.indices.view;
    rows.forEach((row, at) => indices.set(own.subarray(at * k, (at + 1) * k), row * k));
  }
  return indices;
}
