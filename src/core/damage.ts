// A result may have been stored or edited since it was returned. This finds what it has lost.
import { resultShapes } from "#generated/result-shapes";
import { isRecord } from "./frame.js";
import { isList } from "./vector.js";

// The build writes the table of shapes from the results' types. A shape is a list of alternatives, each of which gives
// the place in the table of every field's shape. A name that ends in "?" is optional, and "*" stands for all names. A
// list has the shape of its entries. The first places stand for any value, any list and any typed array.
const ANY_VALUE = 0;
const LIST = 1;
const TYPED_ARRAY = 2;

/** No result keeps a matrix deeper than this, and a cycle ends here. */
const DEEPEST = 4;

/** Kernels trust a matrix's size, so this is asked before any use of a result. */
export function hasMisshapenMatrix(value: unknown, depth = DEEPEST): boolean {
  if (isRecord(value) && "rows" in value && isList(value.data)) {
    return value.data.length !== Number(value.rows) * Number(value.cols);
  }
  const hasParts = isRecord(Array.isArray(value) ? value[0] : value) && depth > 0;
  return hasParts && Object.values(value as object).some((part) => hasMisshapenMatrix(part, depth - 1));
}

/** The path of a field that a result, or one of several, should have by its type but lacks. */
export function findLostField(value: unknown): string | undefined {
  const results = isRecord(value) && "kind" in value ? [value] : Object.values(value ?? {});
  return firstOf(results.filter(isRecord), (result) => {
    const kind = String(result.kind);
    return Object.hasOwn(resultShapes.kinds, kind) ? lostFrom(result, resultShapes.kinds[kind], kind) : undefined;
  });
}

function lostFrom(value: unknown, place: number, path: string): string | undefined {
  if (place === ANY_VALUE) return value === undefined || value === null ? path : undefined;
  if (place === LIST) return isList(value) && !hasLostWords(value, path) ? undefined : path;
  if (Array.isArray(value)) return firstOf(value.entries(), ([at, entry]) => lostFrom(entry, place, `${path}[${at}]`));
  if (place === TYPED_ARRAY) return ArrayBuffer.isView(value) ? undefined : path;
  if (!isRecord(value)) return path;
  const losses = resultShapes.shapes[place].map((fields) =>
    firstOf(Object.entries(fields), ([key, inner]) => {
      const name = key.replace("?", "");
      if (name !== key && value[name] === undefined) return undefined;
      return firstOf(key === "*" ? Object.keys(value) : [name], (own) => lostFrom(value[own], inner, `${path}.${own}`));
    }),
  );
  return losses.includes(undefined) ? undefined : losses[0];
}

/** Other lists may have gaps, as a column of data does, but not the pieces of a diagnostic's text. */
function hasLostWords(list: ArrayLike<unknown>, path: string): boolean {
  return /\.(problem|phrase)$/.test(path) && Array.from(list).some((piece) => piece === undefined || piece === null);
}

function firstOf<Item>(items: Iterable<Item>, find: (item: Item) => string | undefined): string | undefined {
  for (const item of items) {
    const found = find(item);
    if (found) return found;
  }
  return undefined;
}
