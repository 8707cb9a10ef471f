import { Bench } from "tinybench";
import { engineInfo, init } from "./library.js";
import { record, reportMiss } from "./record.js";
import { describeTarget, meets, OVER_PEERS, OVER_PLAIN } from "./targets.js";

export { nearlyEqual } from "./plain/agree.js";

/** A trial only shows that the races run: they are small and brief, and their results stay out of the docs. */
export const IS_TRIAL = Boolean((globalThis.process?.env ?? globalThis).BENCH_TRIAL);

/** A size of a race's input, which a trial cuts to a fifth. */
export const sized = (count) => (IS_TRIAL ? count / 5 : count);

/** A count as a title gives it. */
export const counted = (count) => count.toLocaleString("en-US");

/** A contestant runs until this much time is spent, and at least once after its warm-up. */
const MILLISECONDS = IS_TRIAL ? 20 : 1500;

/** A first run longer than this has warmed itself up, and is the measurement. */
const LONG_RUN_MILLISECONDS = IS_TRIAL ? 50 : 4000;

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

/** Gives the engine as many threads as it takes by default, and returns their number. */
export async function useAllThreads() {
  await init();
  return engineInfo().threads;
}

export function printRow(name, text) {
  console.log(`  ${name.padEnd(36)}${text}`);
}

/** Starts a part of a race. A target that is missed in it is listed under this title. */
export function printTitle(title) {
  currentTitle = title;
  console.log(`\n${title}`);
}

/** Prints a figure beside its target, if it has one. A miss fails the race, which still runs on. */
export function printFigure(name, value, target, unit = "") {
  const figure = `${Number(value.toPrecision(3))}${unit}`;
  if (!target) return printRow(name, figure);
  const isMet = meets(value, target);
  printRow(name, `${figure} (target: ${describeTarget(target, unit)}, ${isMet ? "met" : "MISSED"})`);
  if (!isMet) reportMiss(`${currentTitle}: ${name} is ${figure}, and should be ${describeTarget(target, unit)}`);
}

/** Prints a figure, and records it for a table of figures. There it stands without its title, so `work` says it all. */
export function recordFigure(work, value, target, unit = "") {
  printFigure(`${work} `, value, target, unit);
  record({ work, value, target, unit });
}

/** Prints a contestant's `seconds` on one thread and, if it has others, `onAllThreads`. */
export function printTimes(name, { seconds, onAllThreads }) {
  const threaded = onAllThreads ? `, and ${onAllThreads.toPrecision(3)} s on all threads` : "";
  printRow(name, `${seconds.toPrecision(3)} s${threaded}`);
}

/** Prints, judges and records the times of a race: eigengene's own, and those of `peers` and of `native`, if any. */
export function recordRace(row, target = OVER_PEERS) {
  printTimes("eigengene", row);
  for (const peer of row.peers) printTimes(peer.name, peer);
  if (row.native) printTimes(`native: ${row.native.name}`, row.native);
  const fastest = Math.min(...row.peers.map(({ seconds }) => seconds));
  if (row.peers.length > 0) printFigure("times faster, on one thread each", fastest / row.seconds, target);
  record(row);
}

/** Records one thread's seconds beside those of the same algorithm in plain/. */
export function recordPlain(work, seconds, plain) {
  printTitle(`${work}, against tuned JavaScript`);
  printTimes("eigengene", { seconds });
  printTimes("tuned JavaScript", { seconds: plain });
  printFigure("times faster, on one thread each", plain / seconds, OVER_PLAIN);
  record({ work: `${work}, in JavaScript`, job: work, seconds, plain });
}

/**
 * Times `ours` on one thread and on all, and each of `peers` (functions by name) on one. A peer gets the number of
 * threads to use, and those named in `threaded` run on all threads too. `agree(ourResult, theirResult, peerName)` must
 * hold for each. `plain` is the same algorithm in tuned JavaScript, `native` is for `raceNative`, and `headline` puts the
 * race in the README's chart. Returns our times and result, and the `native` result.
 */
export async function race({ title, ours, peers = {}, threaded = [], agree, target, plain, native, headline }) {
  printTitle(title);
  await init({ threads: 1 });
  const { seconds, result } = await measure(ours);
  const threads = await useAllThreads();
  const row = { work: title, headline, seconds, onAllThreads: (await measure(ours)).seconds, peers: [] };

  async function secondsOf(name, run) {
    const peer = await measure(run);
    if (!(await agree(result, peer.result, name))) throw new Error(`${title}: ${name} gives another answer`);
    return peer.seconds;
  }
  for (const [name, run] of Object.entries(peers)) {
    const peer = { name, seconds: await secondsOf(name, () => run(1)) };
    if (threaded.includes(name)) peer.onAllThreads = (await measure(() => run(threads))).seconds;
    row.peers.push(peer);
  }
  const nativeRun = native && (await raceNative(result, threads, { agree, ...native }));
  recordRace({ ...row, native: nativeRun?.times }, target && { atLeast: target });
  if (plain) recordPlain(title, seconds, await secondsOf("tuned JavaScript", plain));
  return { ...row, result, native: nativeRun?.result };
}

/** Where PYTHON is set, times `job` of native/jobs.py on `inputs`: on one thread and, unless it is long, on `threads`. */
export async function raceNative(ourResult, threads, { name, job, inputs, agree }) {
  if (!globalThis.process?.env.PYTHON) return undefined;
  const { measureNative } = await import("./native/run.js");
  const { seconds, result } = measureNative(job, inputs, 1);
  if (!agree(ourResult, result, name)) throw new Error(`${name} gives another answer`);
  const isLong = 1000 * seconds > LONG_RUN_MILLISECONDS;
  const onAllThreads = isLong ? undefined : measureNative(job, inputs, threads).seconds;
  return { result, times: { name, seconds, onAllThreads } };
}
