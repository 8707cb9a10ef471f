import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";

/** The columns of a table without quotes, by name. */
export function readColumns(path, separator) {
  const [header, ...lines] = readFileSync(path, "utf8").split("\n").slice(0, -1);
  const rows = lines.map((line) => line.split(separator));
  return Object.fromEntries(header.split(separator).map((name, column) => [name, rows.map((row) => row[column])]));
}

/** The columns of a synthetic folder's truth.tsv, for these barcodes or else for all. */
export function readTruth(folder, barcodes) {
  const truth = readColumns(join(folder, "truth.tsv"), "\t");
  if (!barcodes) return truth;
  const rowOf = new Map(truth.barcode.map((barcode, row) => [barcode, row]));
  const rows = barcodes.map((barcode) => rowOf.get(barcode));
  return Object.fromEntries(Object.entries(truth).map(([name, column]) => [name, rows.map((row) => column[row])]));
}

/**
 * The path of a synthetic 10x folder or study, which is made on first use and kept in build/. `extras` are the generator's
 * flags, such as "rare" or "samples=8".
 */
export function syntheticCounts(cells, ...extras) {
  const folder = join(import.meta.dirname, "..", "..", "build", ["counts", cells, ...extras].join("-"));
  if (!existsSync(folder)) {
    const generator = join(import.meta.dirname, "..", "make-counts.js");
    const flags = ["--cells", String(cells), ...extras.map((extra) => `--${extra}`)];
    execFileSync(process.execPath, [generator, `${folder}.partial`, ...flags], { stdio: "inherit" });
    renameSync(`${folder}.partial`, folder);
  }
  return folder;
}
