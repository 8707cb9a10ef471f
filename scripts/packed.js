// The large things that the package holds once, each as a module that exports one string, `text`. A string is what every
// bundler, page and worker can carry. They lie within build/browser, which must be whole in itself; all else imports
// them from there as "#packed/NAME".
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { Zstd } from "numcodecs";

const PACKED_FOLDER = "build/browser/packed";

/** Higher levels take longer and gain nothing here. */
const ZSTD_LEVEL = 19;

/** Emscripten writes a zero as a character beyond 255. */
const fromCharacters = (text) => Buffer.from(text.replace(/[^\0-\xff]/g, "\0"), "latin1");
const fromBase64 = (text) => Buffer.from(text, "base64");

/** The dependencies that have WebAssembly inside their code, as the one argument of a call. */
const READERS = [
  {
    name: "hdf5",
    path: "h5wasm/dist/esm/hdf5_util.js",
    call: /binaryDecode\(('.*')\)(?=\}function getBinarySync)/s,
    decode: fromCharacters,
  },
  { name: "blosc", path: "numcodecs/dist/blosc.js", call: /__toBinary\(("[^"]*")\)/, decode: fromBase64 },
  { name: "zstd", path: "numcodecs/dist/zstd.js", call: /__toBinary\(("[^"]*")\)/, decode: fromBase64 },
];

/** `code` declares `text`. */
export function writePacked(name, code) {
  writeFileSync(`${PACKED_FOLDER}/${name}.js`, code);
}

/** Writes bytes as src/plot/saving/unpack.ts reads them. Bundlers keep the comment with the licence. */
export async function packBytes(name, bytes, licence) {
  const base64 = Buffer.from(await new Zstd(ZSTD_LEVEL).encode(bytes)).toString("base64");
  writePacked(name, `${licence ? `/*! ${licence} */\n` : ""}export const text = "${base64}";\n`);
}

export async function packReaders() {
  rmSync(PACKED_FOLDER, { recursive: true, force: true });
  mkdirSync(PACKED_FOLDER, { recursive: true });
  writeFileSync("build/generated/packed.d.ts", "export const text: string;\n");
  for (const { name, path, call, decode } of READERS) {
    const [, literal = "''"] = call.exec(readFileSync(`node_modules/${path}`, "utf8")) ?? [];
    const binary = decode(runInNewContext(literal));
    if (!WebAssembly.validate(binary)) throw new Error(`${path} no longer holds its WebAssembly where it did`);
    await packBytes(name, binary);
  }
}

/** An esbuild plugin that has each of those dependencies import its WebAssembly from the packed module. */
export const withPackedReaders = {
  name: "packed-readers",
  setup(bundler) {
    for (const { name, path, call } of READERS) {
      bundler.onLoad({ filter: new RegExp(`${path.replaceAll("/", ".")}$`) }, (file) => ({
        contents: `import { text as packedText } from "#packed/${name}";
          import { unpack } from ${JSON.stringify(resolve("src/plot/saving/unpack.ts"))};
          ${readFileSync(file.path, "utf8").replace(call, "unpack(packedText)")}`,
      }));
    }
  },
};
