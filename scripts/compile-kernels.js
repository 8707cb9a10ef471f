// Compiles assembly/ and writes it, with the layout and the TypeScript type of each kernel's job, to build/generated.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { compileLzfPlugin } from "./compile-lzf-plugin.js";

const MODULE_PATH = "build/generated/kernels.js";

const ARRAY_TYPES = {
  f64: "Float64Array",
  f32: "Float32Array",
  i32: "Int32Array",
  u32: "Uint32Array",
  u16: "Uint16Array",
  u8: "Uint8Array",
};
const SCALAR_TYPES = { f64: "number", f32: "number", i32: "number", u32: "number", bool: "boolean" };

/** The memory layout and the TypeScript type of an `@unmanaged` class. */
function describeStruct(struct) {
  const fields = [...struct.members.values()]
    .map((member) => member.instance)
    .filter((property) => property?.isField)
    .map((field) => ({ name: field.name, offset: field.memoryOffset, ...describeField(struct, field) }));
  return {
    layout: {
      bytes: struct.nextMemoryOffset,
      fields: fields.map(({ name, offset, layout }) => ({ name, offset, type: layout })),
    },
    type: `{ ${fields.map(({ name, type }) => `readonly ${name}: ${type}`).join("; ")} }`,
  };
}

function describeField(struct, { name, type }) {
  const target = type.getClass();
  if (target && target.prototype.name !== "Pointer") return describeStruct(target);
  const element = String(target ? target.typeArguments[0] : type);
  if (target && element in ARRAY_TYPES) return { layout: "pointer", type: `Pointer<${ARRAY_TYPES[element]}>` };
  if (!target && element in SCALAR_TYPES) return { layout: element, type: SCALAR_TYPES[element] };
  throw new Error(`${struct.name}.${name}: the host cannot pass a field of type ${type}`);
}

function describeKernel({ name, signature }) {
  const [job, task] = signature.parameterTypes.map((type) => type.getClass());
  if (!job || signature.parameterTypes.length !== (task?.name === "Task" ? 2 : 1)) {
    throw new Error(`${name}: a kernel takes (job) or (job, task: Task)`);
  }
  return { name, parallel: Boolean(task), ...describeStruct(job) };
}

async function compile() {
  const { default: asc } = await import("assemblyscript/asc");
  const { CommonFlags } = await import("assemblyscript");
  let program;
  let kernels;
  let binary;
  const describeExports = {
    afterInitialize: (initialized) => void (program = initialized),
    afterCompile() {
      const exported = (element) => element.signature && element.is(CommonFlags.ModuleExport);
      kernels = [...program.instancesByName.values()].filter(exported).map(describeKernel);
    },
  };
  // Function names make a profile readable, and cost download size.
  const names = process.env.KERNEL_NAMES ? ["--debug"] : [];
  const { error } = await asc.main(["--config", "asconfig.json", "--outFile", "kernels.wasm", ...names], {
    stderr: process.stderr,
    transforms: [describeExports],
    writeFile: (_, contents) => void (binary = Buffer.from(contents)),
  });
  if (error) throw error;
  return { kernels, binary };
}

/** Where the binary says that its memory is shared. Clearing that one bit gives the build for unshared memory. */
function findMemoryFlags(binary) {
  const memoryImport = Buffer.from("\x03env\x06memory\x02", "latin1");
  const start = binary.indexOf(memoryImport);
  if (start < 0) throw new Error("the kernels import no memory");
  return start + memoryImport.length;
}

function declarations(kernels) {
  const jobs = (chosen) => chosen.map(({ name, type }) => `  ${name}: ${type};`).join("\n");
  return `export interface Pointer<T> { readonly address: number; readonly view: T }
export type FieldLayout = "pointer" | ${Object.keys(SCALAR_TYPES)
    .map((name) => `"${name}"`)
    .join(" | ")} | Layout;
export interface Layout { readonly bytes: number; readonly fields: readonly { name: string; offset: number; type: FieldLayout }[] }
export interface SerialJobs {\n${jobs(kernels.filter(({ parallel }) => !parallel))}\n}
export interface ParallelJobs {\n${jobs(kernels.filter(({ parallel }) => parallel))}\n}
export const layouts: Record<keyof SerialJobs | keyof ParallelJobs, Layout>;
export const memoryFlagsOffset: number;
export const base64: string;
`;
}

function hashOfInputs() {
  const sources = readdirSync("assembly", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const hash = createHash("sha256").update(process.env.KERNEL_NAMES ?? "");
  const settings = ["asconfig.json", import.meta.filename, "scripts/compile-lzf-plugin.js"];
  for (const path of [...sources.sort().map((source) => `assembly/${source}`), ...settings]) {
    hash.update(readFileSync(path));
  }
  return hash.digest("hex");
}

/** Does nothing where the output is up to date, since the optimiser is the slow part of a build. */
export async function compileKernels() {
  const stamp = `// Generated from assembly/ (${hashOfInputs()}).\n`;
  if (existsSync(MODULE_PATH) && readFileSync(MODULE_PATH, "utf8").startsWith(stamp)) return;

  await compileLzfPlugin();
  const { kernels, binary } = await compile();
  const constants = {
    layouts: Object.fromEntries(kernels.map(({ name, layout }) => [name, layout])),
    memoryFlagsOffset: findMemoryFlags(binary),
    base64: binary.toString("base64"),
  };
  const lines = Object.entries(constants).map(([name, value]) => `export const ${name} = ${JSON.stringify(value)};\n`);
  writeFileSync("build/kernels.wasm", binary);
  writeFileSync("build/generated/kernels.d.ts", declarations(kernels));
  writeFileSync(MODULE_PATH, stamp + lines.join(""));
}
