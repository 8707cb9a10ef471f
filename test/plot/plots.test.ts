import { DOMParser } from "linkedom";
import { describe, expect, test } from "vitest";
import { openCells } from "../../src/cells/index.js";
import { cmdscale, dist, matrix, tsne, umap } from "../../src/index.js";
import { binsForDrawing } from "../../src/plot/distribution/bins.js";
import { groupColors, plot, plotEmbedding, plotHistogram, plotMarkers, plotScree } from "../../src/plot/index.js";
import { expectRefusal } from "../support/checks.js";
import { blobs, matrixOf, normals } from "../support/data.js";
import { decodePng } from "./png.js";

const select = (svg, selector) => [...new DOMParser().parseFromString(svg, "image/svg+xml").querySelectorAll(selector)];
const texts = (svg, selector = "text") => select(svg, selector).map((element) => element.textContent);
const heights = (svg) => select(svg, "rect").map((bar) => Number(bar.getAttribute("height")));

/** The colours of a map, by the figure's own pixels. */
function decodeRaster(svg) {
  const { at } = decodePng(svg);
  return (x, y) => at(2 * x, 2 * y);
}

function labelPlaces(svg) {
  return select(svg, ".group-labels text").map((label) => {
    const [x, y] = label
      .getAttribute("transform")
      .match(/[\d.]+/g)
      .map(Number);
    return { name: label.textContent, x, y };
  });
}

