import { graph } from "../../src/index.js";
import { uniforms } from "../support/data.js";

/** A graph of one-letter vertices, from edges such as "ab bc". */
export function lettered(edges, { weight, ...options } = {}) {
  const pairs = edges.split(" ");
  return graph(
    { from: pairs.map((pair) => pair[0]), to: pairs.map((pair) => pair[1]), ...(weight && { weight }) },
    options,
  );
}

/** Edges whose ends fall anywhere, so that there are loops, repeats and isolated vertices. Weights are 1, 2 or 3. */
export function tangle(vertices, edges, { seed = 1, directed = false, weighted = false } = {}) {
  const uniform = uniforms(seed);
  const draw = (count) => Array.from({ length: edges }, () => Math.floor(uniform() * count));
  const columns = { from: draw(vertices), to: draw(vertices), ...(weighted && { weight: draw(3).map((w) => w + 1) }) };
  return graph(columns, { directed, vertices: [...Array(vertices).keys()] });
}

export const EVERY_TYPE = [false, true].flatMap((directed) =>
  [false, true].map((weighted) => ({ directed, weighted })),
);
