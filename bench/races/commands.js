// Each table command against a fresh Rscript that does the same job, from the file to the written table, at a small and
// a large size. Both may use all threads. R reads a small table with read.csv, which needs no package, and a large one
// with data.table's fread. Without R, or a package that a job names, only our time is taken.
// Usage: RSCRIPT=Rscript npm run bench -- commands[:NAME,...]
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readTable } from "../../build/lib/io.js";
import { JOBS } from "../commands/jobs.js";
import { counted, IS_TRIAL, printFigure, printRow, printTitle, sized } from "../race.js";
import { record } from "../record.js";

const COMMAND = join(import.meta.dirname, "../../build/node/cli/main.js");
const { RSCRIPT } = process.env;

/** A process is run again until it has had so many turns, or so many seconds. */
const MOST = { runs: IS_TRIAL ? 1 : 5, seconds: 1.5 };

const IN_AND_OUT = {
  small: (job) => `data <- read.csv("data.csv"); write.csv({ ${job} }, "r.csv", row.names = FALSE)`,
  large: (job) => `data.table::setDTthreads(0); data <- data.table::fread("data.csv", data.table = FALSE)
    data.table::fwrite({ ${job} }, "r.csv")`,
};

function leastSeconds(cwd, program, parameters) {
  const times = [];
  for (let total = 0; times.length < MOST.runs && total < MOST.seconds; total += times.at(-1)) {
    const start = performance.now();
    execFileSync(program, parameters, { cwd, stdio: ["ignore", "ignore", "pipe"] });
    times.push((performance.now() - start) / 1000);
  }
  return Math.min(...times);
}

function canRun(script) {
  const check = Array.from(script.matchAll(/([\w.]+)::/g), ([, name]) => `find.package("${name}"); `).join("");
  return RSCRIPT !== undefined && spawnSync(RSCRIPT, ["-e", `${check}NULL`]).status === 0;
}

async function requireAgreement(folder, { name, key }) {
  const read = (file) => readTable(join(folder, file), { header: true, maxRows: 2 ** 24 });
  const summaryOf = (table) =>
    key ? table[key].reduce((sum, value) => sum + (Math.abs(value) || 0), 0) : Object.values(table)[0].length;
  const [ours, theirs] = [summaryOf(await read("ours.csv")), summaryOf(await read("r.csv"))];
  if (!(Math.abs(ours - theirs) <= 1e-6 * theirs)) throw new Error(`${name}: the answer is ${ours}, and R's ${theirs}`);
}

async function race(folder, job, kind, size) {
  await job.files(folder, size);
  const work = `\`eigengene ${job.name}\` at ${counted(size)}`;
  const parameters = [COMMAND, job.name, "data.csv", ...job.ours, "-o", "ours.csv"];
  const seconds = leastSeconds(folder, process.execPath, parameters);
  const script = IN_AND_OUT[kind](job.r);
  if (!canRun(script)) {
    printRow(work, `${seconds.toPrecision(3)} s`);
    return record({ work, seconds });
  }
  writeFileSync(join(folder, "job.R"), script);
  const rSeconds = leastSeconds(folder, RSCRIPT, ["job.R"]);
  await requireAgreement(folder, job);
  printRow(work, `${seconds.toPrecision(3)} s, and R ${rSeconds.toPrecision(3)} s`);
  printFigure(`times faster, ${job.name}, ${kind}`, rSeconds / seconds, { atLeast: 1 });
  record({ work, seconds, rSeconds });
}

const asked = process.argv.slice(2);
const unknown = asked.find((wanted) => !JOBS.some(({ name }) => name === wanted));
if (unknown) throw new Error(`commands: there is no job "${unknown}". See bench/commands/jobs.js.`);

printTitle("The table commands against Rscript, in a fresh process");
const folder = mkdtempSync(join(tmpdir(), "eigengene-commands-"));
try {
  for (const job of JOBS.filter(({ name }) => asked.length === 0 || asked.includes(name))) {
    await race(folder, job, "small", job.sizes[0]);
    await race(folder, job, "large", sized(job.sizes[1]));
  }
} finally {
  rmSync(folder, { recursive: true });
}
