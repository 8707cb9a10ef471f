/** The genes to either side that even a window at an end takes in. */
const LEAST_REACH = 8;

/** Smooths over genes of like abundance, with a window that narrows towards either end so as to stay nearly centred. */
export class Trend {
  /** The genes that are averaged, from the least abundant up. */
  readonly members: Int32Array;
  /** How many of them a full window holds. As genes are added, both its noise and its share of them fall. */
  readonly width: number;
  /** Every gene, from the least abundant up. */
  private readonly order: Int32Array;

  constructor(order: Int32Array, isMember: (gene: number) => boolean) {
    this.order = order;
    this.members = order.filter(isMember);
    this.width = Math.min(this.members.length, Math.ceil(1.5 * this.members.length ** (2 / 3)));
  }

  /** For every gene, `summarize` of the mean row of the members around it. `table` has `cols` numbers for each gene. */
  smooth(table: Float64Array, cols: number, summarize: (meanRow: Float64Array) => number): Float64Array {
    const { order, members, width } = this;
    const sums = new Float64Array((members.length + 1) * cols);
    for (let at = 0; at < members.length; at++) {
      for (let col = 0; col < cols; col++) {
        sums[(at + 1) * cols + col] = sums[at * cols + col] + table[members[at] * cols + col];
      }
    }

    const meanRow = new Float64Array(cols);
    const summaries = Float64Array.from(members, (_, at) => {
      const reach = Math.floor(
        Math.min(width / 2, Math.min(at, members.length - at) + Math.max(width / 4, LEAST_REACH)),
      );
      const start = Math.max(at - reach, 0);
      const end = Math.min(at + reach + 1, members.length);
      for (let col = 0; col < cols; col++) {
        meanRow[col] = (sums[end * cols + col] - sums[start * cols + col]) / (end - start);
      }
      return summarize(meanRow);
    });

    const smoothed = new Float64Array(order.length);
    let nearest = 0;
    for (const gene of order) {
      if (gene === members[nearest + 1]) nearest++;
      smoothed[gene] = summaries[nearest];
    }
    return smoothed;
  }
}
