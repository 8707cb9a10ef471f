// Runs the race as soon as it starts. The opponents are the benchmark's: the kernels' own methods, tuned in JavaScript.
import { createRng, dist, engineInfo, init, kmeans, matmul, type Matrix, rnorm } from "eigengene";
import { nearlyEqual } from "../../../bench/plain/agree.js";
import { plainDistances } from "../../../bench/plain/distances.js";
import { plainMatmul } from "../../../bench/plain/gemm.js";
import { plainLloyd } from "../../../bench/plain/kmeans.js";
import { type ContestName, CONTESTS, type RaceMessage } from "./contests.js";

type Runner = () => Float64Array | Int32Array;

const rng = createRng(1);

function noise(rows: number, cols: number): Matrix {
  return { rows, cols, data: rnorm(rows * cols, { rng }) };
}

const RUNNERS: Record<ContestName, () => { plain: Runner; ours: Runner }> = {
  matmul() {
    const [a, b] = [noise(600, 600), noise(600, 600)];
    return { plain: () => plainMatmul(a, b), ours: () => matmul(a, b).data };
  },
  dist() {
    const x = noise(2000, 100);
    return { plain: () => plainDistances(x), ours: () => dist(x).values };
  },
  kmeans() {
    // Noise has no clusters to settle into, so both take every step.
    const [x, start, steps] = [noise(20_000, 50), noise(20, 50), 10];
    return {
      plain: () => plainLloyd(x, start, steps),
      ours: () => kmeans(x, start, { algorithm: "lloyd", iterMax: steps }).cluster,
    };
  },
};

/** Each runner gets this many runs and this much time, at least. The first runs only warm it up. */
const LEAST = { runs: 3, milliseconds: 400 };

/** The best time, which noise can only lengthen. */
function measure(run: Runner): { seconds: number; answer: ReturnType<Runner> } {
  const start = performance.now();
  let best = Infinity;
  for (let runs = 1; ; runs++) {
    const before = performance.now();
    const answer = run();
    const after = performance.now();
    best = Math.min(best, after - before);
    if (runs >= LEAST.runs && after - start >= LEAST.milliseconds) return { seconds: best / 1000, answer };
  }
}

function tell(message: RaceMessage): void {
  postMessage(message);
}

async function startThreads(threads?: number): Promise<void> {
  tell({ isStartingThreads: true });
  await new Promise((resolve) => addEventListener("message", resolve, { once: true }));
  await init({ threads });
  tell({ isStartingThreads: false });
}

async function race(): Promise<void> {
  await startThreads();
  const threadCounts = [...new Set([1, engineInfo().threads])];
  const names = Object.keys(CONTESTS) as ContestName[];
  const total = names.length * (1 + threadCounts.length);
  let done = 0;
  for (const contest of names) {
    const { plain, ours } = RUNNERS[contest]();
    const theirs = measure(plain);
    tell({ timing: { contest, seconds: theirs.seconds }, done: ++done, total });
    for (const threads of threadCounts) {
      await startThreads(threads);
      const { seconds, answer } = measure(ours);
      if (!nearlyEqual(answer, theirs.answer)) {
        throw new Error(`${CONTESTS[contest].title}: the answers differ, so the race is void.`);
      }
      tell({ timing: { contest, threads: engineInfo().threads, seconds }, done: ++done, total });
    }
  }
}

race().catch((error: Error) => tell({ problem: error.message }));
