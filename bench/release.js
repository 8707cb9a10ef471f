// Version 0.1.0, where RELEASE names a folder in which that is checked out and built.
import { existsSync } from "node:fs";
import { join, resolve } from "node:path";

export const RELEASE = process.env.RELEASE && resolve(process.env.RELEASE);

/** A file that Node loads, in a built checkout: by default this one. */
export function builtFile(name, checkout = join(import.meta.dirname, "..")) {
  // Version 0.1.0 has the library in a build of its own for Node, where only the command is now.
  const folder = checkout === RELEASE || name.startsWith("cli/") ? "node" : "lib";
  const path = join(checkout, "build", folder, name);
  if (!existsSync(path)) throw new Error(`${path} is missing. Run npm ci in ${checkout}.`);
  return path;
}
