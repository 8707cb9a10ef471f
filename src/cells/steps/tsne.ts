import { is, type Supervision, warning } from "../../core/index.js";
import { largestPerplexity, tsneBytes, tsneNeighbors, tsneSteps } from "../../explore/index.js";
import { type Context, fitToData, type Fitted, type OptionsOf, step } from "../step.js";
import { bytesToSearch, searchFor, USUAL_PERPLEXITY } from "./neighbors.js";
import { BASIS, onlyCells, othersAmong, SEED } from "./shared.js";

export interface CellTsneOptions extends OptionsOf<typeof TSNE.options>, Supervision {}

export const TSNE = step({
  title: "t-SNE",
  embedding: "X_tsne",
  isMap: true,
  options: {
    /**
     * About how many neighbours each cell attends to. More keep larger structure, and take longer. It must be under a
     * third of the cells. By default, 30.
     */
    perplexity: {
      rule: is.number({ min: 1 }).optional(),
      takes: "number",
      help: "t-SNE's perplexity",
      usual: USUAL_PERPLEXITY,
    },
    /**
     * How many iterations t-SNE takes. More draw the islands further apart, and take longer. By default 750, or 450
     * from 10,000 cells on.
     */
    maxIter: {
      rule: is.integer({ min: 0, max: 1_000_000 }).optional(),
      takes: "number",
      help: "how many iterations t-SNE takes",
      usual: "750, or 450 from 10,000 cells on",
    },
    /** The embedding to map, as in `neighbors`. */
    basis: BASIS,
    /** Another seed gives another layout. The same one gives the same bits, on any number of threads. By default, 1. */
    seed: SEED,
  },
  needs: ({ basis }, _, { usualBasis }) => [{ embedding: basis ?? usualBasis }],
  phases: {
    index: [0, 0.04],
    neighbors: [0.04, 0.5],
    affinities: [0.5, 0.51],
    graph: [0.51, 0.52],
    tsne: [0.52, 0.996],
    divergence: [0.996, 1],
  },
  memory(size, { perplexity = USUAL_PERPLEXITY }) {
    const neighbors = othersAmong(size.rows, tsneNeighbors(size.rows, perplexity));
    return Math.max(bytesToSearch(size, neighbors), tsneBytes(size, neighbors));
  },

  *run(context, { perplexity: given, maxIter, basis, seed }) {
    const points = context.embedding(context.basis(basis));
    const fitted = fitPerplexity(context, given);
    const known = yield* searchFor(context.caller, points, tsneNeighbors(points.rows, fitted.used.perplexity));
    const result = yield* tsneSteps(points, { ...fitted.used, initialDims: points.cols, maxIter, seed }, known);
    return { ...fitted, result, embeddings: { X_tsne: result.embedding } };
  },
  largestFor: (cells) => ({ perplexity: largestPerplexity(cells) }),
  check(context, { perplexity }) {
    if (perplexity !== undefined) fitPerplexity(context, perplexity);
  },
  skip(context, { perplexity }, isAsked) {
    const { cells } = context.view();
    if (isAsked || perplexity !== undefined || largestPerplexity(cells) >= 1) return undefined;
    return [warning("no-map", `Made no map, because ${onlyCells(cells)}.`)];
  },
});

function fitPerplexity({ caller, view }: Context, given: number | undefined): Fitted<"perplexity"> {
  const { cells } = view();
  const limits = { given, usual: USUAL_PERPLEXITY, most: largestPerplexity(cells) };
  return fitToData(caller, "perplexity", limits, `${onlyCells(cells)} for a t-SNE map`);
}
