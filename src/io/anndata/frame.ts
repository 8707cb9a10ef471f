// AnnData's data frames, in the encodings of its versions 0.5 to 0.13.
import { type AsyncSteps, isFactor, type LabelList } from "../../core/index.js";
import { asText, type Categories, type Columns } from "../counts/annotations.js";
import { requireDistinctChunks } from "../store/absent.js";
import { readAnnotation } from "../store/column.js";
import { getVector, invalidStore, readStoredVector, type Store, type StoredGroup } from "../store/store.js";

export async function getFrame(store: Store, path: string): Promise<StoredGroup> {
  const frame = await store.get(path);
  if (frame?.kind === "group") return frame;
  throw invalidStore(store, `has no table ${path} that can be read`, "save it with anndata 0.8 or later");
}

/** An attribute that R may have written as a list of one. */
export function textAttribute(node: { attribute(name: string): unknown }, name: string): string | undefined {
  const [text] = [node.attribute(name)].flat();
  return typeof text === "string" ? text : undefined;
}

/** Before version 0.7, a frame was a table of records that started with the index. */
async function indexName(frame: StoredGroup): Promise<string> {
  return textAttribute(frame, "_index") ?? (await frame.names())[0];
}

export async function readIndex(store: Store, frame: StoredGroup): Promise<string[]> {
  const name = await indexName(frame);
  const index = await readFrameColumn(store, frame.path, name);
  requireDistinctChunks(store, `${frame.path}/${name}`, true);
  if (index) return asText(index);
  throw invalidStore(store, `has no index in ${frame.path}`);
}

/** The columns that hold numbers, booleans, text or categories. */
export async function* readFrameColumns(store: Store, frame: StoredGroup, rows: number): AsyncSteps<Columns> {
  const isTable = textAttribute(frame, "_index") === undefined;
  const names = isTable ? (await frame.names()).slice(1) : [frame.attribute("column-order") ?? []].flat().map(String);
  const columns: [string, LabelList][] = [];
  for (const [at, name] of names.entries()) {
    const column = await readFrameColumn(store, frame.path, name, rows, isTable);
    if (column) columns.push([name, column]);
    yield { step: "annotate", done: at + 1, total: names.length };
  }
  return Object.fromEntries(columns);
}

async function readFrameColumn(
  store: Store,
  frame: string,
  name: string,
  rows?: number,
  isTable = false,
): Promise<LabelList | undefined> {
  const path = `${frame}/${name}`;
  const node = await store.get(path);
  if (!node) throw invalidStore(store, `has no ${path}`);
  if (node.kind === "group") {
    const encoding = textAttribute(node, "encoding-type");
    if (encoding === "categorical") return readCategorical(store, `${path}/codes`, [path, "categories"], path, rows);
    if (!encoding?.startsWith("nullable-")) return undefined;
    const values = await getVector(store, `${path}/values`, rows);
    const column = await readAnnotation(store, values, await readStoredVector(store, `${path}/mask`, values.shape[0]));
    // Missing text is stored as "". Where there is none, a mask that is absent has been left out on purpose.
    if (values.type === "string" && !(column as string[]).includes("")) store.absentChunks?.delete(`${path}/mask`);
    return column;
  }
  if (node.kind !== "array" || node.shape.length !== 1) return undefined;

  // Before version 0.8, the codes stood for the column, and the categories were kept apart.
  const categories: [string, string] = isTable ? ["uns", `${name}_categories`] : [`${frame}/__categories`, name];
  if (node.type === "number" && (await store.get(categories.join("/")))) {
    return readCategorical(store, path, categories, categories.join("/"), rows);
  }
  return readAnnotation(store, await getVector(store, path, rows));
}

/** The node at `flagPath` says whether the categories are ordered. */
async function readCategorical(
  store: Store,
  codesPath: string,
  [group, name]: [string, string],
  flagPath: string,
  rows?: number,
): Promise<Categories> {
  const categories = (await readFrameColumn(store, group, name)) ?? [];
  requireDistinctChunks(store, `${group}/${name}`, false);
  const levels = asText(categories);
  const values = await readStoredVector(store, codesPath, rows);
  const codes = Int32Array.from<string | number>(values, (value) => {
    if (Number.isInteger(value) && Number(value) >= -1 && Number(value) < levels.length) return Number(value);
    throw invalidStore(store, `has the code ${value} in ${codesPath}, but only ${levels.length} categories`);
  });
  const [ordered] = [(await store.get(flagPath))?.attribute("ordered")].flat();
  const levelType = isFactor(categories) ? "string" : typeof categories[0];
  return {
    kind: "factor",
    levels,
    codes,
    ...(Number(ordered) === 1 && { ordered: true }),
    ...((levelType === "number" || levelType === "boolean") && { levelType }),
  };
}
