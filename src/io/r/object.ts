// What Seurat objects, SingleCellExperiments and bare matrices have in common.
import { indicesBelow } from "../../core/index.js";
import type { Columns } from "../counts/annotations.js";
import type { RValue } from "./values.js";

/** A matrix that has some or all of a layer. */
export interface LayerPart {
  matrix: RValue;
  /** The names of its columns and its rows. Without them it has all the object's cells, or the assay's features. */
  cells?: string[];
  features?: string[];
}

/** Measurements of one set of features: Seurat's assay, or Bioconductor's experiment. */
export interface Assay {
  features: string[];
  featureData: Columns;
  layers: Map<string, LayerPart[]>;
}

export interface CellObject {
  cellNames: string[];
  cellData: Columns;
  /** The main one comes first. */
  assays: Map<string, Assay>;
  /** Cells × coordinates. */
  embeddings: Map<string, RValue>;
}

/** Each name's place among `all`, or -1. */
export function indicesAmong(names: string[], all: string[]): Int32Array {
  // Names may be repeated, so the same order goes first.
  if (names.length === all.length && names.every((name, at) => name === all[at])) return indicesBelow(all.length);
  const places = new Map(all.map((name, at) => [name, at]));
  return Int32Array.from(names, (name) => places.get(name) ?? -1);
}
