import { is, type Rules, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import type { Shelf } from "../spill/shelf.js";
import { MEASUREMENT_OPTIONS, type MeasurementOptions } from "../table/measurements/decide.js";

export interface ReadCountsOptions extends Supervision, MeasurementOptions {
  /**
   * Which matrix of an AnnData or loom file to read: `"X"`, `"raw"` or the name of a layer. By default, the first of
   * `X`, the layer `counts` and `raw` that holds whole numbers, or else `X`. Of an R object: a layer of its main
   * assay such as `"data"`, another assay such as `"SCT"`, or both as in `"SCT/data"`. By default, its counts.
   */
  layer?: string;
  /**
   * Which sample to read where there are several, told apart by the names of their files or by their folders. It may
   * also name a form of the counts that is not read by default, such as `"raw_feature_bc_matrix"`, or an object
   * in an R file.
   */
  sample?: string;
  /** Which genome to read where there are several. */
  genome?: string;
  /** Which features to read: a type such as `"Antibody Capture"`, in any letter case, or `"all"`. By default the genes. */
  featureType?: string;
  /** Where a table has its cells. By default its names must tell, as barcodes and the usual gene names do. */
  cellsIn?: "rows" | "columns";
}

/** The options that say what to read of a source. */
const SELECTING_OPTIONS = {
  layer: is.string().optional(),
  sample: is.string().optional(),
  genome: is.string().optional(),
  featureType: is.string().optional(),
  cellsIn: is.oneOf("rows", "columns").optional(),
  ...MEASUREMENT_OPTIONS,
};

export const SELECTING_NAMES = Object.keys(SELECTING_OPTIONS) as (keyof typeof SELECTING_OPTIONS)[];

export const READ_COUNTS_OPTIONS = { ...SELECTING_OPTIONS, ...SUPERVISION_OPTIONS } satisfies Rules<ReadCountsOptions>;

/** What a reader is asked for. */
export interface Request extends ReadCountsOptions {
  /** Where to keep the blocks. */
  shelf: Shelf;
  /** Hears the size of the matrix before any of it is read, and may refuse it by throwing. */
  admit?(cells: number, entries: number): void;
  /** What the user says the values are. */
  input?: "counts" | "logNormalized";
  /** Whether to read the embeddings, which can outweigh the counts. */
  withEmbeddings?: boolean;
  /** Whether to read the record of a saved study, if the file has one. */
  withRecord?: boolean;
}
