// The files that scripts/make-file-fixtures.py writes, and what they all hold.
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";
import { matrix, sparse } from "../../src/linalg/index.js";

export const ROWS = [
  [1, 0, 2, 0, 3],
  [0, 0, 0, 0, 0],
  [0, 4, 0, 70000, 0],
  [5, 0, 0, 0, 6],
];

export const TINY = {
  counts: sparse(ROWS),
  cellNames: ["c1", "c2", "cé", "c4"],
  geneNames: ["A", "B", "A-1", "MT-1", "E"],
  geneIds: ["ENSG0", "ENSG1", "ENSG2", "ENSG3", "ENSG4"],
};

export const DOUBLED = sparse(ROWS.map((row) => row.map((count) => 2 * count)));

export const TYPE = { kind: "factor", levels: ["T", "B"], codes: Int32Array.of(1, 0, -1, 1) };

export const UMAP = { rows: 4, cols: 2, data: Float64Array.of(0, 1, 2, 3, 4, 5, 6, 7) };

/** What anndata's own files have besides. */
export const ANNOTATED = {
  ...TINY,
  cellData: {
    type: TYPE,
    depth: Float64Array.of(0.5, NaN, 2, 3),
    doublet: [true, false, false, true],
    age: Float64Array.of(1, NaN, 3, 4),
    passed: [true, null, false, true],
    note: ["w", null, "y", "z"],
    id: ["1", "2", "3", "4611686018427387905"],
  },
  embeddings: { X_umap: UMAP, protein: { ...matrix([[1], [2], [3], [4]]), colNames: ["CD3"] } },
};

export function fixture(name) {
  const path = `test/io/fixtures/${name}`;
  return name.endsWith(".zip") ? readFileSync(path) : gunzipSync(readFileSync(`${path}.gz`));
}
