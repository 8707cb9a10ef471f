import { execFileSync } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";

/** The path of a synthetic 10x folder, which is made on first use and kept in build/. `extras` are the generator's flags. */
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
