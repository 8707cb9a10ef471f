// Whether an analysis kept the gradient and the rare type that make-counts.js can add.
import { cor, knn } from "../library.js";

const RARE_TYPE = "E1";
const NEIGHBORS = 15;

/** Bins along the gradient. Each holds thousands of cells at the benchmark's size. */
const BINS = 20;

const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** The rank correlation of each point's position on the gradient with the mean position of its neighbours. */
function neighborCorrelation(points, positions) {
  const { indices } = knn(points, NEIGHBORS);
  const around = positions.map((_, row) =>
    mean(Array.from(indices.subarray(row * NEIGHBORS, (row + 1) * NEIGHBORS), (other) => positions[other])),
  );
  return cor(positions, around, { method: "spearman" });
}

/**
 * How well a cell's neighbours tell its position, on the map and in the components from which that is made. A map in
 * shuffled pieces would do well on that, so `ordered` is the share of bins whose centre lies nearest that of an adjacent bin.
 */
export function gradientOrder({ position, components, tsne_1: x, tsne_2: y }) {
  const onPath = [...position.keys()].filter((cell) => position[cell] !== "");
  const positions = onPath.map((cell) => Number(position[cell]));
  const points = onPath.map((cell) => [Number(x[cell]), Number(y[cell])]);
  const scores = onPath.map((cell) => components[cell]);

  const centers = Array.from({ length: BINS }, (_, bin) => {
    const members = points.filter((_, row) => Math.min(Math.floor(BINS * positions[row]), BINS - 1) === bin);
    return [0, 1].map((axis) => mean(members.map((point) => point[axis])));
  });
  const ordered = mean(Array.from(knn(centers, 1).indices, (nearest, bin) => Number(Math.abs(nearest - bin) === 1)));
  return {
    onMap: neighborCorrelation(points, positions),
    inComponents: neighborCorrelation(scores, positions),
    ordered,
  };
}

/** Of the cluster with the most rare cells: what share of them it holds, and what share of it they are. */
export function rareCluster({ type, cluster }) {
  const ofRare = cluster.filter((_, cell) => type[cell] === RARE_TYPE);
  const count = (labels, wanted) => labels.filter((label) => label === wanted).length;
  const [best] = [...new Set(ofRare)].sort((a, b) => count(ofRare, b) - count(ofRare, a));
  return { recall: count(ofRare, best) / ofRare.length, purity: count(ofRare, best) / count(cluster, best) };
}
