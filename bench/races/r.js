// Every public function that R has, against native R and its usual package, at a small and a large size, on one thread.
// Usage: RSCRIPT=Rscript npm run bench -- r[:NAME,...], where a name is a subject ("describe"), a function ("cor") or
// one of its cases ("cor/kendall").
//
// Each file of r/ is a subject. Its `UNRACED` lists the functions that have no case, under the reason, and a row of its
// `CASES` is: the name, the two sizes, the inputs at size n, our call on those inputs, R's call, and optionally
//   key, rKey       a number from each `result`, on which they must agree; by default the sum of its absolute values
//   tolerance       by what share they may differ, or a function of the size that says so
//   prepare, setup  what is done first and not timed: a function that gives us more inputs, and R's code
// R has the inputs as variables, and a case is skipped where R lacks a package that it names with `::`.
import { readdirSync } from "node:fs";
import * as io from "../../build/lib/io.js";
import * as library from "../library.js";
import { startR } from "../native/r.js";
import { printFigure, printTitle } from "../race.js";
import { record, reportMiss } from "../record.js";
import { OVER_R, OVER_R_IN_MEDIAN } from "../targets.js";

/** Each side repeats a call for `budget` seconds, in batches of at least `batch`, which are long enough for a clock. */
const TIMING = { budget: 0.12, batch: 0.002 };

/** The least seconds for a call, and the first call's result. A very long first call has warmed itself up. */
async function leastTime(call, inputs) {
  const now = () => performance.now() / 1000;
  let start = now();
  const first = call(inputs);
  const result = await first;
  let least = now() - start;
  start = now();
  for (let calls = 1; least < 10 * TIMING.budget && now() - start < TIMING.budget;) {
    const before = now();
    if (first instanceof Promise) for (let i = 0; i < calls; i++) await call(inputs);
    else for (let i = 0; i < calls; i++) call(inputs);
    const seconds = now() - before;
    if (seconds < TIMING.batch) calls *= 2;
    else {
      // While calls still get much quicker the compiler is at work, and the budget starts anew.
      if (seconds / calls < 0.9 * least) start = now();
      least = Math.min(least, seconds / calls);
    }
  }
  return { seconds: least, result };
}

function absoluteSum(result) {
  const values = typeof result === "number" ? [result] : (result.data ?? result);
  return values.reduce((sum, value) => sum + Math.abs(value), 0);
}

/** Our seconds and R's, or the package that R lacks. */
async function timeBoth(r, [, , inputsAt, ours, theirs, options = {}], size) {
  const { key = absoluteSum, rKey = "sum(abs(result))", tolerance = 1e-6, prepare, setup = "" } = options;
  const inputs = await inputsAt(size);
  const peer = await r.time(inputs, setup, theirs, rKey);
  if (peer.absent) return peer;
  const own = await leastTime(ours, { ...inputs, ...(await prepare?.(inputs)) });
  const ownKey = key(own.result, inputs);
  const allowed = (typeof tolerance === "function" ? tolerance(size) : tolerance) * Math.abs(peer.key);
  if (!(Math.abs(ownKey - peer.key) <= allowed)) throw new Error(`the answer is ${ownKey}, and R's is ${peer.key}`);
  return { seconds: own.seconds, rSeconds: peer.seconds };
}

const cells = (...values) => values.map((value) => String(value).padStart(12)).join("");
const printLine = (name, text) => console.log(`  ${name.padEnd(34)}${text}`);
const rounded = (value) => Number(value.toPrecision(3));

/** Prints a line for each size of a case, and gives its ratios. */
async function raceCase(r, subject, row) {
  const [name, sizes] = row;
  const ratios = [];
  for (const size of sizes) {
    const { seconds, rSeconds, absent, error } = await timeBoth(r, row, size).catch((error) => ({ error }));
    if (error) reportMiss(`${name} at ${size} fails: ${error.message}`);
    if (error || absent) {
      printLine(name, `${cells(size)}  ${error ? `FAILS: ${error.message}` : `skipped: R lacks ${absent}`}`);
      continue;
    }
    const ratio = rSeconds / seconds;
    ratios.push({ name, size, ratio });
    record({ work: `${name} at ${size}`, subject, name, size, seconds, rSeconds, ratio });
    printLine(name, cells(size, ...[1000 * seconds, 1000 * rSeconds, ratio].map(rounded)) + (ratio < 1 ? "  <" : ""));
  }
  return ratios;
}

function printSummary(ratios) {
  ratios.sort((a, b) => a.ratio - b.ratio);
  printTitle(`Times faster than R, in ${ratios.length} calls`);
  printFigure("the median", library.median(ratios.map(({ ratio }) => ratio)), OVER_R_IN_MEDIAN);
  const slower = ratios.filter(({ ratio }) => ratio < 1);
  for (const { name, size, ratio } of slower.length > 0 ? slower : ratios.slice(0, 1)) {
    printFigure(`${name} at ${size}`, ratio, OVER_R);
  }
}

function reportForgotten(subjects) {
  const named = subjects.flatMap(({ CASES, UNRACED = {} }) => [
    ...CASES.map(([name]) => name.split("/")[0]),
    ...Object.values(UNRACED).flat(),
  ]);
  const forgotten = Object.keys({ ...library, ...io }).filter((name) => !named.includes(name));
  if (forgotten.length === 0) return;
  const miss = `these have neither a case nor a reason for having none: ${forgotten.join(", ")}`;
  console.log(`\n${miss}`);
  reportMiss(miss);
}

const folder = new URL("../r/", import.meta.url);
const load = async (file) => ({ subject: file.replace(".js", ""), ...(await import(new URL(file, folder))) });
const subjects = await Promise.all(readdirSync(folder).map(load));

const asked = process.argv.slice(2);
const isNamed = (subject, [name], wanted) => [subject, name, name.split("/")[0]].includes(wanted);
const isKnown = (wanted) => subjects.some(({ subject, CASES }) => CASES.some((row) => isNamed(subject, row, wanted)));
const unknown = asked.find((wanted) => !isKnown(wanted));
if (unknown) throw new Error(`r: no subject or case is called "${unknown}". See bench/r/.`);

if (asked.length === 0) reportForgotten(subjects);
if (process.env.RSCRIPT) {
  await library.init({ threads: 1 });
  const r = startR(process.env.RSCRIPT, TIMING);
  const ratios = [];
  for (const { subject, CASES } of subjects) {
    const rows = CASES.filter((row) => asked.length === 0 || asked.some((wanted) => isNamed(subject, row, wanted)));
    if (rows.length === 0) continue;
    printTitle(`Against R: ${subject} (1 thread)`);
    printLine("", cells("size", "ms", "R's ms", "ratio"));
    for (const row of rows) ratios.push(...(await raceCase(r, subject, row)));
  }
  r.stop();
  if (ratios.length > 0) printSummary(ratios);
} else console.log("\nThe race against R is skipped: set RSCRIPT to the path of Rscript.");
