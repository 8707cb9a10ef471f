import { basename, dirname, resolve } from "node:path";
import { isStandardFolder } from "../../io/index.js";

/** The last part of the path that says something. A report or a site gets passed on, so it does not hold the whole path. */
export function dataSetName(source: string): string {
  let path = resolve(source);
  while (isStandardFolder(basename(path)) || /^samples?([._-]?sheet)?\.\w+$/i.test(basename(path))) {
    path = dirname(path);
  }
  return basename(path) || "Single cells";
}
