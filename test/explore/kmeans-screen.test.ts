import { expect, test } from "vitest";
import { withScope } from "../../src/engine/index.js";
import { Partition } from "../../src/explore/cluster/kmeans/partition.js";
import { ClusteredRows } from "../../src/explore/cluster/kmeans/points.js";
import { toRows } from "../../src/index.js";
import { randomMatrix } from "../support/data.js";

const COLUMN_COUNTS = Array.from({ length: 17 }, (_, index) => index + 1);

// Rows that a broken screen leaves in doubt are measured exactly, so labels alone would not show the fault.
test.each(COLUMN_COUNTS)("the screen of k-means settles nearly all rows of %i columns, by close bounds", (cols) => {
  const [x, centers] = [randomMatrix(403, cols, cols), randomMatrix(5, cols, 100 + cols)];
  const [labels, upper, lower] = withScope("test", (scope) => {
    const partition = new Partition(scope, new ClusteredRows(scope, x), centers.rows);
    partition.restart(centers.data);
    partition.pass("lloyd");
    return ["labels", "upper", "lower"].map((field) => partition["state"][field].download());
  });

  let screened = 0;
  for (const [index, row] of toRows(x).entries()) {
    const squares = toRows(centers).map((center) =>
      row.reduce((sum, value, col) => sum + (value - center[col]) ** 2, 0),
    );
    const [least, second] = squares.toSorted((a, b) => a - b);
    const gaps = [upper[index] ** 2 - least, second - lower[index] ** 2];
    expect(labels[index]).toBe(squares.indexOf(least));
    expect(Math.min(...gaps)).toBeGreaterThanOrEqual(0);
    expect(Math.max(...gaps)).toBeLessThan(0.01 * cols);
    if (gaps[0] > 1e-8 * least) screened++;
  }
  expect(screened).toBeGreaterThan(0.9 * x.rows);
});
