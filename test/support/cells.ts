// Simulated cells of known types, and what goes wrong with them.
import { createRng, rgamma, rlnorm, rpois, runif } from "../../src/index.js";

export const GENES = 400;
const MITO_GENES = 5;

export const GENE_NAMES = Array.from({ length: GENES }, (_, gene) => (gene < MITO_GENES ? `MT-${gene}` : `G${gene}`));

export function simulator(seed = 1) {
  const rng = createRng(seed);
  const base = rlnorm(GENES, { sdlog: 0.8, rng }).fill(0.6 * Math.exp(1), 0, MITO_GENES);
  const isMito = (gene) => gene < MITO_GENES;

  /** Each type has its own twelfth of the genes raised. */
  const profileOf = (type) => base.map((mean, gene) => (!isMito(gene) && gene % 12 === type ? 8 * mean : mean));

  /** Cells as `{ label, counts }`. A finite `size` makes each gene vary by itself beyond counting. */
  function draw(label, profile, cells, { depth = 1000, size = Infinity } = {}) {
    const total = profile.reduce((sum, mean) => sum + mean, 0);
    return Array.from(rlnorm(cells, { meanlog: Math.log(depth), sdlog: 0.3, rng }), (own) => {
      const noise = size < Infinity ? rgamma(GENES, { shape: size, rate: size, rng }) : undefined;
      const chances = runif(GENES, { rng });
      const counts = Array.from(profile, (mean, gene) =>
        poisson((own * mean * (noise?.[gene] ?? 1)) / total, chances[gene]),
      );
      return { label, counts };
    });
  }

  function poisson(mean, chance) {
    if (mean > 100) return rpois(1, { lambda: mean, rng })[0];
    let count = 0;
    for (let term = Math.exp(-mean), left = chance - term; left > 0 && term > 0; left -= term) term *= mean / ++count;
    return count;
  }

  const shift = (sdlog) => rlnorm(GENES, { sdlog, rng }).fill(1, 0, MITO_GENES);

  /** So many cells of each type in turn. `batch` multiplies every profile. */
  function ofTypes(sizes, { batch, ...options } = {}) {
    const shifted = (type) => profileOf(type).map((mean, gene) => mean * (batch?.[gene] ?? 1));
    return sizes.flatMap((cells, type) => draw(`type ${type}`, shifted(type), cells, options));
  }
  return { draw, ofTypes, profileOf, shift };
}

/** A source in which each cell's name ends with its label. */
export function sourceOf(cells, cellData = {}) {
  const cellNames = cells.map(({ label }, cell) => `${cell}:${label}`);
  return { counts: cells.map(({ counts }) => counts), cellNames, geneNames: GENE_NAMES, cellData };
}

export const labelOf = (cellName) => cellName.split(":")[1];
