import { isRecord } from "../core/index.js";
import { listNames, type Names } from "../io/index.js";

/** A step's result as users get it. Within a study, its `cellNames` may be packed. */
export function withNamesListed(result: unknown): unknown {
  return isRecord(result) && result.cellNames ? { ...result, cellNames: listNames(result.cellNames as Names) } : result;
}
