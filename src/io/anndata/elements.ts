// Values as the elements of AnnData's "On-disk format".
import {
  EigengeneError,
  isFactor,
  isMissing,
  type Label,
  type LabelList,
  type Matrix,
  readFactor,
  type Shape,
} from "../../core/index.js";
import type { Annotations, Categories, Columns } from "../counts/annotations.js";
import type { Names } from "../counts/cell-names.js";
import { makeUnique } from "../counts/names.js";
import type { Hdf5Attributes, Hdf5Group, Hdf5Node, NumberNode } from "../hdf5/write.js";

/** The names of a frame's columns are an attribute, and HDF5 keeps that within 64 KiB. */
const MOST_COLUMNS = 4000;
const LONGEST_NAME = 1000;
const INDEX = "_index";

export function encoding(type: string, version: string): Hdf5Attributes {
  return { "encoding-type": type, "encoding-version": version };
}

export function array(
  type: NumberNode["type"],
  values: ArrayBufferView & { length: number },
  shape = [values.length],
): Hdf5Node {
  return { attributes: encoding("array", "0.2.0"), type, shape, content: [values] };
}

/** A matrix that is never whole in memory. */
export interface StreamedMatrix extends Shape {
  /** Consecutive rows, worked out anew with each call. */
  pieces(): Iterable<Matrix>;
}

/** In float32, as scanpy keeps its own. */
export function streamedArray({ rows, cols, pieces }: StreamedMatrix): Hdf5Node {
  function* content(): Generator<Float32Array> {
    for (const { data } of pieces()) yield new Float32Array(data);
  }
  return { attributes: encoding("array", "0.2.0"), type: "float32", shape: [rows, cols], content: content() };
}

function strings(values: Names): Hdf5Node {
  return { attributes: encoding("string-array", "0.2.0"), strings: values };
}

/** As `BigInt`s, so many take a few megabytes. */
const INTEGERS_AT_ONCE = 2 ** 16;

function integers(values: Float64Array): Hdf5Node {
  function* content(): Generator<BigInt64Array> {
    for (let start = 0; start < values.length; start += INTEGERS_AT_ONCE) {
      yield BigInt64Array.from(values.subarray(start, start + INTEGERS_AT_ONCE), BigInt);
    }
  }
  return { attributes: encoding("array", "0.2.0"), type: "int64", shape: [values.length], content: content() };
}

function booleans(labels: Label[], test: (label: Label) => unknown = Boolean): Hdf5Node {
  return array(
    "boolean",
    new Uint8Array(labels.length).map((_, at) => Number(test(labels[at]))),
  );
}

/** Names that HDF5 can hold, in which a slash would start a subgroup. */
function linkNames(names: string[]): string[] {
  const allowed = names.map((name) => name.slice(0, LONGEST_NAME).replace(/[/\0]|^\.?$/g, "_"));
  return makeUnique([INDEX, ...allowed]).slice(1);
}

function byLinkName<Value>(entries: [string, Value][]): Record<string, Value> {
  const names = linkNames(entries.map(([name]) => name));
  return Object.fromEntries(entries.map(([, value], at) => [names[at], value]));
}

/** The annotations as a reader will find them in the file. */
export function asStored(caller: string, { cellData, geneData, embeddings }: Annotations): Annotations {
  const stored = (columns: Columns): Columns =>
    byLinkName(Object.entries(columns).map(([name, labels]) => [name, storedColumn(caller, name, labels)]));
  return { cellData: stored(cellData), geneData: stored(geneData), embeddings: byLinkName(Object.entries(embeddings)) };
}

export function mapping(nodes: [string, Hdf5Node][]): Hdf5Group {
  return { attributes: encoding("dict", "0.1.0"), children: byLinkName(nodes) };
}

export function frame(caller: string, index: Names, columns: Columns): Hdf5Group {
  const entries = Object.entries(columns);
  if (entries.length > MOST_COLUMNS) {
    const problem = `a table has ${entries.length} columns, over the limit of ${MOST_COLUMNS}`;
    throw new EigengeneError("limit-exceeded", caller, `${problem}. Leave some out.`);
  }
  const children = byLinkName(entries.map(([name, labels]) => [name, column(caller, name, labels)]));
  return {
    attributes: { ...encoding("dataframe", "0.2.0"), _index: INDEX, "column-order": Object.keys(children) },
    children: { ...children, [INDEX]: strings(index) },
  };
}

/** Text becomes categorical, as anndata makes it, since that can be missing in every version. */
function storedColumn(caller: string, name: string, given: LabelList): Float64Array | Label[] | Categories {
  if (given instanceof Float64Array) return given;
  if (given instanceof Int32Array) return new Float64Array(given);
  const labels: Label[] = isFactor(given) ? [] : Array.isArray(given) ? given : Array.from(given);
  const allAre = (type: string): boolean =>
    !isFactor(given) && labels.every((label) => typeof label === type || isMissing(label));
  if (allAre("number")) return Float64Array.from(labels, (label) => Number(label ?? NaN));
  if (allAre("boolean")) {
    return labels.some(isMissing) ? labels.map((label) => (isMissing(label) ? null : label)) : labels;
  }
  return readFactor(caller, name, given);
}

function column(caller: string, name: string, given: LabelList): Hdf5Node {
  const stored = storedColumn(caller, name, given);
  if (stored instanceof Float64Array) {
    const areWhole = stored.every((value) => Number.isSafeInteger(value) && !Object.is(value, -0));
    return areWhole ? integers(stored) : array("float64", stored);
  }
  if (Array.isArray(stored)) {
    if (!stored.some(isMissing)) return booleans(stored);
    const children = { values: booleans(stored), mask: booleans(stored, isMissing) };
    return { attributes: encoding("nullable-boolean", "0.1.0"), children };
  }
  const { levels, codes, ordered, levelType } = stored;
  const values = levels.map((level) => (levelType === "boolean" ? level === "true" : Number(level)));
  // Levels that have been renamed since they were read stay text.
  const isTyped = levelType && values.every((value, at) => !isMissing(value) && String(value) === levels[at]);
  return {
    attributes: { ...encoding("categorical", "0.2.0"), ordered: ordered === true },
    children: { categories: isTyped ? column(caller, name, values) : strings(levels), codes: array("int32", codes) },
  };
}

/** A matrix with names for its columns becomes a frame, unless it is named as scanpy names coordinates. */
export function embedding(
  caller: string,
  name: string,
  { rows, cols, data, colNames }: Matrix,
  index: Names,
): Hdf5Node {
  if (!colNames || name.startsWith("X_")) return array("float64", data, [rows, cols]);
  const columnAt = (col: number): Float64Array =>
    Float64Array.from({ length: rows }, (_, row) => data[row * cols + col]);
  return frame(caller, index, Object.fromEntries(makeUnique(colNames).map((title, col) => [title, columnAt(col)])));
}
