// The slots of Bioconductor's SummarizedExperiment and of the classes built on it, such as SingleCellExperiment.
import { findText } from "../counts/annotations.js";
import { indexNames } from "../counts/names.js";
import { frameColumns, rowNamesOf } from "./frame.js";
import { dimensionNames } from "./matrix.js";
import type { Assay, CellObject } from "./object.js";
import type { Parsed } from "./parse.js";
import { itemsOf, NOTHING, keptNumbers, type RValue, slot, stringsOf } from "./values.js";

export function isExperiment(value: RValue): boolean {
  return slot(value, "colData") !== NOTHING && slot(value, "assays") !== NOTHING;
}

export function experimentObject(object: RValue, parsed: Parsed): CellObject {
  const frame = slot(object, "colData");
  const cells = countRows(frame, parsed);
  const cellData = frameColumns(frame, cells);
  const internal = itemsOf(slot(object, "int_colData"));
  const [main = "RNA"] = stringsOf(itemsOf(slot(object, "int_metadata")).get("mainExpName") ?? NOTHING) ?? [];
  const others = [...itemsOf(internal.get("altExps") ?? NOTHING)].filter(([name]) => name !== main);
  const experiments = [[main, object] as const, ...others.map(([name, other]) => [name, slot(other, "se")] as const)];
  return {
    cellNames: rowNamesOf(frame) ?? findText(cellData, "barcode") ?? indexNames(cells),
    cellData,
    assays: new Map(experiments.map(([name, experiment]) => [name, experimentAssay(experiment, parsed)])),
    // Before version 1.8 they had a slot of their own.
    embeddings: new Map([...itemsOf(slot(object, "reducedDims")), ...itemsOf(internal.get("reducedDims") ?? NOTHING)]),
  };
}

function countRows(frame: RValue, { requireBacked }: Parsed): number {
  const [rows = 0] = keptNumbers(slot(frame, "nrows")) ?? [];
  requireBacked(rows);
  return rows;
}

function experimentAssay(experiment: RValue, parsed: Parsed): Assay {
  const holder = slot(experiment, "assays");
  // Before Bioconductor 3.10 they were a field of a reference class.
  const fields = itemsOf(slot(holder, ".xData"));
  const matrices = [...itemsOf(fields.get(".->data") ?? fields.get("data") ?? slot(holder, "data"))];

  const ranges = slot(experiment, "rowRanges");
  const frame = slot(ranges === NOTHING ? experiment : ranges, "elementMetadata");
  const places = [slot(experiment, "NAMES"), slot(ranges, "partitioning", "NAMES"), slot(ranges, "ranges", "NAMES")];
  const names = places.map(stringsOf).find(Boolean) ?? dimensionNames(matrices[0]?.[1] ?? NOTHING)[0];
  const rows = names?.length ?? countRows(frame, parsed);
  const featureData = frameColumns(frame, rows);
  return {
    features: names ?? findText(featureData, "symbol", "id") ?? indexNames(rows),
    featureData,
    layers: new Map(matrices.map(([name, matrix]) => [name, [{ matrix }]])),
  };
}
