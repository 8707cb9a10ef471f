// The licences that must travel with a bundle.
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const readManifest = (folder) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The notice of each package that esbuild's `metafile` shows in its output. */
export function notices({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []));
  // A package's files may hold its dependencies, unseen by esbuild. A set's loop also visits what is added meanwhile.
  for (const folder of folders) {
    for (const name of Object.keys(readManifest(folder).dependencies ?? {})) {
      folders.add([`${folder}/node_modules/${name}`, `node_modules/${name}`].find(existsSync));
    }
  }
  // The kernels hold parts of AssemblyScript's standard library.
  if (inputs.some((path) => path.startsWith("build/"))) folders.add("node_modules/assemblyscript");
  return [...folders].sort().map(notice);
}

/** What a package should have said, and does not, is in scripts/licences. */
function notice(folder) {
  const { name, version, license } = readManifest(folder);
  const own = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const paths = [...own.map((file) => join(folder, file)), `scripts/licences/${name}.txt`].filter(existsSync);
  const texts = paths.map((path) => readFileSync(path, "utf8").trim());
  return `${name} ${version}\n\n${texts.join("\n\n") || license}\n`;
}
