// A study of three samples on disk, for the commands.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { GENE_NAMES, GENES, simulator } from "./cells.js";
import { listEntries, marketText } from "./counts.js";
import { temporaryFolder } from "./folders.js";

/** Gives a folder with samples.csv. The samples' folders have names that a shell would act on, and share their barcodes. */
export function writeStudy(sizes = [200, 120, 80]) {
  const folder = temporaryFolder();
  const { ofTypes, shift } = simulator();
  const names = ["a b", "$(touch c)", "d;'e"];
  for (const name of names) {
    const cells = ofTypes(sizes, { batch: shift(0.2), depth: 500 });
    const entries = listEntries({ cols: GENES, data: cells.flatMap(({ counts }) => counts) });
    const files = {
      "matrix.mtx": marketText(GENES, cells.length, entries),
      "barcodes.tsv": cells.map((_, cell) => `C${cell}\n`).join(""),
      "features.tsv": GENE_NAMES.map((gene) => `${gene}\t${gene}\tGene Expression\n`).join(""),
    };
    mkdirSync(join(folder, "counts", name), { recursive: true });
    for (const [file, text] of Object.entries(files)) writeFileSync(join(folder, "counts", name, file), text);
  }
  const rows = names.map((name, at) => `s${at},counts/${name},${at > 0 ? "treated" : "control"}\n`);
  writeFileSync(join(folder, "samples.csv"), `sample,path,condition\n${rows.join("")}`);
  return folder;
}

/** For a study of `writeStudy`. */
export const QUICK = "--min-genes 50 --variable-genes 150 --components 8 --max-iter 30".split(" ");

/** What a run has left in its folder: the names, and the checksums of all results but the report, which tells the times. */
export function resultsIn(out) {
  const { files, notes, warnings, verdicts, pcaVariance } = JSON.parse(readFileSync(join(out, "run.json"), "utf8"));
  return { names: readdirSync(out), files: { ...files, "report.html": "" }, notes, warnings, verdicts, pcaVariance };
}
