// The files of a published site. Each is fetched whole, and all but the page and the manifest are in zlib's format, so a
// host need neither serve ranges nor compress.

export const MANIFEST_NAME = "eigengene-site.json";

export interface Manifest {
  title: string;
  cells: number;
  genes: number;
  /** The folder of the data. Its name follows from their content, so no cache mixes two versions of a site. */
  data: string;
  /** The names of the maps. The page opens on the first, and on the first column. */
  maps: string[];
  columns: ColumnEntry[];
  /** The SHA-256 of each file of the page, by which a later run knows that nobody has edited it. */
  checksums: Record<string, string>;
}

/** A column's file has an int16 code for each cell if there are `levels`, and otherwise a float32. */
export interface ColumnEntry {
  name: string;
  levels?: string[];
}

export interface GeneIndex {
  names: string[];
  /** Empty where a gene's id is its name. */
  ids: string[];
  /** A pack is a file of consecutive genes. These are the first gene of each. */
  packStarts: number[];
}

/** Files go by number, so no name from a study is ever part of a path. */
export const DATA_FILES = {
  map: (place: number): string => `map-${place}.bin`,
  column: (place: number): string => `column-${place}.bin`,
  pack: (place: number): string => `pack-${place}.bin`,
  geneIndex: "genes.bin",
  cellNames: "cells.bin",
  pattern: /^((map|column|pack)-\d+|genes|cells)\.bin$/,
};
