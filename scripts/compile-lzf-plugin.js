// Compiles assembly/lzf-plugin.ts to a shared library for Emscripten.
import { readFileSync } from "node:fs";

const SOURCE_PATH = "assembly/lzf-plugin.ts";

/** The section that marks a module as a shared library. It asks for no memory and no table slots of its own. */
const DYLINK_SECTION = Buffer.from("\x00\x0f\x08dylink.0\x01\x04\x00\x00\x00\x00", "latin1");
const PREAMBLE_BYTES = 8;

export async function compileLzfPlugin() {
  const { default: asc } = await import("assemblyscript/asc");
  const options = { optimizeLevel: 3, runtime: "stub", importMemory: true, noExportMemory: true };
  const { error, binary, stderr } = await asc.compileString(readFileSync(SOURCE_PATH, "utf8"), options);
  if (error) throw new Error(stderr.toString());
  const plugin = Buffer.concat([binary.subarray(0, PREAMBLE_BYTES), DYLINK_SECTION, binary.subarray(PREAMBLE_BYTES)]);
  return { plugin: [...plugin], inputs: [SOURCE_PATH, "scripts/compile-lzf-plugin.js"] };
}
