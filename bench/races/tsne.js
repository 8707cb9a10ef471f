import { atLeastAsGood, points, qualityOf, withScran } from "../embed/contest.js";
import { init, knn, tsne } from "../library.js";
import { plainAffinities, PlainTsne } from "../plain/tsne.js";
import { counted, measure, race, recordFigure, recordPlain, sized } from "../race.js";

const ITERATIONS = 750;

const { result: map, native } = await withScran((scranMap) =>
  race({
    title: `t-SNE of ${counted(points.rows)} × ${points.cols}, ${ITERATIONS} iterations`,
    headline: true,
    ours: () => tsne(points, { maxIter: ITERATIONS }).embedding.data,
    peers: { "scran.js": (numberOfThreads) => scranMap("runTsne", { maxIterations: ITERATIONS, numberOfThreads }) },
    threaded: ["scran.js"],
    agree: atLeastAsGood,
    native: { name: "openTSNE", job: "tsne", inputs: { x: points, iterations: ITERATIONS } },
  }),
);

recordFigure("t-SNE of synthetic cells: neighbours kept by eigengene", qualityOf(map));
if (native) {
  const share = (100 * qualityOf(map)) / qualityOf(native);
  recordFigure("t-SNE of synthetic cells: that as a share of openTSNE's", share, { atLeast: 97 }, "%");
}

// The JavaScript twin is Barnes-Hut, and on so few points the library too uses its tree for the last steps, not its grid.
const STEP_ROWS = sized(4000);
const few = { rows: STEP_ROWS, cols: points.cols, data: points.data.subarray(0, STEP_ROWS * points.cols) };

await init({ threads: 1 });
const times = [];
const onProgress = ({ step }) => step === "tsne" && times.push(performance.now() / 1000);
const { embedding, klDivergence } = tsne(few, { onProgress });
const own = Math.min(...times.slice(-50).map((time, step) => time - times.at(step - 51)));
const plain = new PlainTsne(plainAffinities(knn(few, 90), 30), embedding.data);
const theirs = await measure(() => plain.step());
if (Math.abs(plain.divergence(plain.step()) / klDivergence - 1) > 0.02) throw new Error("the divergences differ");
recordPlain(`a Barnes-Hut step of ${counted(STEP_ROWS)} points`, own, theirs.seconds);
