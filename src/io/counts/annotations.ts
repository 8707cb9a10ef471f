import {
  type Factor,
  type Indices,
  isFactor,
  type Label,
  type LabelList,
  type Matrix,
  pickEntries,
} from "../../core/index.js";

/** A categorical annotation, with what a file says of it beyond its levels, so that it can be written as it was. */
export interface Categories extends Factor {
  /** Whether the order of the levels is a ranking. */
  ordered?: boolean;
  /** What the levels spell, where they were not text. */
  levelType?: "number" | "boolean";
}

/** Categories are a `Factor`, numbers a `Float64Array` with NaN where one is missing, and the rest arrays with `null`. */
export type Columns = Record<string, LabelList | Categories>;

/** What a file says about its cells and genes. Cell Ranger's files say nothing. */
export interface Annotations {
  /**
   * The annotations of the cells, by column: numbers as a `Float64Array` with `NaN` where one is missing, text or
   * booleans with `null`, and categories as a `Factor`. That has `ordered: true` if they are ranked, and a `levelType`
   * if they are numbers or booleans; `writeH5ad` keeps both, and models ignore them.
   */
  cellData: Columns;
  /** The annotations of the genes, in the forms of `cellData`. */
  geneData: Columns;
  /** Cells × coordinates, by AnnData's names, such as `X_umap`. */
  embeddings: Record<string, Matrix>;
}

export function noAnnotations(): Annotations {
  return { cellData: {}, geneData: {}, embeddings: {} };
}

export function pickAnnotations(columns: Columns, rows: Indices): Columns {
  return Object.fromEntries(
    Object.entries(columns).map(([name, column]) => [name, pickEntries(column, rows) as LabelList]),
  );
}

/** The annotations of those features that `geneOfFeature` keeps. */
export function annotationsOfGenes(featureData: Columns, geneOfFeature: Int32Array): Columns {
  const kept = [...geneOfFeature.keys()].filter((feature) => geneOfFeature[feature] >= 0);
  return pickAnnotations(featureData, kept);
}

/** The labels as numbers, unless any is text or a boolean. */
export function asNumericColumn(labels: Label[]): Float64Array | undefined {
  const isNumeric = labels.every((label) => typeof label === "number" || label === null || label === undefined);
  return isNumeric ? Float64Array.from(labels, (label) => Number(label ?? NaN)) : undefined;
}

/** What one of the source's entries is called where its name is needed for another. */
export function sourceName(name: string, own: object): string {
  let free = name;
  while (Object.hasOwn(own, free)) free += "_source";
  return free;
}

/** The source's entries and the new ones. */
export function beside<Value>(
  own: Record<string, Value>,
  added: Record<string, NoInfer<Value>>,
): Record<string, Value> {
  const renamed = Object.entries(own).map(([name, value]): [string, Value] => [
    Object.hasOwn(added, name) ? sourceName(name, own) : name,
    value,
  ]);
  return { ...Object.fromEntries(renamed), ...added };
}

/** The first of these columns that exists, in any letter case, as text. A missing value is `""`. */
export function findText(columns: Columns, ...candidates: string[]): string[] | undefined {
  const byLowerCase = new Map(Object.entries(columns).map(([name, column]) => [name.toLowerCase(), column]));
  const column = candidates.map((name) => byLowerCase.get(name)).find(Boolean);
  return column && asText(column);
}

export function asText(column: LabelList): string[] {
  if (isFactor(column)) return Array.from(column.codes, (code) => column.levels[code] ?? "");
  return Array.from(column, (label) => (Number.isNaN(label) ? "" : String(label ?? "")));
}
