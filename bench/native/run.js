// The native column: the same job in NumPy, SciPy, scikit-learn, scanpy or openTSNE, by the interpreter in PYTHON.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** Matrices and vectors go as files of float64, and anything else as JSON. */
function writeInput(folder, [name, value]) {
  if (typeof value !== "object") return [name, value];
  writeFileSync(join(folder, name), value.data ?? value);
  return [name, { shape: value.data ? [value.rows, value.cols] : [value.length] }];
}

/** The best time of a function of jobs.py in seconds, which leaves out loading its inputs, and its result, flat. */
export function measureNative(job, inputs, threads) {
  const folder = mkdtempSync(join(tmpdir(), "eigengene-native-"));
  try {
    const described = Object.entries(inputs).map((input) => writeInput(folder, input));
    writeFileSync(join(folder, "inputs.json"), JSON.stringify(Object.fromEntries(described)));
    const script = join(import.meta.dirname, "jobs.py");
    const limits = { OMP_NUM_THREADS: threads, OPENBLAS_NUM_THREADS: threads, NUMBA_NUM_THREADS: threads };
    const options = { env: { ...process.env, ...limits }, stdio: "inherit" };
    execFileSync(process.env.PYTHON, ["-W", "ignore", script, job, folder], options);
    const numbers = new Float64Array(Uint8Array.from(readFileSync(join(folder, "result"))).buffer);
    return { seconds: numbers[0], result: numbers.subarray(1) };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
