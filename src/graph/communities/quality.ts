// Newman and Girvan (2004), "Finding and evaluating community structure in networks"; for arrows, Leicht and Newman
// (2008), "Community structure in directed networks".
import type { Floats } from "../../engine/index.js";

/** Weighted arrows, compressed by the vertex that they leave. An undirected edge is one arrow each way. */
export interface Arrows {
  rowPointers: Int32Array;
  colIndices: Int32Array;
  values: Floats;
}

/** The weight that leaves and that enters each vertex, in pairs, and the weight of all arrows. */
export interface Strengths {
  pairs: Float64Array;
  total: number;
}

export function strengthsOf({ rowPointers, colIndices, values }: Arrows): Strengths {
  const vertices = rowPointers.length - 1;
  const pairs = new Float64Array(2 * vertices);
  let total = 0;
  for (let vertex = 0; vertex < vertices; vertex++) {
    for (let at = rowPointers[vertex]; at < rowPointers[vertex + 1]; at++) {
      pairs[2 * vertex] += values[at];
      pairs[2 * colIndices[at] + 1] += values[at];
    }
    total += pairs[2 * vertex];
  }
  return { pairs, total };
}

/** The modularity of labels that are below the number of vertices. NaN where there is no weight at all. */
export function modularityOf(
  { rowPointers, colIndices, values }: Arrows,
  labels: Int32Array,
  resolution: number,
): number {
  const pairs = new Float64Array(2 * labels.length);
  let within = 0;
  let total = 0;
  for (let vertex = 0; vertex < labels.length; vertex++) {
    const label = labels[vertex];
    let leaving = 0;
    for (let at = rowPointers[vertex], end = rowPointers[vertex + 1]; at < end; at++) {
      const other = labels[colIndices[at]];
      leaving += values[at];
      pairs[2 * other + 1] += values[at];
      // A branch here would be a coin toss.
      within += values[at] * Number(other === label);
    }
    pairs[2 * label] += leaving;
    total += leaving;
  }
  return within / total - resolution * expectedShare(pairs, total);
}

/** The share of the weight that chance would put within communities of these strengths. */
export function expectedShare(pairs: Float64Array, total: number): number {
  let expected = 0;
  for (let at = 0; at < pairs.length; at += 2) expected += (pairs[at] / total) * (pairs[at + 1] / total);
  return expected;
}
