// From the import to the first PCA, in a fresh process. Node's own start is not counted.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { printTitle, recordFigure, sized } from "../race.js";
import { OVER_PEERS } from "../targets.js";

const RUNS = sized(10);
const DATA = "const values = Array.from({ length: 200 }, (_, at) => (at * at) % 17);";

const OURS = `
  const { prcomp } = await import("./library.js");
  prcomp({ rows: 20, cols: 10, data: Float64Array.from(values) }, { rank: 2 });`;

const scranOn = (threads) => `
  const scran = await import("scran.js");
  await scran.initialize({ numberOfThreads: ${threads}, localFile: true });
  scran.runPca(scran.initializeSparseMatrixFromDenseArray(10, 20, values), { numberOfPCs: 2 });`;

function bestMilliseconds(code) {
  const script = `(async () => {
    ${DATA}
    const start = performance.now();
    ${code}
    console.log(performance.now() - start);
    process.exit();
  })()`;
  const options = { cwd: join(import.meta.dirname, ".."), encoding: "utf8" };
  return Math.min(...Array.from({ length: RUNS }, () => execFileSync(process.execPath, ["--eval", script], options)));
}

printTitle("From the import to the first PCA");
const [ours, onOne, onTwo] = [OURS, scranOn(1), scranOn(2)].map(bestMilliseconds);
recordFigure("from the import to the first `prcomp`", ours, undefined, " ms");
recordFigure("times faster than scran.js with one thread", onOne / ours, OVER_PEERS);
recordFigure("times faster than scran.js with two", onTwo / ours, { atLeast: 5 });
