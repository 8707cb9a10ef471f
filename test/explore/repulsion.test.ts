import { describe, expect, test } from "vitest";
import { withScope } from "../../src/engine/index.js";
import { uploadLayout } from "../../src/explore/embed/layout.js";
import { allocateForces, measureBounds } from "../../src/explore/embed/tsne-forces.js";
import { GridRepulsion } from "../../src/explore/embed/tsne-grid.js";
import { TreeRepulsion } from "../../src/explore/embed/tsne-tree.js";
import { expectSameOnAnyThreads } from "../support/checks.js";
import { blobs, matrixOf } from "../support/data.js";

const COUNT = 4099;

/** Runs `body` with both ways to find the repulsion in a map whose points do not attract each other. */
function withRepulsions(map, theta, body) {
  return withScope("test", (scope) => {
    const { rows } = map;
    const affinities = {
      rows,
      cols: rows,
      rowPointers: scope.upload(
        Int32Array,
        Int32Array.from({ length: rows + 1 }, (_, row) => 4 * row),
      ),
      colIndices: scope.allocate(Int32Array, 4 * rows),
      values: scope.allocate(Float32Array, 4 * rows),
    };
    const forces = allocateForces(scope, affinities, uploadLayout(scope, map));
    return body({
      grid: new GridRepulsion(scope, forces, theta),
      tree: new TreeRepulsion(scope, forces, theta),
      extent: measureBounds(scope, forces),
      measure: (method) => ({ sum: method.measure(), forces: forces.repulsion.download() }),
    });
  });
}

function exactRepulsion({ rows, data }) {
  const forces = new Float64Array(2 * rows);
  let sum = -rows;
  for (let i = 0; i < 2 * rows; i += 2) {
    for (let j = 0; j < 2 * rows; j += 2) {
      const dx = data[i] - data[j];
      const dy = data[i + 1] - data[j + 1];
      const kernel = 1 / (1 + dx * dx + dy * dy);
      sum += kernel;
      forces[i] += kernel * kernel * dx;
      forces[i + 1] += kernel * kernel * dy;
    }
  }
  return { sum, forces };
}

function relativeError({ forces }, exact) {
  return Math.hypot(...exact.forces.map((force, at) => force - forces[at])) / Math.hypot(...exact.forces);
}

/** Clusters, stretched so that the longer side of their box is `extent`. */
function mapOfExtent(extent) {
  const { data } = blobs(COUNT, 2, 7);
  const sides = [0, 1]
    .map((axis) => data.filter((_, at) => at % 2 === axis))
    .map((values) => Math.max(...values) - Math.min(...values));
  return { rows: COUNT, cols: 2, data: data.map((value) => (value * extent) / Math.max(...sides)) };
}

describe("the grid", () => {
  // 33.59 and 71.99 fill a grid to its last node, at the widest spacing.
  test.each([
    [0.001, 1e-4],
    [3, 1e-3],
    [33.59, 0.025],
    [71.99, 0.025],
  ])("on a map %f wide errs by less than %f", (width, error) => {
    const map = mapOfExtent(width);
    const exact = exactRepulsion(map);
    withRepulsions(map, 0.5, ({ grid, tree, extent, measure }) => {
      expect(grid.cover(extent)).toBe(true);
      const interpolated = measure(grid);
      expect(relativeError(interpolated, exact)).toBeLessThan(error);
      expect(relativeError(measure(tree), exact)).toBeLessThan(0.025);
      expect(interpolated.sum / exact.sum).toBeCloseTo(1, 3);
    });
  });

  test("finds no force between points in one place", () => {
    withRepulsions(
      matrixOf(COUNT, 2, () => 5),
      0.5,
      ({ grid, extent, measure }) => {
        expect(grid.cover(extent)).toBe(true);
        const { sum, forces } = measure(grid);
        expect(sum / (COUNT * (COUNT - 1))).toBeCloseTo(1, 3);
        expect(Math.hypot(...forces)).toBeLessThan(1e-5);
      },
    );
  });

  test("gives the same bytes on any threads, and after serving another map", () =>
    expectSameOnAnyThreads(() =>
      withRepulsions(mapOfExtent(20), 0.5, ({ grid, extent, measure }) => {
        const [first, , again] = [extent, 2 * extent, extent].map((width) => grid.cover(width) && measure(grid));
        expect(again).toEqual(first);
        return first;
      }),
    ));

  test.each([
    ["a map that is wide for its points", 73, 0.5],
    ["a map that a low theta needs too many nodes for", 20, 0.1],
    ["any map at a theta of 0", 0.001, 0],
  ])("leaves to the tree %s", (_, width, theta) => {
    withRepulsions(mapOfExtent(width), theta, ({ grid, extent }) => expect(grid.cover(extent)).toBe(false));
  });
});
