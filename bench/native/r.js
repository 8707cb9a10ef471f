// One process of native R, on one thread, which times calls on the data that it is handed.
import { spawn } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";

const ONE_THREAD = { OMP_NUM_THREADS: "1", OPENBLAS_NUM_THREADS: "1", R_DATATABLE_NUM_THREADS: "1" };

const folder = mkdtempSync(join(tmpdir(), "eigengene-r-"));
process.on("exit", () => rmSync(folder, { recursive: true }));

/** Writes a file that both sides can read, and gives its path. */
export function scratchFile(name, contents = "") {
  writeFileSync(join(folder, name), contents);
  return join(folder, name);
}

const quoted = JSON.stringify;

/** R's code for a value. A `Matrix` becomes a matrix, and any other object a data frame. `name` is for its files. */
function inR(value, name) {
  if (typeof value !== "object") return typeof value === "boolean" ? String(value).toUpperCase() : quoted(value);
  if (typeof value[0] === "string") return `readLines(${quoted(scratchFile(name, `${value.join("\n")}\n`))})`;
  if (value.length !== undefined) {
    return `readBin(${quoted(scratchFile(name, Float64Array.from(value)))}, "double", ${value.length})`;
  }
  if (!ArrayBuffer.isView(value.data)) return `data.frame(${namedInR(value, name)}, check.names = FALSE)`;
  const names = ["rowNames", "colNames"].map((side) => (value[side] ? inR(value[side], `${name}-${side}`) : "NULL"));
  return `matrix(${inR(value.data, name)}, ${value.rows}, byrow = TRUE, dimnames = list(${names}))`;
}

function namedInR(values, name) {
  return Object.entries(values).map(([key, value], at) => `${quoted(key)} = ${inR(value, `${name}-${at}`)}`);
}

/** Starts R. `budget` and `batch` are in seconds, as in `least_time` of serve.R. */
export function startR(rscript, { budget, batch }) {
  const options = { env: { ...process.env, ...ONE_THREAD }, stdio: ["pipe", "pipe", "inherit"] };
  const child = spawn(rscript, [join(import.meta.dirname, "serve.R")], options);
  const answers = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  return {
    /** The `seconds` of `call` and the `key` of its result, or else the package that is `absent`. */
    async time(inputs, setup, call, key) {
      const packages = [...new Set(`${setup} ${call} ${key}`.match(/[\w.]+(?=::)/g))].map((name) => quoted(name));
      const code = [setup, call, key].map((text) => `quote({ ${text} })`);
      const script = `race(list(${namedInR(inputs, "input")}), c(${packages}), ${code}, ${budget}, ${batch})`;
      child.stdin.write(`${scratchFile("case.R", script)}\n`);
      const { value: answer = "error it has stopped" } = await answers.next();
      const [kind, ...words] = answer.split(" ");
      if (kind === "error") throw new Error(`R: ${words.join(" ")}`);
      return kind === "absent" ? { absent: words[0] } : { seconds: Number(words[0]), key: Number(words[1]) };
    },
    stop: () => child.stdin.end(),
  };
}
