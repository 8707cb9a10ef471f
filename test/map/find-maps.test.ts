import { expect, test } from "vitest";
import { findMaps } from "../../src/map.js";

const matrixOf = (cols, value = 0.5) => ({ rows: 2, cols, data: new Float64Array(2 * cols).fill(value) });

const embeddings = {
  X_umap_source: matrixOf(2),
  hashtags: matrixOf(2, 7),
  layout: matrixOf(2),
  X_pca: matrixOf(2),
  spatial: matrixOf(2, 7),
  spatial_abundance: matrixOf(12),
  X_tsne: matrixOf(2),
  X_umap: matrixOf(3),
  X_phate: matrixOf(2, NaN),
  umap_score: matrixOf(1),
};

test("maps are found by name or shape, the likeliest first, and counts and scores are none", () => {
  expect(findMaps(embeddings)).toEqual(["X_umap", "X_tsne", "spatial", "layout", "X_umap_source"]);
});

test("components count on request, after the maps that are known by name", () => {
  expect(findMaps(embeddings, { components: true }).slice(2, 4)).toEqual(["spatial", "X_pca"]);
});

test("it takes matrices by name", () => {
  expect(() => findMaps(matrixOf(2))).toThrow("embeddings must be matrices by name");
});
