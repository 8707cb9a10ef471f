import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The path of a file or folder of the installed package. */
export function inPackage(...names: string[]): string {
  return join(dirname(createRequire(import.meta.url).resolve("eigengene/package.json")), ...names);
}