describe("plotEmbedding", () => {
  const corners = [
    [0, 0],
    [10, 0],
    [10, 5],
  ];

  test("names groups that lie among each other in a legend, and those that lie apart on the map", () => {
    const points = Array.from({ length: 300 }, (_, at) => [(at % 20) + (at < 150 ? 0 : 40), Math.floor(at / 20)]);
    const onMap = (groups, options) =>
      texts(plotEmbedding(points, { groups, ...options }), ".group-labels text").sort();
    const samples = points.map((_, at) => `s${at % 3}`);
    expect(onMap(points.map((_, at) => (at < 150 ? "B" : "T")))).toEqual(["B", "T"]);
    expect(onMap(points.map(() => "B"))).toEqual(["B"]);
    expect(onMap(samples)).toEqual([]);
    expect(texts(plotEmbedding(points, { groups: samples }))).toEqual(expect.arrayContaining(["s0", "s1", "s2"]));
    expect(onMap(samples, { legend: false })).toEqual(["s0", "s1", "s2"]);
  });

  test("paints each point in its group's colour, on one scale, with the second axis upwards", () => {
    const groups = ["a", "b", null];
    const at = decodeRaster(plotEmbedding(corners, { groups, width: 448, height: 448 }));
    const colors = groupColors(corners, groups);
    expect([at(24, 324), at(424, 324), at(424, 124)]).toEqual([
      `${colors.get("a")}ff`,
      `${colors.get("b")}ff`,
      "#bbbbbbff",
    ]);
    expect(at(224, 224)).toBe("#ffffff00");
  });

  test.each([
    ["one point", [[3, 3]]],
    [
      "identical points",
      [
        [3, 3],
        [3, 3],
      ],
    ],
    [
      "huge values",
      [
        [-1e308, 0],
        [0, 0],
        [1e308, 0],
      ],
    ],
    [
      "tiny values",
      [
        [-1e-300, 0],
        [0, 0],
        [1e-300, 0],
      ],
    ],
  ])("centres %s", (_, points) => {
    expect(decodeRaster(plotEmbedding(points))(320, 320)).toBe("#4477aaff");
  });

  test("stays near a megabyte with a million points in mixed groups", () => {
    const groups = Int32Array.from({ length: 1e6 }, (_, row) => row % 30);
    const svg = plotEmbedding(blobs(1e6, 2, 30, { spread: 3 }), { groups });
    expect(svg.length).toBeLessThan(2e6);
    expect(select(svg, "*").length).toBeLessThan(50);
  });

  test("does not let the last group of a file cover the first", () => {
    const normal = normals(1);
    const points = matrixOf(40_000, 2, () => Math.sin(100 * normal()));
    const groups = Array.from({ length: 40_000 }, (_, row) => (row < 20_000 ? "first" : "last"));
    const at = decodeRaster(plotEmbedding(points, { groups, width: 160, height: 160 }));
    const painted = Array.from({ length: 100 }, (_, step) => at(30 + step, 24).slice(0, 7));
    const first = groupColors(points, groups).get("first");
    expect(painted.filter((color) => color === first).length).toBeGreaterThan(30);
  });

  test("names 40 crowded clusters without overlaps, and gives neighbours different colours", () => {
    const normal = normals(2);
    const points = matrixOf(4000, 2, (row, col) => (col ? row % 5 : Math.floor((row % 40) / 5)) + 0.3 * normal());
    const groups = Array.from({ length: 4000 }, (_, row) => `cluster ${row % 40}`);
    const labels = labelPlaces(plotEmbedding(points, { groups }));
    expect(labels).toHaveLength(40);
    for (const a of labels) {
      expect(labels.filter((b) => Math.abs(a.x - b.x) < 75 && Math.abs(a.y - b.y) < 15)).toEqual([a]);
    }
    const colors = groupColors(points, groups);
    for (let cluster = 0; cluster < 35; cluster++) {
      const neighbors = [cluster + 1, cluster + 5].map((other) => colors.get(`cluster ${other}`));
      expect(neighbors).not.toContain(colors.get(`cluster ${cluster}`));
    }
  });

  test("puts the name of a ring on the ring", () => {
    const ring = matrixOf(500, 2, (row, col) => (col ? Math.sin(row) : Math.cos(row)));
    const [{ x, y }] = labelPlaces(plotEmbedding(ring, { groups: new Array(500).fill(0) }));
    expect(Math.hypot(x - 320, y - 320)).toBeCloseTo(296, -1);
  });

  test("puts the name of a tiny group beside it", () => {
    const [{ x, y }] = labelPlaces(plotEmbedding(corners, { groups: [null, "a", null], width: 448, height: 448 }));
    expect([x, y]).toEqual([424, 324 - 18.75]);
  });

  test("copes with a group for every point", () => {
    const groups = Array.from({ length: 20_000 }, (_, row) => row);
    expect(labelPlaces(plotEmbedding(blobs(20_000, 2, 3), { groups }))).toHaveLength(150);
  });

  test("colours the points by a value, above a colour bar", () => {
    const svg = plotEmbedding(corners, { values: [0, 8, null], valueLabel: "CD3E", width: 448, height: 448 });
    const at = decodeRaster(svg);
    expect([at(24, 324), at(424, 324), at(424, 124)]).toEqual(["#d9d9d9ff", "#fde725ff", "#bbbbbbff"]);
    expect(texts(svg).slice(2)).toEqual(["CD3E", "0", "4", "8", "missing"]);
    expect(select(svg, "image")[0].getAttribute("height")).toBe("448");
  });

  test("takes the results that hold a map, and names few points", () => {
    expect(texts(plot(tsne(blobs(20, 3, 2), { perplexity: 3, maxIter: 10 })))).toContain("t-SNE 1 →");
    expect(texts(plot(umap(blobs(20, 3, 2))))).toContain("UMAP 2 →");
    const scaled = cmdscale(dist(matrix(corners, { rowNames: ["a", "b", "c"] })));
    expect(texts(plot(scaled), '[aria-label="names"] text')).toEqual(["a", "b", "c"]);
  });

  test("refuses what it cannot place", () => {
    expectRefusal(() => plotEmbedding(corners, { values: [1] }), "shape-mismatch", /values has 1/);
    expectRefusal(() => plotEmbedding([[1], [2]]), "shape-mismatch", /one column/);
    expectRefusal(() => plotEmbedding([[1, NaN]]), "non-finite", /row 0/);
    expectRefusal(() => plotEmbedding(corners, { groups: ["a"] }), "shape-mismatch", /groups has 1/);
  });
});

