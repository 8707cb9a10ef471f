// Compiles each file of assembly/modules to a WebAssembly module, and writes build/generated/kernels.js: the modules, an
// export for each kernel, and the constants that the host shares. A bundler keeps only the modules of the kernels in use.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { transform } from "esbuild";
import { compileLzfPlugin } from "./compile-lzf-plugin.js";
import { describeKernel, SCALAR_TYPES } from "./describe-kernel.js";
import { fingerprint } from "./fingerprint.js";

const MODULES_FOLDER = "assembly/modules";
const CACHE_FOLDER = "build/kernels";
const COMPILERS = ["asconfig.json", "package-lock.json", "scripts/compile-kernels.js", "scripts/describe-kernel.js"];

/** Told that nothing lies below this address, the optimiser folds the constant in `pointer[1]` into its load. */
const FIRST_ADDRESS = 1024;

/** The modules share one memory, in which each has this much for its tables. Pages that nobody touches cost nothing. */
const STATIC_BYTES = 2 ** 14;

const staticBase = (number) => FIRST_ADDRESS + number * STATIC_BYTES;

/**
 * What `make` gave last time, unless the `setting` or a file that it listed as its `inputs` has changed since. The
 * optimiser is the slow part of a build.
 */
async function cached(name, setting, make) {
  const path = `${CACHE_FOLDER}/${name}.json`;
  const stampOf = ({ inputs }) => `${setting} ${fingerprint(...COMPILERS, ...inputs)}`;
  const known = existsSync(path) && JSON.parse(readFileSync(path, "utf8"));
  if (known && known.stamp === stampOf(known)) return known;
  const made = await make();
  writeFileSync(path, JSON.stringify({ ...made, stamp: stampOf(made) }));
  return made;
}

/** Runs the compiler, and gives the binary and the files that went into it. `inspect` sees it before it is optimised. */
async function runCompiler(flags, inspect) {
  const { default: asc } = await import("assemblyscript/asc");
  let program;
  let binary;
  const { error } = await asc.main([...flags, "--outFile", "out.wasm"], {
    stderr: process.stderr,
    transforms: [
      {
        afterInitialize: (initialized) => void (program = initialized),
        afterCompile: (module) => inspect?.(program, module),
      },
    ],
    writeFile: (_, contents) => void (binary = Buffer.from(contents)),
  });
  if (error) throw error;
  return { binary, inputs: program.sources.map((source) => source.normalizedPath).filter(existsSync) };
}

async function compileModule(name, number) {
  const { CommonFlags } = await import("assemblyscript");
  const flags = [`${MODULES_FOLDER}/${name}.ts`, "--config", "asconfig.json", "--memoryBase", `${staticBase(number)}`];
  // Function names make a profile readable, and cost download size.
  if (process.env.KERNEL_NAMES) flags.push("--debug");
  let kernels;
  const { binary, inputs } = await runCompiler(flags, (program, module) => {
    // The compiler takes this back wherever it is given a base for its memory.
    program.module.setLowMemoryUnused(true);
    const exported = (element) => element.signature && element.is(CommonFlags.ModuleExport);
    kernels = [...program.instancesByName.values()].filter(exported).map(describeKernel);
    // Threads share only numbers.
    for (const [index, { name, internalName }] of kernels.entries()) {
      module.removeExport(name);
      module.addFunctionExport(internalName, String(index));
    }
  });
  await checkStaticData(name, binary, staticBase(number + 1));
  writeFileSync(`${CACHE_FOLDER}/${name}.wasm`, binary);
  return { kernels, inputs };
}

async function checkStaticData(name, binary, end) {
  const memory = new WebAssembly.Memory({ initial: 16, maximum: 16, shared: true });
  await WebAssembly.instantiate(binary, { env: { memory } });
  if (new Uint8Array(memory.buffer, end).some(Boolean)) {
    throw new Error(`the tables of ${name} take more than ${STATIC_BYTES} bytes: raise STATIC_BYTES`);
  }
}

/** Has the compiler work out what assembly/constants.ts lists, in a module of its own. An enum becomes an object. */
async function readConstants() {
  // Not asconfig.json, which would ask for a shared memory.
  const flags = ["--config", "none", "--enable", "simd,threads", "--runtime", "stub", "--noAssert", "--use", "abort="];
  const { binary, inputs } = await runCompiler(["assembly/constants.ts", ...flags]);
  const { instance } = await WebAssembly.instantiate(binary);
  const constants = {};
  for (const [path, global] of Object.entries(instance.exports)) {
    if (!(global instanceof WebAssembly.Global)) continue;
    const [name, member] = path.split(".");
    constants[name] = member ? { ...constants[name], [member]: global.value } : global.value;
  }
  return { constants, inputs };
}

function declareConstant([name, value]) {
  if (typeof value === "number") return `export const ${name}: number;`;
  const members = Object.entries(value).map(([member, code]) => `${member} = ${code}`);
  return `export enum ${name} { ${members.join(", ")} }`;
}

