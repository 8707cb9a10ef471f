// What a file says of its features beside their names, such as the symbols of Ensembl ids or of an array's probes.
import { isFactor, isRecord, type Label, type LabelList, readFrame } from "../../core/index.js";
import type { DifferentialExpression } from "./differential-expression.js";

/** In letters alone, and the surest first. */
const SYMBOL_HEADINGS = [/symbols?$/, /genenames?$/, /^genes?$/];

/** Neither a description, nor an id of Ensembl or Entrez. */
const SYMBOL = /^(?!ENS[A-Z]*\d{6}|\d+$)\S+$/;

export function annotationsOf(
  caller: string,
  x: unknown,
  features: string[],
): Pick<DifferentialExpression, "annotations" | "symbol"> {
  const { colData } = x as { colData?: unknown };
  if (!isRecord(colData) || Object.keys(colData).length === 0) return {};
  const { rows, columns } = readFrame(caller, "x.colData", colData);
  // A matrix that was cut down by hand may still carry those of the whole.
  if (rows !== features.length) return {};
  const annotations = Object.fromEntries([...columns].map(([name, column]) => [name, copyOf(column as LabelList)]));
  const heading = symbolColumn(annotations, features);
  if (heading === undefined) return { annotations };
  return { annotations, symbol: Array.from<Label, string>(annotations[heading], (entry) => String(entry ?? "")) };
}

/** The column of gene symbols, unless the features' names show them already, as `AKT1_S473` does. */
export function symbolColumn(annotations: Record<string, LabelList>, features: string[]): string | undefined {
  const headings = SYMBOL_HEADINGS.flatMap((pattern) =>
    Object.keys(annotations).filter((name) => pattern.test(name.toLowerCase().replace(/[^a-z]/g, ""))),
  );
  return headings.find((name) => {
    const entries = Array.from<Label>(copyOf(annotations[name]));
    const telling = entries.filter(
      (entry, at) => typeof entry === "string" && SYMBOL.test(entry) && !features[at].includes(entry),
    );
    return 2 * telling.length > entries.filter(Boolean).length;
  });
}

function copyOf(column: LabelList): Float64Array | Label[] {
  if (isFactor(column)) return Array.from(column.codes, (code) => column.levels[code] ?? null);
  return column instanceof Float64Array ? column.slice() : Array.from(column);
}
