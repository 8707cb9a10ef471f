// Small studies whose types, shares and effects are known.
import { createRng, rgamma, rpois } from "../../src/index.js";

export const GENES = 150;
export const TYPES = ["A", "B", "C"];

/** Each type has ten genes of its own: G0 to G9 for the first. */
export const markersOf = (type) => Array.from({ length: 10 }, (_, at) => `G${10 * TYPES.indexOf(type) + at}`);

/** The genes that treatment raises fourfold, in cells of type A alone. */
export const RESPONSIVE = ["G100", "G101", "G102"];

/** One sample. `spread` is how much its genes differ from those of any other, as the shape of a gamma: less is more. */
export function typedSample(seed, { sizes = [20, 20, 20], treated = false, spread = 50, depth = 1 } = {}) {
  const rng = createRng(seed);
  const own = rgamma(GENES, { shape: spread, rate: spread, rng });
  const truth = sizes.flatMap((size, type) => Array(size).fill(TYPES[type]));
  const geneNames = Array.from({ length: GENES }, (_, gene) => `G${gene}`);
  const counts = truth.map((type) =>
    geneNames.map((name, gene) => {
      const usual = gene < 30 ? (markersOf(type).includes(name) ? 6 : 0.01) : 0.5 + (gene % 5);
      const effect = treated && type === "A" && RESPONSIVE.includes(name) ? 4 : 1;
      return rpois(1, { lambda: depth * usual * effect * own[gene], rng })[0];
    }),
  );
  return { counts, geneNames, cellNames: truth.map((_, cell) => `C${cell}`), cellData: { truth } };
}

/** Four donors, each with a control and a treated sample. `sizesOf` gives the cells of each type by the sample's number. */
export function pairedSamples(sizesOf?) {
  return Array.from({ length: 8 }, (_, at) => ({
    sample: `s${at}`,
    source: typedSample(at + 1, { sizes: sizesOf?.(at), treated: at >= 4 }),
    donor: `d${at % 4}`,
    condition: at >= 4 ? "treated" : "control",
    day: at >= 4 ? "late" : "early",
  }));
}
