// What a file is, by its first bytes. A kind that is not read is refused here, for tables and counts alike.
import { fact, inCode, say } from "../../core/index.js";
import type { Refusal } from "./file.js";

/** Enough for every signature. HDF5's may follow a block of the user's, of 512 bytes or a power of two above. */
export const HEAD_BYTES = 4096 + 8;

export const READABLE_KINDS =
  "Tables are read from CSV, TSV, .xlsx and Parquet files. Counts are also read from Matrix Market folders (10x, Parse, " +
  "kallisto) and their tar or zip archives, 10x .h5, .h5ad, .loom, AnnData Zarr stores, and Seurat and " +
  "SingleCellExperiment objects in .rds or .RData files.";

export const TABLE_NAME = /\.(csv|tsv|tab|txt|xlsx?|parquet)(\.gz)?$/i;

const SAVE = "save it as CSV or .xlsx";
const UNPACK = "unpack it";
const FROM_R = "in R, save a table with write.csv, or counts with saveRDS and its defaults";
const UNPACK_OR_FROM_R = "unpack it or, if it is a table that R saved, write that with write.csv";
const ALIGN = "count its reads first, as Cell Ranger, STAR or kallisto does";

/* eslint-disable no-control-regex -- Signatures are bytes. */
export const R_SIGNATURE = /^(RDX[23]\n)?X\n\0\0\0[\x02\x03]/;
export const XZ_SIGNATURE = /^\xfd7zXZ\0/;
export const BZIP2_SIGNATURE = /^BZh[1-9]1AY&SY/;

