// Bundles what a page loads as it is: some entry points, all that they need, and the licences.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix, relative, sep } from "node:path";
import { build } from "esbuild";
import { notices } from "./notices.js";
import { withPackedReaders } from "./packed.js";

const NOTICES = "THIRD-PARTY-NOTICES.txt";

/** fontkit reads WOFF2 with it. The only font here is TrueType, and Brotli's dictionary is a fifth of the PDF writer. */
const withoutBrotli = {
  name: "without-brotli",
  setup(bundler) {
    bundler.onLoad({ filter: /node_modules.brotli.decompress\.js$/ }, () => ({ contents: "export let decompress;" }));
  },
};

/**
 * The files of one folder, by their paths within it. `entryPoints` are as esbuild takes them. What the library imports
 * lazily stays a chunk of its own, and the packed modules are expected in the subfolder `packed`.
 */
export async function bundleForBrowsers(entryPoints) {
  const outdir = "build/unwritten";
  const { metafile, outputFiles } = await build({
    entryPoints,
    loader: { ".html": "copy", ".svg": "copy" },
    outdir,
    write: false,
    chunkNames: "chunks/[name]-[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    format: "esm",
    charset: "utf8",
    external: ["#packed/*"],
    plugins: [withPackedReaders, withoutBrotli],
    banner: { js: `/*! eigengene, MIT licence. For the libraries within, see ${NOTICES}. */` },
    metafile: true,
  });
  // A copy travels without the package, and so without its licence.
  const licences = [`eigengene\n\n${readFileSync("LICENSE", "utf8")}`, ...notices(metafile)];
  const files = new Map([[NOTICES, licences.join(`\n${"=".repeat(80)}\n\n`)]]);
  for (const output of outputFiles) {
    const path = relative(outdir, output.path).replaceAll(sep, "/");
    const packed = posix.relative(posix.dirname(path), "packed");
    files.set(path, output.text.replace(/"#packed\/([\w-]+)"/g, `"./${packed}/$1.js"`));
  }
  return files;
}

export function writeFiles(folder, files) {
  for (const [path, text] of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), text);
  }
}
