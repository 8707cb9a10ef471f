// The Race view: the library's kernels against plain JavaScript, timed in this browser.
import { box, button, card, element, fill, hint } from "../ui/element.js";
import { quantityOf, shortNumber } from "../ui/numbers.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { CONTESTS, type RaceMessage, type Timing } from "./contests.js";

export function mount(container: HTMLElement): void {
  const task = new TaskRunner();
  const contests = box("stack");
  const outcome = element("p", { role: "status" });

  function show(timings: Timing[]): void {
    const cards = Object.entries(CONTESTS).map(([name, { title, detail }]) =>
      card(title, hint(detail), lanes(timings.filter(({ contest }) => contest === name))),
    );
    fill(contests, ...cards);
  }
  async function start(): Promise<void> {
    const timings: Timing[] = [];
    fill(outcome);
    show(timings);
    await task.run("Racing", async (supervision) => {
      await race(supervision, (timing) => {
        timings.push(timing);
        show(timings);
      });
      fill(outcome, "Finished. Each pair of answers agrees to nine digits.");
    });
  }

  const threads = crossOriginIsolated
    ? "This page is isolated, so the library can use your processor's threads."
    : "This page is not isolated, so the library has one thread. The command eigengene serve turns the others on.";
  const introduction = box(
    "stack",
    element("h2", {}, "WebAssembly against plain JavaScript"),
    element(
      "p",
      {},
      "The opponent is no straw man: it works on typed arrays, and is blocked and unrolled by hand as the kernels are. Each time is the best of several warm runs, taken now in this browser, and includes copying the data in and out.",
    ),
    hint(threads),
    box(
      "row",
      button("Start the race", () => void start(), "primary"),
      outcome,
    ),
    task.element,
  );
  fill(container, box("stack", introduction, contests));
  show([]);
}

/** A worker of its own keeps the page alive, and ending it is a cancel that needs no help from the runners. */
function race({ signal, onProgress }: Supervision, onTiming: (timing: Timing) => void): Promise<void> {
  const worker = new Worker("race/worker.js", { type: "module" });
  // Chromium may never finish ending a worker whose own workers are starting, so that moment is waited out.
  let [isStartingThreads, isOver] = [false, false];
  const endIfDue = (): void => {
    if (isOver && !isStartingThreads) worker.terminate();
  };
  return new Promise<void>((resolve, reject) => {
    const fail = (problem: string): void => {
      isStartingThreads = false;
      reject(new Error(problem));
    };
    signal.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = () => fail("The race's worker could not be started.");
    worker.onmessage = ({ data }: MessageEvent<RaceMessage>) => {
      if ("problem" in data) {
        fail(data.problem);
      } else if ("isStartingThreads" in data) {
        isStartingThreads = data.isStartingThreads;
        if (isStartingThreads) worker.postMessage("go ahead");
      } else {
        onTiming(data.timing);
        onProgress({ step: "race", done: data.done, total: data.total });
        if (data.done === data.total) resolve();
      }
      endIfDue();
    };
  }).finally(() => {
    isOver = true;
    endIfDue();
  });
}

/** Plain JavaScript comes first. */
function lanes(timings: Timing[]): HTMLElement {
  const slowest = Math.max(...timings.map(({ seconds }) => seconds));
  const rows = timings.map(({ threads, seconds }) => {
    const ratio = timings[0].seconds / seconds;
    const comparison = ratio >= 1 ? `${ratio.toFixed(1)} × as fast` : `${(1 / ratio).toFixed(1)} × as slow`;
    const bar = element("div", { className: "bar", style: { width: `${(100 * seconds) / slowest}%` } });
    return box(
      threads ? "lane ours" : "lane",
      element("span", {}, threads ? `eigengene, ${quantityOf(threads, "thread")}` : "Plain JavaScript"),
      box("track", bar),
      element("span", { className: "time" }, `${shortNumber(Number((1000 * seconds).toPrecision(3)))} ms`),
      element("strong", {}, threads ? comparison : ""),
    );
  });
  return box("lanes", ...rows);
}
