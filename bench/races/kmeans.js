import { kmeans as mlKmeans } from "ml-kmeans";
import * as scran from "scran.js";
import { randomMatrix } from "../../test/support/data.js";
import { kmeans, toRows } from "../library.js";
import { plainLloyd } from "../plain/kmeans.js";
import { counted, nearlyEqual, race, sized, useAllThreads } from "../race.js";

const K = 20;
const STEPS = 20;

// Noise has no clusters to settle into, so every step is taken, and bounds on the distances save the least.
const x = randomMatrix(sized(100_000), 50);
const rows = toRows(x);

await scran.initialize({ numberOfThreads: await useAllThreads(), localFile: !globalThis.location });
function scranLloyd(steps, numberOfThreads) {
  const shape = { numberOfCells: x.rows, numberOfDims: x.cols };
  const method = { initMethod: "random", refineMethod: "lloyd", refineLloydIterations: steps };
  const fit = scran.clusterKmeans(x.data, K, { ...shape, ...method, numberOfThreads });
  const result = { cluster: fit.clusters(), centers: fit.centers() };
  fit.free();
  return result;
}

// scran.js cannot be given centres, so everyone starts from the ones that it draws.
const start = { rows: K, cols: x.cols, data: scranLloyd(0, 1).centers };

function ours() {
  const { cluster, converged } = kmeans(x, start, { algorithm: "lloyd", iterMax: STEPS });
  if (converged) throw new Error(`k-means converged in fewer than ${STEPS} steps`);
  return cluster;
}

await race({
  title: `k-means of ${counted(x.rows)} × ${x.cols}, k = ${K}, ${STEPS} Lloyd steps`,
  headline: true,
  ours,
  peers: {
    "scran.js": (threads) => scranLloyd(STEPS, threads).cluster,
    "ml-kmeans": () => mlKmeans(rows, K, { initialization: toRows(start), maxIterations: STEPS }).clusters,
  },
  threaded: ["scran.js"],
  plain: () => plainLloyd(x, start, STEPS),
  agree: (own, theirs) => nearlyEqual(own, theirs, 0),
  native: { name: "scikit-learn", job: "kmeans", inputs: { x, start, steps: STEPS } },
});
await scran.terminate();
