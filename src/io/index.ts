export * from "./public.js";

// For other folders.
export { type Columns, pickAnnotations } from "./counts/annotations.js";
export {
  BLOCK_CELLS,
  type BlockView,
  type CountBlock,
  type CountNames,
  type PackedCounts,
  unpackBlock,
} from "./counts/block.js";
export { eachName, inLists, keepNames, listNames, type Names, packNames } from "./counts/cell-names.js";
export { makeUnique } from "./counts/names.js";
export { READ_COUNTS_OPTIONS, type Request, SELECTING_NAMES } from "./counts/request.js";
export { isStandardFolder } from "./folder/candidates.js";
export { type CellCounts, type CellSource, isInMemory, loadCounts } from "./load-counts.js";
export { forSample } from "./samples/sheet.js";
export { ANTIBODY_ENTRY, withStoredAntibodies } from "./study/antibodies.js";
export { annotationNamed, hasSamples, isConstantWithin, rowsWhere, type Where } from "./study/columns.js";
export { inputsOf } from "./study/listed.js";
export {
  loadSamples,
  narrowStudy,
  readOneSample,
  type SampleEntry,
  type SamplePlace,
  STUDY_OPTIONS,
  type StudyOptions,
  type StudyRequest,
  type StudySource,
  WHERE,
} from "./study/load.js";
export { type CountSet, type Part, pickCells, withUsedLevels } from "./study/set.js";
export { type CsvColumn, csvPieces, numberedColumns } from "./table/csv.js";
export { delimiterFor, tablePieces } from "./write-table.js";
export { isStandardOutput } from "./save/destination.js";
export { type Inputs, isInput, placesRead } from "./save/inputs.js";
export { type Content, type Output, Saver } from "./save/saver.js";
export { createStaging, removeAbandoned, removeStaging, STAGING_NAME } from "./save/staging.js";
export { setBaseUrl } from "./source/locate.js";
export { Shelf, type Shelved, SPILL_OPTIONS, USUAL_SPILL_BYTES, withShelf } from "./spill/shelf.js";
export { type AnnDataWriter, h5adPieces, h5adWriter } from "./write-h5ad.js";
export { select, type Selection } from "./anndata/analysis.js";
export { refuseRecord, type StoredRecord, UnsoundRecord } from "./anndata/record/format.js";
export { type CellPairs, recordArray, type Unstructured } from "./anndata/unstructured.js";
export type { StreamedMatrix } from "./anndata/elements.js";
export type { Contents } from "./anndata/write.js";
export { countsUp } from "./table/measurements/patterns.js";
export { IDENTIFIER } from "./table/measurements/vocabulary.js";
export { WITH_UNIT } from "./table/values.js";
