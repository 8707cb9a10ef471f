// AnnData's "On-disk format", which is the same in HDF5 and in Zarr.
import { type AsyncSteps, type Matrix, runStepsAsync, zeros } from "../../core/index.js";
import { type Annotations, type Columns, findText } from "../counts/annotations.js";
import type { Features } from "../counts/genes.js";
import { compressedMatrix, denseMatrix, readDense, type StoredMatrix } from "../store/matrix.js";
import type { StoreLayer, StoreLayout } from "../store/read.js";
import { invalidStore, namesIn, readWhole, type Store } from "../store/store.js";
import { getFrame, readFrameColumns, readIndex, textAttribute } from "./frame.js";
import { RECORD_PATH } from "./record/format.js";
import { addRecord } from "./record/read.js";

const ENSEMBL_ID = /^ENS[A-Z]*G\d+/;

/** `asked` is a layer that the user names, which a store on a server may have without being able to list it. */
export async function* annDataLayout(store: Store, asked?: string): AsyncSteps<StoreLayout> {
  const obs = await getFrame(store, "obs");
  const cellNames = await readIndex(store, obs);
  const names = [...(await namesIn(store, "layers")), ...(asked ? [asked] : [])];
  const places = [
    ["X", "X", "var"],
    ...names.map((name) => [name, `layers/${name}`, "var"]),
    ["raw", "raw/X", "raw/var"],
    // Before version 0.7.
    ["raw", "raw.X", "raw.var"],
  ];
  const layers: StoreLayout["layers"] = new Map();
  for (const [name, matrix, genes] of places) {
    const node = await store.get(matrix);
    // `X` and `raw` mean the matrices of those names. A layer that is called the same goes by its path.
    const key = matrix.startsWith("layers/") && ["X", "raw"].includes(name) ? matrix : name;
    if (node && textAttribute(node, "encoding-type") !== "null") layers.set(key, () => openLayer(store, matrix, genes));
  }
  return {
    cellNames,
    layers,
    cellData: yield* readFrameColumns(store, obs, cellNames.length),
    logBase: await readLogBase(store),
    readEmbeddings: (passOver) => readEmbeddings(store, cellNames.length, passOver),
    addRecord: (await store.get(RECORD_PATH)) && ((counts) => addRecord(store, counts)),
  };
}

/** scanpy's `log1p` leaves its base here. For natural logarithms that is absent or null. */
async function readLogBase(store: Store): Promise<number | undefined> {
  const node = await store.get("uns/log1p/base");
  if (node?.kind !== "array" || node.type !== "number" || textAttribute(node, "encoding-type") === "null") {
    return undefined;
  }
  const [base] = await readWhole(store, node);
  if (typeof base === "number" && base > 1 && base < Infinity) return base;
  throw invalidStore(store, `gives its logarithms the base ${base}`, "correct uns/log1p/base");
}

async function openLayer(store: Store, matrixPath: string, genesPath: string): Promise<StoreLayer> {
  const frame = await getFrame(store, genesPath);
  const index = await readIndex(store, frame);
  const featureData = await runStepsAsync(store.caller, readFrameColumns(store, frame, index.length));
  const features = { ...featuresOf(index, featureData), isSelected: await holdsOnlyGenes(store) };
  return { matrix: await openMatrix(store, matrixPath), features, featureData };
}

/**
 * A saved study must open whole, and so must what 0.1.0 stored, which took more features for genes than we do. That
 * release did not sign its files.
 */
async function holdsOnlyGenes(store: Store): Promise<boolean> {
  if (!store.isOwn) return false;
  return (await store.get(RECORD_PATH)) !== undefined || (await store.get(""))?.attribute("written-by") === undefined;
}

/** scanpy indexes genes by symbol and keeps their ids in a column. CELLxGENE does it the other way round. */
export function featuresOf(index: string[], columns: Columns): Features {
  const isIndexedById = index.filter((name) => ENSEMBL_ID.test(name)).length > index.length / 2;
  const symbols = findText(columns, "feature_name", "gene_symbols", "gene_symbol", "gene_name", "symbol");
  return {
    names: (isIndexedById && symbols) || index,
    ids: findText(columns, "gene_ids", "gene_id")?.map((id, feature) => id || index[feature]) ?? index,
    types: findText(columns, "feature_types", "feature_type"),
    genomes: findText(columns, "genome"),
    isCurated: true,
  };
}

async function openMatrix(store: Store, path: string): Promise<StoredMatrix> {
  const node = await store.get(path);
  if (node?.kind === "array" && node.shape.length === 2) return denseMatrix(store, node, "cells");
  if (node?.kind === "group") {
    const format = (textAttribute(node, "encoding-type") ?? textAttribute(node, "h5sparse_format"))?.slice(0, 3);
    const shape = node.attribute("shape") ?? node.attribute("h5sparse_shape");
    if ((format === "csr" || format === "csc") && Array.isArray(shape)) {
      return compressedMatrix(store, path, format === "csr" ? "cells" : "features", shape[0], shape[1]);
    }
  }
  const problem = `has a ${path} that is not a dense, CSR or CSC matrix of integers, float32 or float64`;
  throw invalidStore(store, problem, "save it as one of those");
}

async function* readEmbeddings(
  store: Store,
  cells: number,
  passOver?: (name: string, values: number) => boolean,
): AsyncSteps<Annotations["embeddings"]> {
  const embeddings: [string, Matrix][] = [];
  for (const name of await namesIn(store, "obsm")) {
    const node = await store.get(`obsm/${name}`);
    if (node?.kind === "array" && passOver?.(name, cells * node.shape[1])) continue;
    const embedding = yield* readEmbedding(store, `obsm/${name}`, cells);
    if (embedding) embeddings.push([name, embedding]);
  }
  return Object.fromEntries(embeddings);
}

/** A dense matrix or a frame of numbers. Anything else is no embedding. */
async function* readEmbedding(store: Store, path: string, cells: number): AsyncSteps<Matrix | undefined> {
  const node = await store.get(path);
  if (node?.kind === "array" && node.type !== "string" && node.shape.length === 2) {
    if (node.shape[0] === cells) return yield* readDense(store, node);
    throw invalidStore(store, `has ${node.shape[0]} rows in ${path}, but should have ${cells}`);
  }
  if (node?.kind !== "group" || textAttribute(node, "encoding-type") !== "dataframe") return undefined;
  const frame = yield* readFrameColumns(store, node, cells);
  const columns = Object.values(frame);
  if (!columns.every((column) => column instanceof Float64Array)) return undefined;
  const matrix = zeros(store.caller, cells, columns.length);
  for (const [col, column] of columns.entries()) {
    for (let row = 0; row < cells; row++) matrix.data[row * matrix.cols + col] = column[row];
  }
  return { ...matrix, colNames: Object.keys(frame) };
}