/** Where the binary says that its memory is shared. Clearing that one bit gives the build for unshared memory. */
function findMemoryFlags(binary) {
  const memoryImport = Buffer.from("\x03env\x06memory\x02", "latin1");
  const start = binary.indexOf(memoryImport);
  if (start < 0) throw new Error("the kernels import no memory");
  return start + memoryImport.length;
}

/** Nothing here has a side effect, so all that is not used can be dropped. A layout is written once, and named. */
async function moduleSource(modules, constants) {
  const { alphabetOf, encodeBinary } = await importTypeScript("src/engine/binary-text.ts");
  const binaries = modules.map(({ name }) => readFileSync(`${CACHE_FOLDER}/${name}.wasm`));
  const alphabet = alphabetOf(Buffer.concat(binaries));
  const lines = [`const alphabet = ${JSON.stringify(alphabet)};`];
  const layoutNames = new Map();
  function nameLayout(layout) {
    const fields = () => Object.entries(layout).map(([name, type]) => `${name}: ${nameLayout(type)}`);
    const source = typeof layout === "string" ? JSON.stringify(layout) : `{ ${fields().join(", ")} }`;
    if (!layoutNames.has(source)) {
      layoutNames.set(source, `layout${layoutNames.size}`);
      lines.push(`const ${layoutNames.get(source)} = ${source};`);
    }
    return layoutNames.get(source);
  }

  for (const [number, { kernels }] of modules.entries()) {
    const text = JSON.stringify(encodeBinary(binaries[number], alphabet).text);
    const flags = findMemoryFlags(binaries[number]);
    lines.push(`const module${number} = { number: ${number}, memoryFlagsOffset: ${flags}, alphabet, text: ${text} };`);
    for (const [index, { name, layout }] of kernels.entries()) {
      const fields = `name: "${name}", module: module${number}, index: ${index}, layout: ${nameLayout(layout)}`;
      lines.push(`export const ${name} = { ${fields} };`);
    }
  }
  for (const [name, value] of Object.entries(constants)) lines.push(`export const ${name} = ${JSON.stringify(value)};`);
  return `${lines.join("\n")}\n`;
}

async function importTypeScript(path) {
  const { code } = await transform(readFileSync(path), { loader: "ts" });
  return import(`data:text/javascript,${encodeURIComponent(code)}`);
}

function declareKernel({ name, parallel }) {
  const kind = parallel ? "Parallel" : "Serial";
  return `export const ${name}: ${kind}Kernel<${kind}Jobs["${name}"]>;`;
}

function declarations(kernels, constants) {
  const jobs = (chosen) => chosen.map(({ name, type }) => `  ${name}: ${type};`).join("\n");
  return `export interface Pointer<T> { readonly address: number; readonly view: T }
export type FieldLayout = "pointer" | ${Object.keys(SCALAR_TYPES)
    .map((name) => `"${name}"`)
    .join(" | ")} | Layout;
export interface Layout { readonly [field: string]: FieldLayout }
export interface KernelModule { number: number; memoryFlagsOffset: number; alphabet: number[]; text: string }
export interface Kernel { name: string; module: KernelModule; index: number; layout: Layout }
/** These further fields exist only for the type checker. */
export interface SerialKernel<Job> extends Kernel { parallel: false; takes: (job: Job) => void }
export interface ParallelKernel<Job> extends Kernel { parallel: true; takes: (job: Job) => void }
/** For one of several kernels, a job that suits them all. */
export type JobOf<K> = [K] extends [{ takes: (job: infer Job) => void }] ? Job & object : never;
export interface SerialJobs {\n${jobs(kernels.filter(({ parallel }) => !parallel))}\n}
export interface ParallelJobs {\n${jobs(kernels.filter(({ parallel }) => parallel))}\n}
${kernels.map(declareKernel).join("\n")}
${Object.entries(constants).map(declareConstant).join("\n")}
`;
}

export async function compileKernels() {
  mkdirSync(CACHE_FOLDER, { recursive: true });
  const modules = [];
  for (const [number, file] of readdirSync(MODULES_FOLDER).sort().entries()) {
    const name = basename(file, ".ts");
    modules.push({ name, ...(await cached(name, number, () => compileModule(name, number))) });
  }
  const shared = await cached("constants", "", readConstants);
  const constants = { ...shared.constants, HEAP_BASE: staticBase(modules.length) };
  const kernels = modules.flatMap((module) => module.kernels);
  writeFileSync("build/generated/kernels.js", await moduleSource(modules, constants));
  writeFileSync("build/generated/kernels.d.ts", declarations(kernels, constants));

  const { plugin } = await cached("lzf-plugin", "", compileLzfPlugin);
  writeFileSync("build/generated/lzf-plugin.js", `export const lzfPlugin = Uint8Array.of(${plugin.join(",")});\n`);
  writeFileSync("build/generated/lzf-plugin.d.ts", "export const lzfPlugin: Uint8Array;\n");
}
