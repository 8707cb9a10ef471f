// The same work for Node and for a page. It is copied into an app that has the packed library installed.
import { eigen, kmeans, knn, matmul, prcomp, sparse, tsne } from "eigengene";
import { analyzeCells } from "eigengene/cells";
import { matrixOf, uniforms } from "./data.js";

/** Every number of a result in full, as text that can leave a page. */
function spellOut(result) {
  return JSON.stringify(result, (name, value) => (ArrayBuffer.isView(value) ? [...value] : value));
}

// The inputs take only arithmetic, in which JavaScript engines cannot differ. They are large enough to be shared out.
const random = (rows, cols) => matrixOf(rows, cols, uniforms(rows));

const KERNELS = {
  matmul: () => matmul(random(300, 800), random(800, 300)),
  eigen: () => eigen(matrixOf(300, 300, (row, col) => uniforms(1 + row * col)())),
  prcomp() {
    const uniform = uniforms(1);
    return prcomp(sparse(matrixOf(2000, 400, () => Math.floor(1.1 * uniform()))), { rank: 5 });
  },
  knn: () => knn(random(3000, 20), 5),
  kmeans: () => kmeans(random(5000, 20), 8, { nstart: 2 }),
  tsne: () => tsne(random(1000, 10), { maxIter: 300 }),
};

export function runKernels() {
  return Object.fromEntries(Object.entries(KERNELS).map(([name, run]) => [name, spellOut(run())]));
}

/** What must be the same to the bit, and the columns that go through `Math.exp` or `Math.log`, which engines round apart. */
export async function runAnalysis(source) {
  const { markers, unfiltered, doublets, named, ...rest } = await analyzeCells(source);
  // The doublets' scores stand in three places.
  const withoutScores = {
    unfiltered: { ...unfiltered, doubletScore: null },
    doublets: { ...doublets, score: null },
    named: { ...named, cellData: { ...named.cellData, doublet_score: null } },
  };
  const { log2FoldChange, pValue, pAdj, log10PAdj, ...table } = markers.table;
  const parts = Object.entries({ ...rest, ...withoutScores, markers: { ...markers, table }, seconds: null });
  return {
    exact: Object.fromEntries(parts.map(([name, part]) => [name, spellOut(part)])),
    rounded: [...log2FoldChange, ...pValue, ...pAdj, ...log10PAdj, ...doublets.score],
  };
}
