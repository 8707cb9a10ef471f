// The files in a folder, a list or an archive that may hold the counts, and what their paths say of them.
import { R_ENDING } from "../r/content.js";
import { baseName, folderName, type SourceFile } from "../source/file.js";
import { findMatrices, type FoundMatrix, isPartOfLayout } from "./layouts.js";

const STORE_ENDING = /\.((h5|hdf5|h5ad|loom)(\.gz)?|zarr\.zip)$/i;
const ARCHIVE_ENDING = /\.(tar|tar\.gz|tgz|zip)$/i;

/** Cell Ranger's name for a matrix, as a file or a folder. */
const TENX_NAME = /(sample_)?(filtered|raw)_(feature|gene)_bc_matri(x|ces)(_h5|_mex)?|cell_feature_matrix/i;

/** Cell Ranger's and DRAGEN's HDF5 files that hold no matrix of genes. */
const WITHOUT_GENES = /(molecule_?info|raw_probe_bc_matrix|feature_slice)\.h5$/i;

/** STARsolo has a folder for each way of counting. The earlier is preferred. */
const STARSOLO_FOLDERS = ["Gene", "GeneFull", "GeneFull_Ex50pAS", "GeneFull_ExonOverIntron", "Velocyto", "SJ"];

/** The folders that an aligner names, and not its user. */
const STANDARD_FOLDERS = [
  `outs|per_sample_outs|multi|count|binned_outputs|${TENX_NAME.source}`,
  `Solo\\.out|filtered|raw|${STARSOLO_FOLDERS.join("|")}`,
  "(DGE|counts)_(un)?filtered|af_quant|alevin",
];
const STANDARD_FOLDER = new RegExp(`^(${STANDARD_FOLDERS.join("|")})$`, "i");

/** A word that says whether empty droplets have been removed. */
const FILTERING = /(?:^|[-_. /])(filtered|unfiltered|raw)(?=$|[-_. /])/gi;

const GENOME_NAME = /^((hg|mm|rn|dm|ce|danRer)\d+|GRC[a-z]\d+)$/i;

export interface CountsCandidate {
  file: SourceFile;
  /** Absent for a file that holds everything by itself. */
  matrix?: FoundMatrix;
  /** From the folder that all the candidates share. */
  path: string;
  /** The file's name without its ending. */
  stem: string;
  /** What the user has named in its path. The forms of one sample's counts, such as raw and filtered, share it. */
  sample: string;
  /** The genome that its folder is named after, or `""`. */
  genome: string;
  filtering?: "filtered" | "raw";
  /** Among the forms of one sample with the same filtering, the lowest is read. */
  rank: number;
}

export function isStandardFolder(name: string): boolean {
  return STANDARD_FOLDER.test(name);
}

export function isStoreName(name: string): boolean {
  return STORE_ENDING.test(name);
}

/** macOS leaves a hidden twin of each file in archives and on foreign disks. */
function isTwin(name: string): boolean {
  return baseName(name).startsWith("._");
}

/** Whether a file may be needed, so that a reader of an archive can pass over the rest. */
export function mayHoldCounts(name: string): boolean {
  return (
    !isTwin(name) && (isPartOfLayout(name) || isStoreName(name) || ARCHIVE_ENDING.test(name) || R_ENDING.test(name))
  );
}

export function archivesAmong(files: SourceFile[]): SourceFile[] {
  return files.filter(({ name }) => ARCHIVE_ENDING.test(name) && !isStoreName(name) && !isTwin(name));
}

/** Without the hidden workspace that R leaves wherever it has run. */
export function rFilesAmong(files: SourceFile[]): SourceFile[] {
  return files.filter(({ name }) => R_ENDING.test(name) && !baseName(name).startsWith("."));
}

/** The matrices and stores among some files; if there are none, the archives; or else R's files, which may hold anything. */
export function findCandidates(files: SourceFile[]): CountsCandidate[] {
  const visible = files.filter(({ name }) => !isTwin(name));
  const matrices = findMatrices(visible);
  const stores = visible.filter(({ name }) => isStoreName(name) && !WITHOUT_GENES.test(name));
  const archives = matrices.length + stores.length > 0 ? [] : archivesAmong(files);
  const saved = matrices.length + stores.length + archives.length > 0 ? [] : rFilesAmong(files);
  const found: Pick<CountsCandidate, "file" | "matrix">[] = [
    ...matrices.map((matrix) => ({ file: matrix.matrix, matrix })),
    ...[...stores, ...archives, ...saved].map((file) => ({ file })),
  ];
  let root = folderName(found[0]?.file.name ?? "");
  for (const { file } of found) while (!file.name.startsWith(root)) root = folderName(root.slice(0, -1));
  return found.map(({ file, matrix }) => candidateOf(file, file.name.slice(root.length), matrix));
}

function candidateOf(file: SourceFile, path: string, matrix?: FoundMatrix): CountsCandidate {
  const trimmed = (text: string): string => text.replace(/^[-_. ]+|[-_. ]+$/g, "");
  const stem = trimmed(
    matrix?.prefix ?? baseName(path).replace(STORE_ENDING, "").replace(ARCHIVE_ENDING, "").replace(R_ENDING, ""),
  );
  const folders = path.split("/").slice(0, -1);
  const [parent = "", grandparent = ""] = file.name.split("/").reverse().slice(1);
  const isInGenome = matrix && (/_gene_bc_matrices(_mex)?$/.test(grandparent) || GENOME_NAME.test(parent));
  const named = (isInGenome ? folders.slice(0, -1) : folders).filter((folder) => !isStandardFolder(folder));
  const isUsual = matrix ? stem === matrix.layout.usualPrefix : isAlignersAnnData(file);
  const sample = [...named, isUsual ? "" : stem]
    .map((name) => trimmed(name.replace(TENX_NAME, "").replace(FILTERING, "")))
    .filter(Boolean);
  const word = [...path.matchAll(FILTERING)].at(-1)?.[1].toLowerCase();
  const counting = Math.max(0, ...folders.map((folder) => STARSOLO_FOLDERS.indexOf(folder)));
  return {
    file,
    matrix,
    path,
    stem,
    sample: sample.join("/"),
    genome: isInGenome ? parent : "",
    filtering: word === undefined ? undefined : word === "filtered" ? "filtered" : "raw",
    rank: counting + (matrix ? matrix.rank : isUsual ? -1 : 1),
  };
}

/** kallisto and Parse may write this beside their matrix. It has more in it, such as layers. */
function isAlignersAnnData({ name }: SourceFile): boolean {
  return /^(adata|anndata)\.h5ad$/.test(baseName(name));
}

/** Whether an aligner wrote it. Any other store that lies beside such a file is somebody's analysis of it. */
export function isFromAligner({ file, matrix }: CountsCandidate, all: CountsCandidate[]): boolean {
  if (matrix || TENX_NAME.test(baseName(file.name))) return true;
  const isBeside = ({ matrix }: CountsCandidate): boolean =>
    matrix !== undefined && matrix.layout.maker !== "10x" && folderName(matrix.matrix.name) === folderName(file.name);
  return isAlignersAnnData(file) && all.some(isBeside);
}