const OTHER_KINDS: [signature: RegExp, kind: string, ...remedies: string[]][] = [
  [/^RD[AB][23]\n/, "an R workspace (.RData) in text or native form", FROM_R],
  [/^(B\n[\x02\x03]\0\0\0|A\n[23]\n\d{6}\n\d{6}\n)/, "an R object (.rds) in text or native form", FROM_R],
  [/^\x0b\x0e\x0a[\x0c\xc1]/, "an R object (.qs)", FROM_R],
  [/^PARE[\0-\x1f]/, "an encrypted Parquet file", "save it without encryption"],
  [/^(ARROW1\0\0|FEA1\0|\xff{4}..\0\0\x10\0\0\0)/s, "an Arrow or Feather file", "save it as Parquet or CSV"],
  [/^SQLite format 3\0/, "an SQLite database", SAVE],
  [/^MATLAB \d\.\d MAT-file/, "a MATLAB file", SAVE],
  [/^\x93NUMPY/, "a NumPy array", SAVE],
  [/^\x80([\x02\x03][c(\]}]|[\x04\x05]\x95)/, "a Python pickle", "save a table as CSV, or counts as .h5ad"],
  [/^\$FL[23]@\(#\)/, "an SPSS file", SAVE],
  [/^<stata_dta>/, "a Stata file", SAVE],
  [/^(\0{12}\xc2\xea\x81\x60|HEADER RECORD\*{7}LIB)/, "a SAS file", SAVE],
  [/^FCS[23]\.\d {4}/, "a flow cytometry file (FCS)", "export its events as CSV"],
  [/^(BAM\x01|CRAM[\x01-\x04]|@HD\tVN:|@SQ\tSN:)/, "a file of aligned reads (BAM, CRAM or SAM)", ALIGN],
  [/^@.*\r?\n[ACGTUN.]+(\r?\n\+|$)/i, "a FASTQ file of reads", ALIGN],
  [/^>.*\r?\n[A-Z*-]{20,}(\r?\n|$)/i, "a FASTA file of sequences"],
  [/^(##fileformat=VCF|BCF\x02)/, "a file of variants (VCF or BCF)"],
  [/^BUS\0/, "a BUS file", "count it first, with bustools count"],
  [XZ_SIGNATURE, "compressed with xz", UNPACK_OR_FROM_R],
  [BZIP2_SIGNATURE, "compressed with bzip2", UNPACK_OR_FROM_R],
  [/^\x28\xb5\x2f\xfd/, "compressed with Zstandard", UNPACK],
  [/^\x04\x22\x4d\x18/, "compressed with LZ4", UNPACK],
  [/^\x1f\x8b\x08/, "gzipped twice", UNPACK],
  [/^7z\xbc\xaf\x27\x1c/, "a 7z archive", UNPACK],
  [/^Rar!\x1a\x07/, "a RAR archive", UNPACK],
  [/^(\x89PNG|\xff\xd8\xff|GIF8[79]a|II[*+]\0|MM\0[*+]|RIFF....WEBP|BM....\0{4})/s, "an image"],
  [/^%PDF-/, "a PDF", "export the data as CSV"],
  [/^\{\\rtf/, "a rich text document (RTF)", SAVE],
  [/^\xd0\xcf\x11\xe0/, "an old .xls workbook, or one with a password", "save it as .xlsx or CSV, without a password"],
  [/^PK\x03\x04.{26}mimetype.{0,64}application\/vnd\.oasis/s, "an OpenDocument file, such as .ods", SAVE],
  [/^PK\x03\x04(.*PK\x03\x04)?.{26}(word|ppt)\//s, "a Word or PowerPoint document", "copy its table into a workbook"],
  [/^PK\x03\x04(.*PK\x03\x04)?.{26}xl\/(_rels\/)?workbook\.bin/s, "a binary workbook (.xlsb)", SAVE],
  [/^PK\x03\x04.{26}Index\/[\w/-]+\.iwa/s, "a Numbers document", SAVE],
  [/^PK\x03\x04.{26}\w+\.npy/s, "a NumPy or SciPy archive (.npz)", "save a table as CSV, or counts as .h5ad"],
  [/^version https:\/\/git-lfs/, "a Git LFS pointer", "fetch the file itself with git lfs pull"],
  [/^\W*<(!doctype|html|\?xml)/i, "a web page or XML", "check its address, or save it as CSV"],
];
/* eslint-enable no-control-regex */

const HDF5_OFFSETS = [0, 512, 1024, 2048, 4096];
const TAR_OFFSET = 257;
const WORKBOOK_PART = /\[Content_Types\]\.xml|_rels\/|xl\/work|docProps\//;

export type Format = "text" | "market" | "workbook" | "parquet" | "hdf5" | "zip" | "tar";

export function isWebPage(head: string): boolean {
  return /^\W{0,64}<(!doctype html|!--|html|head|meta|body|script|title|div)/i.test(head);
}

/** `head` has a character for each of the first `HEAD_BYTES`, once any gzip is taken off. */
export function formatOf(head: string, refusal: Refusal): Format {
  // A tar archive starts with a file's name, which could pass for a signature.
  if (/^ustar(\0| {2}\0)/.test(head.slice(TAR_OFFSET))) return "tar";
  const other = OTHER_KINDS.find(([signature]) => signature.test(head));
  if (other) {
    const [, kind, ...remedies] = other;
    throw refusal(say`is ${fact("kind", kind, kind)}, which cannot be read. ${READABLE_KINDS}`, remedies);
  }
  // A page or, in a file without rows, the footer follows the signature. Both start with the same field.
  if (head.startsWith("PAR1\x15")) return "parquet";
  if (head.startsWith("PK\x03\x04")) return WORKBOOK_PART.test(head) ? "workbook" : "zip";
  if (HDF5_OFFSETS.some((offset) => head.startsWith("\x89HDF\r\n\x1a\n", offset))) return "hdf5";
  return /^\W*%MatrixMarket/i.test(head) ? "market" : "text";
}

export type TableFormat = Exclude<Format, "hdf5" | "zip" | "tar">;

/** The format of a file that should hold one table. */
export function tableFormatOf(name: string, head: string, refusal: Refusal): TableFormat {
  const asCounts = inCode("read it with readCounts");
  if (R_SIGNATURE.test(head)) {
    throw refusal("is an R file (.rds or .RData), not a table.", [asCounts, "in R, save a table with write.csv"]);
  }
  const format = formatOf(head, refusal);
  if (format === "hdf5") throw refusal("is an HDF5 file, not a table.", [asCounts, "export the table as CSV"]);
  if (format === "tar") throw refusal("is a tar archive, not a table.", ["unpack it", asCounts]);
  // A workbook's parts may come in any order, so only its reader can tell that a zip file is none.
  if (format === "zip") return "workbook";
  return format === "text" && /\.mtx(\.gz)?$/i.test(name) ? "market" : format;
}
