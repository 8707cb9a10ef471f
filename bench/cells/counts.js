import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";

/** The path of a synthetic 10x folder of so many cells, which is made on first use and kept in build/. */
export function syntheticCounts(cells) {
  const folder = join(import.meta.dirname, "..", "..", "build", `counts-${cells}`);
  if (!existsSync(folder)) {
    const generator = join(import.meta.dirname, "..", "make-counts.js");
    execFileSync(process.execPath, [generator, `${folder}.partial`, "--cells", String(cells)], { stdio: "inherit" });
    renameSync(`${folder}.partial`, folder);
  }
  return folder;
}
