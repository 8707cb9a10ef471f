import { element } from "./element.js";

/** Long enough for a browser that first asks where to save. */
const KEEP_MILLISECONDS = 60_000;

/** Saves text or bytes as a file. */
export function download(name: string, content: string | Blob): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_MILLISECONDS);
}

/** What the names of a file's results start with. Any other ending, as in "run.2", is part of the name. */
export function fileStem(name: string): string {
  return name.replace(/(\.(csv|tsv|txt|xlsx|parquet|h5|h5ad|loom|rds|rda|rdata|zarr|tar))?(\.gz|\.tgz|\.zip)?$/i, "");
}
