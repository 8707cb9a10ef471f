import type { LabelList } from "../../core/index.js";
import { readWhole, type Store, type StoredArray, type StoredValues } from "./store.js";

/** An array with one value a row, as an annotation. `missing` is non-zero where there is no value. */
export async function readAnnotation(store: Store, array: StoredArray, missing?: StoredValues): Promise<LabelList> {
  const values = await readWhole(store, array);
  if (Array.isArray(values)) return values.map((text, row) => (missing?.[row] ? null : text));
  if (array.type === "boolean") return Array.from(values, (value, row) => (missing?.[row] ? null : value !== 0));
  return Float64Array.from(values).map((value, row) => (missing?.[row] ? NaN : value));
}
