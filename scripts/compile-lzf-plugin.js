// Compiles assembly/lzf-plugin.ts to a shared library for Emscripten, and writes it to build/generated.
import { readFileSync, writeFileSync } from "node:fs";

/** The section that marks a module as a shared library. It asks for no memory and no table slots of its own. */
const DYLINK_SECTION = Buffer.from("\x00\x0f\x08dylink.0\x01\x04\x00\x00\x00\x00", "latin1");
const PREAMBLE_BYTES = 8;

export async function compileLzfPlugin() {
  const { default: asc } = await import("assemblyscript/asc");
  const options = { optimizeLevel: 3, runtime: "stub", importMemory: true, noExportMemory: true };
  const { error, binary, stderr } = await asc.compileString(readFileSync("assembly/lzf-plugin.ts", "utf8"), options);
  if (error) throw new Error(stderr.toString());
  const plugin = Buffer.concat([binary.subarray(0, PREAMBLE_BYTES), DYLINK_SECTION, binary.subarray(PREAMBLE_BYTES)]);
  writeFileSync("build/generated/lzf-plugin.js", `export const lzfPlugin = Uint8Array.of(${plugin.join(",")});\n`);
  writeFileSync("build/generated/lzf-plugin.d.ts", "export const lzfPlugin: Uint8Array;\n");
}
