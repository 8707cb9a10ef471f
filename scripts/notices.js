// The licences that must travel with a bundle.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The notice of each package that esbuild's `metafile` shows in its output. */
export function notices({ outputs }) {
  const inputs = Object.values(outputs).flatMap((output) => Object.keys(output.inputs));
  const folders = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  // The kernels hold parts of AssemblyScript's standard library.
  if (inputs.some((path) => path.startsWith("build/"))) folders.push("node_modules/assemblyscript");
  return [...new Set(folders)].sort().map(notice);
}

function notice(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const files = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  const texts = files.map((file) => readFileSync(join(folder, file), "utf8").trim());
  return `${name} ${version}\n\n${texts.join("\n\n") || license}\n`;
}
