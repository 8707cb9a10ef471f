import { Bench } from "tinybench";
import { init } from "./library.js";
import { reportMiss } from "./record.js";

export { nearlyEqual } from "./plain/agree.js";

/** A contestant runs until this much time is spent, and at least once after its warm-up. */
const MILLISECONDS = 1500;

/** A first run longer than this has warmed itself up, and is the measurement. */
const LONG_RUN_MILLISECONDS = 8000;

let currentTitle;

/** The best time of a function in seconds, which noise can only lengthen, and its result. */
export async function measure(run) {
  const start = performance.now();
  const result = await run();
  const first = performance.now() - start;
  if (first > LONG_RUN_MILLISECONDS) return { seconds: first / 1000, result };

  const bench = new Bench({
    time: MILLISECONDS,
    iterations: first > MILLISECONDS ? 1 : 5,
    warmup: false,
    throws: true,
  });
  // Saying that the task is asynchronous spares it the extra run by which tinybench would find out.
  const [task] = await bench.add("run", run, { async: true }).run();
  return { seconds: task.result.latency.min / 1000, result };
}

export function printRow(name, text) {
  console.log(`  ${name.padEnd(36)}${text}`);
}

/** Starts a part of a race. A target that is missed in it is listed under this title. */
export function printTitle(title) {
  currentTitle = title;
  console.log(`\n${title}`);
}

/** Prints a figure beside its target, `{ atLeast }` or `{ atMost }`. A miss fails the race, which still runs on. */
export function printFigure(name, value, { atLeast, atMost }, unit = "") {
  const met = atMost === undefined ? value >= atLeast : value <= atMost;
  const target = atMost === undefined ? `at least ${atLeast}` : `at most ${atMost}`;
  const figure = `${Number(value.toPrecision(3))}${unit}`;
  printRow(name, `${figure} (target: ${target}${unit}, ${met ? "met" : "MISSED"})`);
  if (!met) reportMiss(`${currentTitle}: ${name} is ${figure}, and should be ${target}${unit}`);
}

/**
 * Times `ours` and each of `peers` (functions by name), and prints how many times faster eigengene is.
 * `agree(ourResult, theirResult, peerName)` must hold for each peer. `target` is the ratio wanted over the fastest.
 * `native` is for `raceNative`. It returns the time and the result of eigengene, and in `native` those of Python.
 */
export async function race({ title, ours, peers, agree, target, native, threads = 2 }) {
  printTitle(`${title} (${threads === 1 ? "1 thread" : `${threads} threads`})`);
  await init({ threads });
  const own = await measure(ours);
  printRow("eigengene", `${own.seconds.toPrecision(3)} s`);

  const ratios = [];
  for (const [name, run] of Object.entries(peers)) {
    const peer = await measure(run);
    if (!(await agree(own.result, peer.result, name))) throw new Error(`${title}: ${name} gives another answer`);
    ratios.push(peer.seconds / own.seconds);
    printRow(name, `${peer.seconds.toPrecision(3)} s, ${ratios.at(-1).toFixed(1)} times as long`);
  }
  if (target) printFigure("times faster than the fastest", Math.min(...ratios), { atLeast: target });
  return { ...own, native: native && (await raceNative(own, { agree, ...native })) };
}

/** Where PYTHON is set, times `job` of native/jobs.py on `inputs`, and prints it as `name` beside our `own` run. */
export async function raceNative(own, { name, job, inputs, agree }) {
  if (!globalThis.process?.env.PYTHON) return undefined;
  const { measureNative } = await import("./native/run.js");
  const native = measureNative(job, inputs);
  if (!agree(own.result, native.result, name)) throw new Error(`${name} gives another answer`);
  const ratio = (native.seconds / own.seconds).toPrecision(2);
  printRow(`native: ${name}`, `${native.seconds.toPrecision(3)} s, ${ratio} times as long`);
  return native;
}
