// The slots of Seurat's objects, versions 2 to 5.
import { type Columns, pickAnnotations } from "../counts/annotations.js";
import { itemColumns, frameColumns, rowNamesOf } from "./frame.js";
import { dimensionNames, matrixOf } from "./matrix.js";
import { type Assay, type CellObject, type LayerPart, indicesAmong } from "./object.js";
import { itemsOf, NOTHING, keptNumbers, type RValue, slot, stringsOf } from "./values.js";

/** The layers of version 5 that `split` or `merge` has cut up are named as in "counts.sample1". */
const SPLIT_LAYER = /^(counts|data)\./;

export function isSeurat(value: RValue): boolean {
  return (
    ["active.ident", "raw.data"].some((name) => value.attributes?.has(name)) && slot(value, "meta.data") !== NOTHING
  );
}

export function seuratObject(object: RValue): CellObject {
  const frame = slot(object, "meta.data");
  const isVersion2 = slot(object, "assays") === NOTHING;
  const identities = slot(object, isVersion2 ? "ident" : "active.ident");
  const cellNames = rowNamesOf(frame) ?? stringsOf(slot(identities, "names"));
  if (!cellNames) throw new Error("its meta.data names no cells");

  const stored = isVersion2
    ? [["RNA", object] as const, ...itemsOf(slot(object, "assay"))]
    : itemsOf(slot(object, "assays"));
  const assays = [...stored].map(([name, assay]) => [name, seuratAssay(assay)] as const);
  // The active assay is often a corrected one, such as "SCT" or "integrated".
  const [active] = stringsOf(slot(object, "active.assay")) ?? [];
  const measured = assays.filter(([name, { layers }]) => name !== "SCT" && layers.has("counts")).map(([name]) => name);
  const main = ["RNA", active].find((name) => measured.includes(name)) ?? measured[0] ?? active;
  const reductions = [...itemsOf(slot(object, isVersion2 ? "dr" : "reductions"))];
  const cellData = frameColumns(frame, cellNames.length);
  const ident = byName(
    itemColumns(new Map([["ident", identities]]), cellNames.length),
    stringsOf(slot(identities, "names")),
    cellNames,
  );
  return {
    cellNames,
    cellData: "ident" in cellData ? cellData : { ...cellData, ...ident },
    assays: new Map(assays.sort(([a], [b]) => Number(b === main) - Number(a === main))),
    embeddings: new Map(reductions.map(([name, reduction]) => [name, slot(reduction, "cell.embeddings")])),
  };
}

/** Columns whose rows have `names`, in the order of `wanted`. There are none unless every one of those has a row. */
function byName(columns: Columns, names: string[] | undefined, wanted: string[]): Columns {
  const rows = indicesAmong(wanted, names ?? wanted);
  return rows.includes(-1) ? {} : pickAnnotations(columns, [...rows]);
}

function seuratAssay(assay: RValue): Assay {
  if (slot(assay, "layers") !== NOTHING) return layeredAssay(assay);
  const layers: Assay["layers"] = new Map();
  for (const [name, stored] of [
    ["counts", "raw.data"],
    ["counts", "counts"],
    ["data", "data"],
  ]) {
    const matrix = slot(assay, stored);
    const [features, cells] = dimensionNames(matrix);
    // A slot that is not in use holds NULL or an empty matrix.
    if (matrix.attributes && matrixOf(matrix)?.rows !== 0) layers.set(name, [{ matrix, features, cells }]);
  }
  const features = [...layers.values()][0]?.[0].features ?? [];
  const frame = assay.attributes?.get("meta.features") ?? slot(assay, "hvg.info");
  const names = rowNamesOf(frame);
  return { features, featureData: byName(frameColumns(frame, (names ?? features).length), names, features), layers };
}

function layeredAssay(assay: RValue): Assay {
  const [ofCells, ofFeatures] = [namesByLayer(slot(assay, "cells")), namesByLayer(slot(assay, "features"))];
  const stored = itemsOf(slot(assay, "layers"));
  const layers = new Map<string, LayerPart[]>();
  for (const [name, matrix] of stored) {
    if (name.startsWith("scale.data")) continue;
    const whole = SPLIT_LAYER.exec(name)?.[1];
    const layer = whole && !stored.has(whole) ? whole : name;
    layers.set(layer, [...(layers.get(layer) ?? []), { matrix, cells: ofCells(name), features: ofFeatures(name) }]);
  }
  const [features = []] = dimensionNames(slot(assay, "features"));
  return { features, featureData: frameColumns(slot(assay, "meta.data"), features.length), layers };
}

/** A layer has no names of its own. A logical matrix, with a column for each layer, says which it has. */
function namesByLayer(map: RValue): (layer: string) => string[] {
  const [names = [], layers = []] = dimensionNames(map);
  const flags = keptNumbers(map) ?? [];
  return (layer) => {
    const start = layers.indexOf(layer) * names.length;
    return names.filter((_, row) => flags[start + row] === 1);
  };
}
