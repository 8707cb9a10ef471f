// Traag, Waltman and van Eck (2019), "From Louvain to Leiden: guaranteeing well-connected communities".
import { createRng, indicesBelow, numberBySize, type Steps } from "../../core/index.js";
import type { Scope, SparseView } from "../../engine/index.js";
import { allocateLevel, finestLevel, isLarge, type Level, modularityOfVertices } from "./level.js";
import { LeidenPhases } from "./phases.js";
import type { Strengths } from "./quality.js";

export interface Communities {
  /** Each vertex's community. They are numbered from the largest down, and those of one size by first appearance. */
  cluster: Int32Array;
  /** At the resolution that was asked for. NaN where the graph has no weight. */
  modularity: number;
}

/** The search ends with the first iteration that adds less than this to the modularity. */
const LEAST_IMPROVEMENT = 1e-4;

/** Later ones gain only in a graph that has no clear communities, and there about 1% of the modularity. */
const MOST_ITERATIONS = 4;

/** Vertices that still move after so many sweeps are left to the coarser levels, which move them in bulk. */
const MOST_SWEEPS = 50;

/** Communities grow slowly from single vertices, and the next iteration comes back to those anyway. */
const FIRST_SWEEPS = 3;

/** The memory that `leidenSteps` takes, beside an adjacency of so many entries. */
export function leidenBytes(vertices: number, entries: number): number {
  return 16 * entries + 220 * vertices + 2 ** 16;
}

/**
 * The communities of a symmetric adjacency, which it may overwrite. The weights are not negative, and a row may be in any
 * order and hold zeros. For a directed graph, `adjacency` is the sum of the arrows and their reverses, and `strengths`
 * are those of the arrows. The modularity has the precision of float32.
 */
export function leidenSteps(
  scope: Scope,
  adjacency: SparseView<Float32Array>,
  { resolution, seed }: { resolution: number; seed: number },
  strengths?: Strengths,
): Steps<Communities> {
  const { rows } = adjacency;
  return scope.nestedSteps(function* (temporary) {
    temporary.require(leidenBytes(rows, adjacency.rowPointers.view[rows]));
    const { level, total } = finestLevel(temporary, adjacency, strengths);
    const phases = new LeidenPhases(temporary, level, resolution / total, createRng(seed));
    let finest = level;
    const buffers = [allocateLevel(temporary, level), allocateLevel(temporary, level)];
    /** The vertex of `finest` that stands for each of the graph's. */
    let places = indicesBelow(rows);
    let labels = places;
    let modularity = total > 0 ? -Infinity : NaN;

    for (let done = 0; done < MOST_ITERATIONS && total > 0; done++) {
      phases.progress = { step: "leiden", done, total: MOST_ITERATIONS };
      finest.community.view.set(labels);
      // With the first communities each in one stretch of memory, an iteration takes a fraction of the time.
      if (done === 1 && isLarge(finest)) {
        [finest, buffers[0]] = [yield* phases.renumber(finest, buffers[0]), finest];
        places = phases.part.download();
      }
      const found = yield* iterate(phases, finest, done === 0 ? FIRST_SWEEPS : MOST_SWEEPS, buffers);
      const before = modularity;
      labels = found.labels;
      modularity = modularityOfVertices(found.coarsest, total, resolution);
      if (modularity - before < LEAST_IMPROVEMENT) break;
    }
    yield { step: "leiden", done: MOST_ITERATIONS, total: MOST_ITERATIONS };
    return { cluster: numberBySize(places.map((place) => labels[place])), modularity };
  });
}

/**
 * Improves on the communities of a level. The labels are the vertices of the coarsest level, and so each is connected.
 * Each level is built from the one before, so two buffers take turns.
 */
function* iterate(
  phases: LeidenPhases,
  finest: Level,
  sweeps: number,
  buffers: Level[],
): Steps<{ labels: Int32Array; coarsest: Level }> {
  const labels = indicesBelow(finest.vertices);
  // Each level has fewer vertices than the one before, or it is the last.
  for (let level = finest, depth = 0; ; depth++) {
    const coarse = yield* phases.coarsen(level, depth === 0 ? sweeps : MOST_SWEEPS, buffers[depth % 2]);
    if (!coarse) return { labels, coarsest: level };
    level = coarse;
    const part = phases.part.view;
    for (let vertex = 0; vertex < labels.length; vertex++) labels[vertex] = part[labels[vertex]];
  }
}
