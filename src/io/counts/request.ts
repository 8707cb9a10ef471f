import { is, type Rules, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import type { Shelf } from "../spill/shelf.js";
import { MEASUREMENT_OPTIONS, type MeasurementOptions } from "../table/measurements/decide.js";

/**
 * What to read of a source. Where a choice is needed and missing, the error has `choices`, for a program that asks its
 * user: `{ genome: ["hg19", "mm10"] }`.
 */
export interface ReadCountsOptions extends Supervision, MeasurementOptions {
  /**
   * Which matrix to read. Of an AnnData or loom file: `"X"`, `"raw"` or a layer; by default the first of `X`, the layer
   * `counts` and `raw` that holds whole numbers, or else `X`. Of an R object: a layer of its main assay (`"data"`),
   * another assay or `altExp` (`"SCT"`), or both (`"SCT/data"`); by default its counts. Where an analysis is told that
   * its `input` is logarithms, the default is `X`, `data` or `logcounts`.
   */
  layer?: string;
  /**
   * Which of several samples to read: the prefix of its files (`"GSM123"`), its subfolder, its file's name without the
   * ending, or an object in an R file. It may also name a form of the counts that is passed over by default, such as
   * `"raw_feature_bc_matrix"`. Without it, `readCounts` refuses several samples, and an analysis takes those of a
   * folder as a study.
   */
  sample?: string;
  /**
   * Which of several genomes to read: a subfolder (`"hg19"`), one that the file names, or a prefix that Cell Ranger
   * puts on the genes (`GRCh38_MT-CO1`), which is then removed. Without it several are an error, except that a virus
   * stays with its host in an AnnData or R file that has no column `genome`.
   */
  genome?: string;
  /**
   * Which features to read: a type such as `"Antibody Capture"`, in any letter case, or `"all"`. By default the genes,
   * since antibodies, guides and peaks would distort each cell's total. Where no type says "Gene Expression", all
   * features are read but those known not to be genes.
   */
  featureType?: string;
  /**
   * Where a table has its cells. By default its names must tell, as barcodes, Ensembl ids, common genes or a first
   * title such as `gene` do; otherwise it is an error.
   */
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
