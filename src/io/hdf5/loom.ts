// The loom format, versions 2 and 3: a dense genes × cells matrix, with an array for each attribute of either.
import type { AsyncSteps, LabelList, Matrix } from "../../core/index.js";
import { type Annotations, type Columns, findText } from "../counts/annotations.js";
import { indexNames } from "../counts/names.js";
import { readAnnotation } from "../store/column.js";
import { denseMatrix, readDense } from "../store/matrix.js";
import type { StoreLayer, StoreLayout } from "../store/read.js";
import { invalidStore, namesIn, requireLength, type Store, type StoredArray } from "../store/store.js";

export async function loomLayout(store: Store, main: StoredArray): Promise<StoreLayout> {
  const [genes, cells] = requireMatrix(store, main).shape;
  const ofCells = await attributesIn(store, "col_attrs", cells);
  const cellData = await readAttributeColumns(store, ofCells);
  const featureData = await readAttributeColumns(store, await attributesIn(store, "row_attrs", genes));
  const ids = findText(featureData, "accession", "gene_ids");
  const names =
    findText(featureData, "gene", "var_names", "gene_names", "rownames") ?? ids ?? unnamedLines(store, genes);
  const types = findText(featureData, "feature_types", "feature_type");

  async function openLayer(name: string): Promise<StoreLayer> {
    const array = name === "X" ? main : await store.get(`layers/${name}`);
    if (array?.kind !== "array") throw invalidStore(store, `has a layer ${name} that is not a matrix`);
    const matrix = denseMatrix(store, requireMatrix(store, array), "features");
    return { matrix, features: { ids: ids ?? names, names, types }, featureData };
  }

  async function* readEmbeddings(): AsyncSteps<Annotations["embeddings"]> {
    const embeddings: [string, Matrix][] = [];
    for (const [name, array] of ofCells) {
      const isEmbedding = array.type === "number" && array.shape.length === 2 && !isColumn(array);
      if (isEmbedding) embeddings.push([name, yield* readDense(store, array)]);
    }
    return Object.fromEntries(embeddings);
  }

  return {
    cellNames: findText(cellData, "cellid", "obs_names", "cell_names", "colnames") ?? unnamedLines(store, cells),
    layers: new Map(["X", ...(await namesIn(store, "layers"))].map((name) => [name, () => openLayer(name)])),
    cellData,
    readEmbeddings,
  };
}

function requireMatrix(store: Store, array: StoredArray): StoredArray {
  if (array.shape.length === 2) return array;
  throw invalidStore(store, `has a ${array.path} without two dimensions`);
}

function unnamedLines(store: Store, length: number): string[] {
  requireLength(store, "matrix", length);
  return indexNames(length);
}

async function attributesIn(store: Store, group: string, length: number): Promise<Map<string, StoredArray>> {
  const arrays = new Map<string, StoredArray>();
  for (const name of await namesIn(store, group)) {
    const array = await store.get(`${group}/${name}`);
    if (array?.kind !== "array") continue;
    if (array.shape[0] === length) arrays.set(name, array);
    else throw invalidStore(store, `has ${array.shape[0] ?? 1} entries in ${array.path}, but should have ${length}`);
  }
  return arrays;
}

function isColumn({ shape }: StoredArray): boolean {
  return shape.slice(1).every((length) => length === 1);
}

async function readAttributeColumns(store: Store, arrays: Map<string, StoredArray>): Promise<Columns> {
  const columns: [string, LabelList][] = [];
  for (const [name, array] of arrays) {
    if (!isColumn(array)) continue;
    const column = await readAnnotation(store, array);
    columns.push([name, array.type === "string" ? (column as string[]).map(decodeReferences) : column]);
  }
  return Object.fromEntries(columns);
}

/** Version 2 holds only ASCII, and has XML's character references for the rest. */
function decodeReferences(text: string): string {
  return text.replace(/&#(\d+|x[\da-f]+);/gi, (reference, digits: string) => {
    const code = Number(`0${digits}`);
    return code <= 0x10ffff ? String.fromCodePoint(code) : reference;
  });
}
