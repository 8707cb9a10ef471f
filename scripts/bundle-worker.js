// Bundles the program of createWorker() and its large readers. Each script is written as a string, which any bundler can
// carry, and which `eigengene copy worker` makes a file of.
import { writeFileSync } from "node:fs";
import { build } from "esbuild";
import { notices } from "./notices.js";
import { withPackedReaders, writePacked } from "./packed.js";

const ENTRY_POINTS = ["./src/index.ts", "./src/io.ts", "./src/cells.ts"];

/** Imported on demand by the library, but too small and too often needed to be worth a request. */
const BUILT_IN = ["fflate"];

const SCRIPT = { bundle: true, minify: true, format: "iife", write: false, metafile: true, logLevel: "error" };

/** Turns the dynamic import of a package into a call of loadPackage, and notes its specifier under a file's name. */
function deferPackages(specifiers) {
  return {
    name: "defer-packages",
    setup(bundler) {
      bundler.onResolve({ filter: /^[@a-z]/ }, ({ kind, path }) => {
        if (kind !== "dynamic-import" || BUILT_IN.includes(path)) return undefined;
        const name = path.replace(/^@|\/src|(\/index)?\.js$/g, "").replaceAll("/", "-");
        specifiers.set(name, path);
        return { path: name, namespace: "deferred" };
      });
      // import() takes a module that exports `then` for a promise, and gives what that resolves to.
      bundler.onLoad({ filter: /./, namespace: "deferred" }, ({ path }) => ({
        resolveDir: ".",
        contents: `import { loadPackage } from "./src/worker/program/packages.ts";
          export const then = (resolve, reject) => loadPackage("${path}").then(resolve, reject);`,
      }));
    },
  };
}

/** Leaves a mark in the script where the text of a packed module belongs. */
const markPacked = {
  name: "mark-packed",
  setup(bundler) {
    bundler.onResolve({ filter: /^#packed\// }, ({ path }) => ({ path: path.split("/")[1], namespace: "packed" }));
    bundler.onLoad({ filter: /./, namespace: "packed" }, ({ path }) => ({
      contents: `export const text = "<packed ${path}>";`,
    }));
  },
};

/** Writes a module that joins the script's text with that of the packed modules at its marks. */
function writeScript(name, { outputFiles, metafile }) {
  const comments = notices(metafile).map((notice) => `/*! ${notice.replaceAll("*/", "* /")}*/\n`);
  const imports = [];
  const literal = JSON.stringify(outputFiles[0].text + comments.join("")).replace(/<packed (\w+)>/g, (_, packed) => {
    imports.push(`import { text as ${packed} } from "./${packed}.js";\n`);
    return `" + ${packed} + "`;
  });
  writePacked(`worker-${name}`, `${imports.join("")}export const text = ${literal};\n`);
}

async function exportedNames() {
  const contents = ENTRY_POINTS.map((path) => `export * from "${path}";`).join("");
  const options = { ...SCRIPT, format: "esm", minify: false, packages: "external" };
  const { metafile } = await build({ ...options, stdin: { contents, resolveDir: "." } });
  return Object.values(metafile.outputs)[0].exports;
}

function writeCatalog(functionNames, packageNames) {
  const loaders = packageNames.map((name) => `  "${name}": () => import("#packed/worker-${name}"),\n`);
  writeFileSync(
    "build/generated/worker-catalog.js",
    `export const functionNames = ${JSON.stringify(functionNames)};\nexport const packages = {\n${loaders.join("")}};\n`,
  );
  writeFileSync(
    "build/generated/worker-catalog.d.ts",
    "export const functionNames: string[];\nexport const packages: Record<string, () => Promise<{ text: string }>>;\n",
  );
}

export async function bundleWorker() {
  const specifiers = new Map();
  const plugins = [deferPackages(specifiers)];
  const program = await build({ ...SCRIPT, entryPoints: ["src/worker/program/main.ts"], plugins });
  writeScript("program", program);

  for (const [name, specifier] of specifiers) {
    const reader = {
      entryPoints: [specifier],
      globalName: "eigengenePackage",
      plugins: [withPackedReaders, markPacked],
    };
    writeScript(name, await build({ ...SCRIPT, ...reader }));
  }
  writeCatalog(await exportedNames(), [...specifiers.keys()].sort());
}