describe("plotHistogram", () => {
  test.each([false, true])("counts every value once, in the bin that holds it (log: %s)", (log) => {
    const normal = normals(3);
    const values = Float64Array.from({ length: 500 }, () => Math.exp(normal()));
    const bins = binsForDrawing(values, [Math.min(...values), Math.max(...values)], { atMost: 30, log }, (x) => x > 1);
    expect(bins.reduce((total, bin) => total + bin.all, 0)).toBe(500);
    expect(bins.reduce((total, bin) => total + bin.kept, 0)).toBe(values.filter((x) => x > 1).length);
    for (const { from, to, all } of bins.slice(1, -2))
      expect(all).toBe(values.filter((x) => x >= from && x < to).length);
  });

  test("gives each bin as many whole numbers as the next", () => {
    const values = Float64Array.from({ length: 10_000 }, (_, index) => index % 100);
    const bins = binsForDrawing(values, [0, 99], { atMost: 40, log: false }, () => true);
    expect(new Set(bins.slice(0, -1).map((bin) => bin.all))).toEqual(new Set([500]));
  });

  test("names its cut-offs, even outside the data, and greys what they remove", () => {
    const svg = plotHistogram([1, 2, 3, null], { min: 2, max: 5000 });
    expect(texts(svg)).toEqual(expect.arrayContaining(["at least 2", "at most 5,000"]));
    const [grey, kept] = ["#bbbbbb", "#4477aa"].map((fill) =>
      select(svg, `[fill="${fill}"] rect`)[0].getAttribute("height"),
    );
    expect(kept / grey).toBeCloseTo(2);
  });

  test.each([[[0]], [[7, 7]], [[1e-300, 2e-300]], [[-1e300, 1e300]], [[1e15, 1e15]]])("draws %j", (values) => {
    const svg = plotHistogram(values);
    expect(svg).not.toMatch(/NaN|Infinity/);
    expect(Math.max(...heights(svg))).toBeGreaterThan(100);
  });

  test("numbers the powers of ten on a narrow logarithmic axis", () => {
    expect(plotHistogram([550, 2000, 15_000], { log: true, width: 400 })).toMatch(/>1k<.*>10k</s);
  });

  test("refuses what no axis can show", () => {
    expectRefusal(() => plotHistogram([NaN]), "degenerate-data", /no values/);
    expectRefusal(() => plotHistogram([1, Infinity]), "non-finite", /infinite/);
    expectRefusal(() => plotHistogram([0, 1], { log: true }), "invalid-argument", /cannot show 0/);
  });
});

describe("plotScree", () => {
  test("draws a bar in proportion to each share", () => {
    const [first, second, ...others] = heights(plotScree({ varianceExplained: [0.6, 0.2] }));
    expect(first / second).toBeCloseTo(3);
    expect(others).toEqual([]);
  });

  test("refuses anything but a PCA", () => {
    expectRefusal(() => plotScree(undefined), "invalid-argument", /varianceExplained/);
    expectRefusal(() => plotScree({ varianceExplained: [] }), "degenerate-data", /one or more/);
  });
});

test("labels stay text, in a file that is valid XML", () => {
  const label = `"><script>&\u0007`;
  for (const svg of [
    plotHistogram([1], { xLabel: label }),
    plotEmbedding([[0, 0]], { groups: [label], axisLabel: label }),
  ]) {
    expect(svg).toMatch(/^<svg[^>]* xmlns="http:\/\/www.w3.org\/2000\/svg"/);
    expect(svg).not.toMatch(/<script|&(?!\w+;)/);
    expect(texts(svg)).toContain(`"><script>&\\u0007`);
  }
});

describe("plotMarkers", () => {
  async function markersOf(counts, geneNames, labels) {
    await using cells = await openCells({ counts, geneNames });
    await cells.filter({ minGenes: 0, minCells: 0 });
    return await cells.markers(labels);
  }

  test("shows each group's genes once, as text, with dots whose area is the share of cells", async () => {
    const counts = Array.from({ length: 8 }, (_, cell) => [+(cell < 5), +(cell >= 4), 0]);
    const svg = plotMarkers(await markersOf(counts, ["<A>", "B", "silent"], [..."xxxx&&&&"]));
    expect(texts(svg, '[aria-label="x-axis tick label"] text')).toEqual(["B", "<A>"]);
    expect(texts(svg, '[aria-label="y-axis tick label"] text')).toEqual(["&", "x"]);
    const radius = (title) =>
      select(svg, "circle")
        .find((dot) => dot.textContent.startsWith(title))
        .getAttribute("r");
    expect(radius("<A> in &: 25%") / radius("<A> in x: 100%")).toBeCloseTo(0.5);
  });

  test("draws groups that nothing marks, and refuses what is not markers", async () => {
    expect(plotMarkers(await markersOf([[1], [1]], ["A"], ["x", "y"]))).not.toMatch(/NaN/);
    expectRefusal(() => plotMarkers(undefined), "invalid-argument", /those of analyzeCells/);
  });
});

test("a map takes another map's colours, and nothing but colours", () => {
  const points = [
    [0, 0],
    [5, 5],
  ];
  const options = { groups: ["a", "b"], width: 200, height: 200 };
  const colorAt = decodeRaster(plotEmbedding(points, { ...options, colors: new Map([["a", "#123456"]]) }));
  expect(colorAt(24, 176)).toMatch(/^#123456/);
  expectRefusal(
    () => plotEmbedding(points, { ...options, colors: new Map([["a", "url(#x)"]]) }),
    "invalid-option",
    /CSS colours/,
  );
});
