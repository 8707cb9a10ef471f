// The package's own files, which commands serve or copy.
import { readdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, relative, sep } from "node:path";
import { packages } from "#generated/worker-catalog";
import { workerSource } from "#generated/worker-source";

/** Contents by their paths, which have forward slashes. */
export type Files = Map<string, Buffer>;

export function packagePath(path: string): string {
  return join(dirname(createRequire(import.meta.url).resolve("eigengene/package.json")), path);
}

/** All the files within a folder of the package, with `prefix` before their paths. */
export function packageFiles(folder: string, prefix = ""): Files {
  const root = packagePath(folder);
  const files = readdirSync(root, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = files.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [prefix + relative(root, path).replaceAll(sep, "/"), readFileSync(path)]));
}

/** The workbench as a static site. The package holds the library and the examples once, so they are gathered here. */
export function workbenchFiles(): Files {
  return new Map([
    ...packageFiles("build/browser"),
    ...packageFiles("build/workbench-page"),
    ...packageFiles("examples/pbmc700", "examples/pbmc700/"),
    ...[...packageFiles("examples/data", "examples/")].filter(([path]) => path.endsWith(".csv")),
  ]);
}

/** The workers' scripts as the files that a `workerUrl` leads to. Each ends with the licences of the libraries in it. */
export async function workerFiles(): Promise<Files> {
  const files: Files = new Map([
    ["LICENSE.txt", readFileSync(packagePath("LICENSE"))],
    ["worker-thread.js", Buffer.from(workerSource)],
  ]);
  const scripts = { ...packages, worker: () => import("#packed/worker-program") };
  for (const [name, load] of Object.entries(scripts)) files.set(`${name}.js`, Buffer.from((await load()).text));
  return files;
}
