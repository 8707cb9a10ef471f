// The folders that aligners write: a Matrix Market file, with a list of features and a list of cells beside it.
import { baseName, folderName, refusalOf, type SourceFile } from "../source/file.js";

const ROLES = ["matrix", "features", "barcodes"] as const;

type Role = (typeof ROLES)[number];

/** How the name of each file ends, before any `.gz`. Of several that are there, the earlier is read. */
export interface FolderLayout extends Record<Role, string[]> {
  maker: "10x" | "Parse" | "alevin-fry" | "kallisto";
  cellsIn: "rows" | "columns";
  /** A fourth file, with a symbol for each id. */
  symbols?: string[];
  /** The matrices that add up to the counts, where no matrix of their sum was written. */
  parts?: string[];
  /** What usually comes before the endings. */
  usualPrefix?: string;
}

/** STARsolo, BD Rhapsody and DRAGEN write this one too. Cell Ranger 3 renamed genes.tsv. */
export const TENX: FolderLayout = {
  maker: "10x",
  cellsIn: "columns",
  matrix: ["matrix.mtx"],
  features: ["features.tsv", "genes.tsv"],
  barcodes: ["barcodes.tsv"],
};

/** What `kb count --workflow nac` writes. A read within one exon is ambiguous, so no part can stand for the counts. */
const NAC_PARTS = [".mature.mtx", ".nascent.mtx", ".ambiguous.mtx"];

export const LAYOUTS: FolderLayout[] = [
  TENX,
  {
    maker: "Parse",
    cellsIn: "rows",
    matrix: ["count_matrix.mtx", "DGE.mtx"],
    features: ["all_genes.csv", "genes.csv"],
    barcodes: ["cell_metadata.csv"],
  },
  {
    maker: "alevin-fry",
    cellsIn: "rows",
    matrix: ["quants_mat.mtx"],
    features: ["quants_mat_cols.txt"],
    barcodes: ["quants_mat_rows.txt"],
  },
  {
    maker: "kallisto",
    cellsIn: "rows",
    matrix: [".mtx", ".total.mtx", ".cell.mtx", ".nucleus.mtx", ...NAC_PARTS],
    parts: NAC_PARTS,
    features: [".genes.txt"],
    barcodes: [".barcodes.txt"],
    symbols: [".genes.names.txt"],
    usualPrefix: "cells_x_genes",
  },
];

export interface MatrixFiles extends Record<Role, SourceFile> {
  layout: FolderLayout;
  symbols?: SourceFile;
  /** Further matrices of the same cells and features, to be added to the first. */
  addends?: SourceFile[];
}

/** A matrix, and those of its companions that are there. */
export interface FoundMatrix extends Partial<MatrixFiles> {
  layout: FolderLayout;
  matrix: SourceFile;
  /** What the names of its files start with. */
  prefix: string;
  /** Its place in the layout's list of matrices. */
  rank: number;
}

function withGzip(endings: string[]): string[] {
  return endings.flatMap((ending) => [`${ending}.gz`, ending]);
}

/** DRAGEN 4.2 has one list of genes for both of its matrices, under the prefix of the raw one. */
function unfiltered(prefix: string): string {
  return prefix.replace(/(?<=\.scRNA\.)filtered\.$/i, "");
}

/** The names that the files of a layout may have. */
export function fileNamesOf(layout: FolderLayout, prefix = layout.usualPrefix ?? ""): string[] {
  const own = [...ROLES.flatMap((role) => layout[role]), ...(layout.symbols ?? [])].map((name) => prefix + name);
  return withGzip([...new Set([...own, ...layout.features.map((name) => unfiltered(prefix) + name)])]);
}

/** What comes before the longest of these endings that a name has. */
export function prefixOf(name: string, endings: string[]): string | undefined {
  const found = withGzip(endings).filter((ending) => name.toLowerCase().endsWith(ending.toLowerCase()));
  return found.length > 0 ? baseName(name).slice(0, -Math.max(...found.map(({ length }) => length))) : undefined;
}

export function isMatrixName(name: string): boolean {
  return /\.mtx(\.gz)?$/i.test(name);
}

export function isPartOfLayout(name: string): boolean {
  return LAYOUTS.some((layout) =>
    fileNamesOf(layout, "").some((end) => name.toLowerCase().endsWith(end.toLowerCase())),
  );
}

/** The matrices among some files. Each has the layout for which it has the most companions. */
export function findMatrices(files: SourceFile[]): FoundMatrix[] {
  const keyOf = (folder: string, name: string): string => folder + name.toLowerCase();
  const byKey = new Map(files.map((file) => [keyOf(folderName(file.name), baseName(file.name)), file]));

  function readAs(layout: FolderLayout, matrix: SourceFile): FoundMatrix[] {
    const prefix = prefixOf(matrix.name, layout.matrix);
    if (prefix === undefined) return [];
    const find = (endings: string[] = [], start = prefix): SourceFile | undefined =>
      withGzip(endings)
        .map((ending) => byKey.get(keyOf(folderName(matrix.name), start + ending)))
        .find(Boolean);
    // Of a file and its gzipped twin, only one counts.
    const rank = layout.matrix.findIndex((ending) => find([ending]) === matrix);
    const features = find(layout.features) ?? find(layout.features, unfiltered(prefix));
    const [barcodes, symbols] = [find(layout.barcodes), find(layout.symbols)];
    // Any Matrix Market file has kallisto's ending, so that alone says nothing.
    if (rank < 0 || (layout.maker === "kallisto" && !features && !barcodes)) return [];
    return [{ layout, matrix, prefix, rank, features, barcodes, symbols }];
  }

  const companions = ({ features, barcodes }: FoundMatrix): number => (features ? 1 : 0) + (barcodes ? 1 : 0);
  return files
    .filter(({ name }) => isMatrixName(name))
    .flatMap((matrix) =>
      LAYOUTS.flatMap((layout) => readAs(layout, matrix))
        .sort((a, b) => companions(b) - companions(a) || a.prefix.length - b.prefix.length)
        .slice(0, 1),
    );
}

export function requireCompanions(caller: string, found: FoundMatrix): MatrixFiles {
  const { layout, matrix, prefix, features, barcodes, symbols } = found;
  if (features && barcodes) return { layout, matrix, features, barcodes, symbols };
  const problem = `has no ${prefix}${layout[features ? "barcodes" : "features"][0]} beside it.`;
  const names = ROLES.map((role) => (layout.usualPrefix ?? "") + layout[role][0]).join(", ");
  const rule = `A matrix from ${layout.maker} is three files, gzipped or not: ${names}.`;
  throw refusalOf(caller, matrix.name)(`${problem} ${rule}`, [], "file-access");
}
