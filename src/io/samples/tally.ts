// Adds up the samples' files to genes × samples. Estimated counts are freed of changes in transcript length, as the
// "lengthScaledTPM" of Soneson, Love and Robinson (2015), F1000Research 4:1521.
import { type Matrix, zeros } from "../../core/index.js";

export class SampleTotals {
  /** Each sample's counts, in all. */
  readonly totals: Float64Array;
  /** The counts of the lines that are of no gene. */
  lost = 0;
  /** Counts or, with lengths, abundances: counts for each base. */
  private readonly sums: Matrix;
  /** Each gene's mean length of transcript, summed over the files that have the gene, and the number of those. */
  private readonly lengths: Float64Array;
  private readonly measured: Float64Array;
  private readonly geneOf: Int32Array;

  /** `geneOf` has the gene of each line of a file, or -1. */
  constructor(caller: string, geneOf: Int32Array, genes: number, samples: number) {
    this.geneOf = geneOf;
    this.sums = zeros(caller, genes, samples);
    this.totals = new Float64Array(samples);
    this.lengths = new Float64Array(genes);
    this.measured = new Float64Array(genes);
  }

  add(sample: number, counts: Float64Array, lengths?: Float64Array): void {
    const { geneOf, sums } = this;
    const [ofGene, abundance] = [new Float64Array(sums.rows), new Float64Array(sums.rows)];
    for (let line = 0; line < counts.length; line++) {
      const gene = geneOf[line];
      if (gene < 0) {
        this.lost += counts[line];
        continue;
      }
      ofGene[gene] += counts[line];
      // A transcript that is shorter than the fragments has an effective length of 0, or none.
      abundance[gene] += lengths && lengths[line] > 1 ? counts[line] / lengths[line] : counts[line];
    }
    for (let gene = 0; gene < sums.rows; gene++) {
      if (ofGene[gene] === 0) continue;
      sums.data[gene * sums.cols + sample] += abundance[gene];
      this.totals[sample] += ofGene[gene];
      this.lengths[gene] += ofGene[gene] / abundance[gene];
      this.measured[gene]++;
    }
  }

  /** Each abundance times the gene's mean length over all samples, scaled back to the sample's own total. */
  scaleByLength(): void {
    const { rows, cols, data } = this.sums;
    const scaled = new Float64Array(cols);
    for (let gene = 0; gene < rows; gene++) {
      const length = this.lengths[gene] / this.measured[gene] || 0;
      for (let sample = 0; sample < cols; sample++) scaled[sample] += data[gene * cols + sample] *= length;
    }
    const factors = this.totals.map((total, sample) => total / scaled[sample]);
    for (let at = 0; at < data.length; at++) data[at] *= factors[at % cols];
  }

  matrix(): Matrix {
    return this.sums;
  }
}
