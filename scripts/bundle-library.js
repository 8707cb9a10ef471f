// Writes the JavaScript of build/lib, and the command. It is a few large files, since Node spends most of a cold start on
// opening small ones. Bundlers take the same files, and drop each declaration that an app does not use.
import { readFileSync, rmSync } from "node:fs";
import { relative } from "node:path";
import { build } from "esbuild";
import { writeFiles } from "./bundle-for-browsers.js";
import { inAscii } from "./in-ascii.js";
import { markedPure } from "./mark-pure.js";

/** esbuild keeps the whole of a namespace that is exported again, as `is` is, but only what is used of an imported one. */
const importRulesDirectly = {
  name: "import-rules-directly",
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      loader: "ts",
      contents: readFileSync(path, "utf8").replace(
        /^(import \{[^}]*?)\bis\b,?([^}]*\} from "(.*\/core)\/index\.js";)$/m,
        '$1$2 import * as is from "$3/rules.js";',
      ),
    }));
  },
};

/** The modules that package.json names, by their paths within both src and build/lib, without an extension. */
export function libraryEntries({ exports, imports }) {
  const targets = Object.values({ ...exports, ...imports }).flatMap((target) => [target.node, target.default]);
  return targets.flatMap((path) => /^\.\/build\/lib\/(.*)\.js$/.exec(path)?.[1] ?? []);
}

/** esbuild imports chunks for their effects alone, in case they have any, and then warns apps that they have none. */
function withoutBareImports(code) {
  return code.replace(/\bimport\s*"\.[^"]*\.js";/g, "");
}

export async function bundleLibrary(manifest) {
  const library = libraryEntries(manifest).map((name) => ({ in: `src/${name}.ts`, out: `lib/${name}` }));
  const { outputFiles } = await build({
    entryPoints: [...library, { in: "src/cli/main.ts", out: "node/cli/main" }],
    outdir: "build",
    chunkNames: "lib/chunks/[name]-[hash]",
    write: false,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    target: "es2023",
    // Parsing is most of what is left of that start. Names stay, for stack traces and profiles.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 120,
    // Whoever runs or bundles the library chooses among the last three.
    external: [...Object.keys(manifest.dependencies), "#packed/*", "#dom", "#painter"],
    plugins: [importRulesDirectly],
  });
  rmSync("build/node", { recursive: true, force: true });
  const files = outputFiles.map(({ path, text }) => [
    relative("build", path),
    inAscii(markedPure(withoutBareImports(text))),
  ]);
  writeFiles("build", files);
}
