// The elements of `uns` and `obsp`, in AnnData's "On-disk format".
import { canBeFields } from "../hdf5/encode.js";
import type { Hdf5Group, Hdf5Node, NumberNode } from "../hdf5/write.js";
import { array, encoding, mapping } from "./elements.js";

/** NumPy's table of records, whose fields all have one type. */
class RecordArray {
  readonly node: Hdf5Node;

  constructor(node: Hdf5Node) {
    this.node = node;
  }
}

/** A `bigint` becomes an integer, and any `number` a float. */
export type Unstructured =
  string | number | bigint | boolean | Float64Array | RecordArray | { [name: string]: Unstructured };

/** `values` has all of the first field, then all of the second, and so on. Not every list of names can be fields. */
export function recordArray(fields: string[], values: string[] | Float64Array): RecordArray | undefined {
  if (!canBeFields(fields)) return undefined;
  const rows = values.length / fields.length;
  const from = (at: number): number => (at % fields.length) * rows + Math.floor(at / fields.length);
  const form = { attributes: encoding("rec-array", "0.2.0"), shape: [rows], fields };
  return new RecordArray(
    Array.isArray(values)
      ? { ...form, strings: values.map((_, at) => values[from(at)]) }
      : { ...form, type: "float64", content: [values.map((_, at) => values[from(at)])] },
  );
}

export function unstructured(values: Record<string, Unstructured>): Hdf5Group {
  return mapping(Object.entries(values).map(([name, value]) => [name, unstructuredNode(value)]));
}

function unstructuredNode(value: Unstructured): Hdf5Node {
  if (typeof value === "string") return { attributes: encoding("string", "0.2.0"), strings: [value], shape: [] };
  if (typeof value === "number") return scalar("float64", Float64Array.of(value));
  if (typeof value === "bigint") return scalar("int64", BigInt64Array.of(value));
  if (typeof value === "boolean") return scalar("boolean", Uint8Array.of(Number(value)));
  if (value instanceof Float64Array) return array("float64", value);
  return value instanceof RecordArray ? value.node : unstructured(value);
}

function scalar(type: NumberNode["type"], value: ArrayBufferView): Hdf5Node {
  return { attributes: encoding("numeric-scalar", "0.2.0"), type, shape: [], content: [value] };
}

/** A sparse matrix of cells × cells. */
export interface CellPairs {
  rowPointers: Int32Array;
  colIndices: Int32Array;
  values: Float32Array;
}

export function pairsMatrix({ rowPointers, colIndices, values }: CellPairs): Hdf5Group {
  const cells = BigInt(rowPointers.length - 1);
  return {
    attributes: { ...encoding("csr_matrix", "0.1.0"), shape: BigInt64Array.of(cells, cells) },
    children: {
      data: array("float32", values),
      indices: array("int32", colIndices),
      indptr: array("int32", rowPointers),
    },
  };
}
