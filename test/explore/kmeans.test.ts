import { describe, expect, test } from "vitest";
import { kmeans, toRows } from "../../src/index.js";
import {
  expectHonestMemoryEstimate,
  expectRefusal,
  expectSameOnAnyThreads,
  largestDifference,
} from "../support/checks.js";
import { blobs, matrixOf, randomMatrix, uniforms } from "../support/data.js";

const squared = (a, b) => a.reduce((sum, value, col) => sum + (value - b[col]) ** 2, 0);

function plainLloyd(rows, centers, steps) {
  let labels;
  for (let step = 0; step < steps; step++) {
    labels = rows.map((row) => {
      const distances = centers.map((center) => squared(row, center));
      return distances.indexOf(Math.min(...distances));
    });
    centers = centers.map((center, cluster) => {
      const members = rows.filter((_, i) => labels[i] === cluster);
      return center.map((_, col) => members.reduce((sum, row) => sum + row[col], 0) / members.length);
    });
  }
  return { labels, centers };
}

/** The most that moving one row would lower the sum of squares. */
function bestGain(x, { cluster, centers, size }) {
  const means = toRows(centers);
  let best = 0;
  for (const [i, row] of toRows(x).entries()) {
    const own = cluster[i];
    if (size[own] === 1) continue;
    const leaving = (squared(row, means[own]) * size[own]) / (size[own] - 1);
    for (const [other, mean] of means.entries()) {
      if (other !== own) best = Math.max(best, leaving - (squared(row, mean) * size[other]) / (size[other] + 1));
    }
  }
  return best;
}

function lattice(rows, cols, offset = 0) {
  const uniform = uniforms(rows);
  return matrixOf(rows, cols, () => offset + Math.floor(5 * uniform()));
}

const SHAPES = [
  [9, 1, 2],
  [40, 2, 7],
  [257, 3, 4],
  [300, 17, 9],
  [1025, 4, 5],
  [2100, 7, 13],
];

describe("Lloyd's algorithm", () => {
  test.each(SHAPES)("takes the obvious steps on %i × %i with %i centres", (rows, cols, k) => {
    const x = toRows(randomMatrix(rows, cols, rows));
    const fit = kmeans(x, x.slice(0, k), { algorithm: "lloyd", iterMax: 12 });
    const expected = plainLloyd(x, x.slice(0, k), 12);
    expect([...fit.cluster]).toEqual(expected.labels);
    expect(largestDifference(fit.centers.data, expected.centers.flat())).toBeLessThan(1e-13);
  });

  test("gives a tied row to the first centre", () => {
    const x = toRows(lattice(500, 2));
    const centers = [
      [3, 3],
      [1, 1],
      [1, 3],
      [3, 1],
    ];
    expect([...kmeans(x, centers, { algorithm: "lloyd" }).cluster]).toEqual(plainLloyd(x, centers, 30).labels);
  });

  test("says when it ran out of steps", () => {
    const fit = kmeans(randomMatrix(500, 3), 6, { algorithm: "lloyd", iterMax: 2 });
    expect(fit).toMatchObject({ converged: false, warnings: [expect.stringContaining("iterMax")] });
  });
});

describe("the default algorithm", () => {
  test.each([...SHAPES, [6000, 5, 8]])("ends where no move helps, on %i × %i with k = %i", (rows, cols, k) => {
    const x = randomMatrix(rows, cols, k);
    const fit = kmeans(x, k, { nstart: 2 });
    expect(fit.converged).toBe(true);
    expect(bestGain(x, fit)).toBeLessThan(1e-10);
    expect([...new Set(fit.cluster)]).toEqual([...fit.size.keys()]);
    const centers = toRows(fit.centers);
    const total = toRows(x).reduce((sum, row, i) => sum + squared(row, centers[fit.cluster[i]]), 0);
    expect(fit.totWithinss / total).toBeCloseTo(1, 12);
  });

  test.each([0, 1e9])("converges among many ties at an offset of %d", (offset) => {
    for (let rows = 20; rows < 60; rows++) expect(kmeans(lattice(rows, 2, offset), 6).converged).toBe(true);
  });

  test("finds separate groups", () => {
    expect([...kmeans(blobs(600, 10, 12), 12).cluster]).toEqual(Array.from({ length: 600 }, (_, row) => row % 12));
  });

  test("tells points 1 apart at 1e8 from the origin and from other points", () => {
    const fit = kmeans([[0], [1e8], [1e8 + 1], [1e8], [1e8 + 1], [0]], 3);
    expect([...fit.cluster]).toEqual([0, 1, 2, 1, 2, 0]);
    expect(fit.totWithinss).toBe(0);
  });

  test.each([2 ** -900, 2 ** -29, 2 ** 27, 2 ** 900])("gives the same clusters in units of %d", (unit) => {
    const x = randomMatrix(200, 3);
    const plain = kmeans(x, 4);
    const scaled = kmeans({ ...x, data: x.data.map((value) => value * unit) }, 4);
    expect(scaled.cluster).toEqual(plain.cluster);
    expect(scaled.centers.data).toEqual(plain.centers.data.map((value) => value * unit));
  });
});

test.each([1e3, 1e300])("a centre %d from all data is restarted, with a warning", (far) => {
  for (const algorithm of ["lloyd", "Hartigan-Wong"] as const) {
    const fit = kmeans(
      blobs(60, 2, 3),
      [
        [far, far],
        [0, 0],
        [1, 1],
      ],
      { algorithm },
    );
    expect(fit.centers.data.every(Number.isFinite) && !fit.size.includes(0) && fit.converged).toBe(true);
    expect(fit.warnings).toEqual([expect.stringContaining("empty")]);
  }
});

test("bad input is refused with the remedy", () => {
  const twoPlaces = matrixOf(10, 2, (row) => row % 2);
  expectRefusal(() => kmeans(twoPlaces, 3), "degenerate-data", /only 2 distinct rows.*k = 3.*2 or fewer/);
  expectRefusal(() => kmeans(twoPlaces, 1.5), "invalid-argument", /k must be a whole number/);
  expectRefusal(() => kmeans(twoPlaces, [[1, 2, 3]]), "shape-mismatch", /centers has 3 columns, but x has 2/);
  expectRefusal(() => kmeans([[1], [NaN]], 1), "non-finite", /row 1/);
});

test("a value that would hide all other distances is refused, and one a little smaller is clustered", () => {
  const withOutlier = (outlier) => [[1], [2], [11], [12], [outlier]];
  expectRefusal(() => kmeans(withOutlier(1e200), 3), "degenerate-data", "x has 1e+200 at row 4");
  expect([...kmeans(withOutlier(1e135), 3).withinss]).toEqual([0.5, 0.5, 0]);
});

test("progress rises to its total", () => {
  const shares = [];
  kmeans(randomMatrix(50, 2), 3, { onProgress: ({ done, total }) => shares.push(done / total) });
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect(shares.at(-1)).toBe(1);
});

test("the number of threads changes no bit", async () => {
  const x = randomMatrix(4003, 51);
  await expectSameOnAnyThreads(() => kmeans(x, 7, { nstart: 2 }));
});

test("the memory that a refusal states is enough", async () => {
  const x = blobs(150_000, 2, 3);
  await expectHonestMemoryEstimate(() => kmeans(x, 3, { nstart: 1 }));
});
