// For the races that time one step against one native tool, and come in parts.
import { init } from "./library.js";
import { startR } from "./native/r.js";
import { measure, printFigure, printTimes, printTitle, useAllThreads } from "./race.js";
import { record } from "./record.js";

/** Times a step on all threads and on one. */
export async function measureStep(step) {
  await useAllThreads();
  const onAllThreads = (await measure(step)).seconds;
  await init({ threads: 1 });
  return { ...(await measure(step)), onAllThreads };
}

export function recordStep(work, { seconds, onAllThreads }, native, target) {
  printTimes("eigengene", { seconds, onAllThreads });
  if (native) {
    printTimes(`native: ${native.name}`, native);
    printFigure("times faster, on one thread each", native.seconds / seconds, target);
  }
  record({ work, seconds, onAllThreads, native: native && { name: native.name, seconds: native.seconds }, target });
}

/** `ours` and R's `key` each give one number of the answer, and those must agree. Without RSCRIPT, only ours is timed. */
export async function raceAgainstR({ work, ours, r: { name, inputs, setup = "", call, key }, tolerance, target }) {
  printTitle(work);
  const own = await measureStep(ours);
  if (!process.env.RSCRIPT) return recordStep(work, own, undefined, target);
  const r = startR(process.env.RSCRIPT, { budget: 1, batch: 0.01 });
  const native = await r.time(inputs, setup, call, key).finally(r.stop);
  if (native.absent) console.log(`  R lacks the package ${native.absent}.`);
  else if (!(Math.abs(own.result / native.key - 1) <= tolerance)) {
    throw new Error(`${work}: ${name} gives ${native.key}, and we give ${own.result}`);
  }
  recordStep(work, own, native.absent ? undefined : { name, ...native }, target);
}

/** Runs the parts that the command line names, or all. */
export async function runParts(race, parts) {
  const names = Object.keys(parts);
  const wanted = process.argv.length > 2 ? process.argv.slice(2) : names;
  if (!wanted.every((part) => names.includes(part))) {
    console.error(`A part is one of ${names.join(", ")}, as in ${race}:${names[0]}.`);
    process.exit(2);
  }
  for (const part of wanted) await parts[part]();
}
