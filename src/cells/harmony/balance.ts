// What Harmony makes of how many cells each sample has in each cluster. A table has a row for each sample.
// A cell's home is its nearest cluster.
import type { Matrix } from "../../core/index.js";

/** A sample with this part of its fair share of a cluster is fully present in it. Below that, presence falls steeply. */
const FULL_PRESENCE = 0.4;
const STEEPNESS = 4;

/** Keeps a cell's weights from all being 0. */
const LEAST_FACTOR = 1e-30;

/** An offset that rests on one cell, or on this part of a sample's fair share, is believed by half. */
const DOUBTFUL_SHARE = 0.1;

/** How many cells each sample would have in each cluster, if all were alike. */
function fairShares({ rows, cols, data }: Matrix): Float64Array {
  const [ofSample, ofCluster] = [new Float64Array(rows), new Float64Array(cols)];
  let all = 0;
  for (const [at, cells] of data.entries()) {
    ofSample[Math.floor(at / cols)] += cells;
    ofCluster[at % cols] += cells;
    all += cells;
  }
  return data.map((_, at) => (ofSample[Math.floor(at / cols)] * ofCluster[at % cols]) / all);
}

/**
 * Gives, for a sample, how freely its cells of each home may join each cluster. Left to itself, Harmony fills a cluster that
 * only one sample has with the others' nearest cells, and then moves the two together. So a cell may join a cluster that its
 * sample is absent from only if its own home lacks that cluster's samples, as when each sample has its own form of one type.
 */
export function admissions(observed: Matrix): (sample: number) => Float64Array {
  const { rows: samples, cols: clusters, data } = observed;
  const fair = fairShares(observed);
  const presence = data.map((cells, at) =>
    cells < FULL_PRESENCE * fair[at] ? (cells / (FULL_PRESENCE * fair[at])) ** STEEPNESS : 1,
  );

  /** Homes × clusters: the share of the cluster's cells whose samples the home lacks. */
  const lacking = new Float64Array(clusters ** 2);
  for (let cluster = 0; cluster < clusters; cluster++) {
    let size = 0;
    for (let row = 0; row < samples * clusters; row += clusters) {
      const cells = data[row + cluster];
      size += cells;
      for (let home = 0; home < clusters; home++) {
        lacking[home * clusters + cluster] += cells * (1 - presence[row + home]);
      }
    }
    for (let at = cluster; at < lacking.length; at += clusters) {
      lacking[at] = size > 0 ? (lacking[at] / size) ** STEEPNESS : 0;
    }
  }
  return (sample) =>
    lacking.map((share, at) => Math.max(share, presence[sample * clusters + (at % clusters)], LEAST_FACTOR));
}

/**
 * What each of the `bonuses` is to be multiplied by. A bonus draws a sample's cells to a cluster where it has less than its
 * fair share. All cells answer at once, so a full step would overshoot.
 */
export function bonusSteps(observed: Matrix, bonuses: Float64Array, diversity: number): Float64Array {
  const fair = fairShares(observed);
  return observed.data.map((cells, at) => {
    const wanted = ((2 * fair[at] + 1) / (cells + fair[at] + 1)) ** diversity;
    return (wanted / bonuses[at]) ** (1 / (1 + diversity / 2));
  });
}

/**
 * Turns the weighted `sums` of each sample's cells in each cluster into how far they lie from that cluster's middle: the
 * ridge regression on the samples, which with a single factor has this closed form.
 */
export function toOffsets(observed: Matrix, sums: Float64Array): void {
  const { cols: clusters, data } = observed;
  const size = sums.length / data.length;
  const fair = fairShares(observed);
  const middle = new Float64Array(size);
  for (let cluster = 0; cluster < clusters; cluster++) {
    const damped = (at: number): number => data[at] + Math.max(1, DOUBTFUL_SHARE * fair[at]);
    let belief = 0;
    middle.fill(0);
    for (let at = cluster; at < data.length; at += clusters) {
      const weight = 1 / damped(at);
      belief += data[at] * weight;
      for (let col = 0; col < size; col++) middle[col] += sums[at * size + col] * weight;
    }
    for (let at = cluster; at < data.length; at += clusters) {
      const [weight, share] = [1 / damped(at), belief > 0 ? data[at] / belief : 0];
      for (let col = 0; col < size; col++) {
        sums[at * size + col] = (sums[at * size + col] - share * middle[col]) * weight;
      }
    }
  }
}
