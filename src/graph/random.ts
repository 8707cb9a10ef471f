import {
  countOf,
  createRng,
  EigengeneError,
  is,
  option,
  randomIndex,
  readArgument,
  readOptions,
  type Rules,
  say,
} from "../core/index.js";
import { type Graph, graphOf, MOST_VERTICES, numberedNames } from "./adjacency.js";

export interface SampleGnmOptions {
  /** Whether the edges are arrows, of which a pair may have one each way. By default they are not. */
  directed?: boolean;
  /** Decides the graph. By default 1. */
  seed?: number;
}

const GNM_OPTIONS = { directed: is.boolean().or(false), seed: is.seed() } satisfies Rules<SampleGnmOptions>;

const MOST_EDGES = 10_000_000;

/** 2³² over the golden ratio, which spreads runs of numbers evenly. */
const FIBONACCI_HASH = 0x9e3779b9;

/** Room for `count` whole numbers, by open addressing. A `Set` is several times slower. */
function pairSet(count: number): (pair: number) => boolean {
  const bits = 33 - Math.clz32(count);
  const slots = new Float64Array(2 ** bits).fill(-1);
  return (pair) => {
    let slot = Math.imul(pair, FIBONACCI_HASH) >>> (32 - bits);
    while (slots[slot] >= 0 && slots[slot] !== pair) slot = (slot + 1) & (slots.length - 1);
    const isNew = slots[slot] < 0;
    slots[slot] = pair;
    return isNew;
  };
}

/**
 * An Erdős-Rényi graph, like igraph's `sample_gnm`: `m` edges among `n` vertices, without loops or repeats, every such
 * graph as likely. The vertices are named "0", "1" and so on. It refuses more edges than there are pairs.
 *
 * @example
 * degree(sampleGnm(10, 15, { seed: 7 }))
 */
export function sampleGnm(n: number, m: number, options?: SampleGnmOptions): Graph {
  const { directed, seed } = readOptions("sampleGnm", options, GNM_OPTIONS);
  readArgument("sampleGnm", "n", n, is.integer({ min: 0, max: MOST_VERTICES }));
  readArgument("sampleGnm", "m", m, is.integer({ min: 0, max: MOST_EDGES }));
  const pairs = Math.abs(n * (n - 1)) / (directed ? 1 : 2);
  if (m > pairs) {
    const room = `${countOf(n, "vertex", "vertices")} can have at most ${countOf(pairs, "edge")}`;
    const problem = say`${option("m")} is ${{ m }}, but ${room}.`;
    const remedies = [say`lower ${option("m")}`, say`raise ${option("n")}`];
    throw new EigengeneError("invalid-argument", "sampleGnm", problem, remedies);
  }

  // Floyd's method, from Bentley and Floyd (1987), "A sample of brilliance": one draw for each edge, however dense.
  const rng = createRng(seed);
  const addIfNew = pairSet(m);
  const [from, to] = [new Int32Array(m), new Int32Array(m)];
  for (let edge = 0, last = pairs - m; edge < m; edge++, last++) {
    let pair = randomIndex(rng, last + 1);
    if (!addIfNew(pair)) addIfNew((pair = last));
    // With the vertices on a ring, pairs are numbered by how far apart they are. The first half has each unordered pair once.
    const gap = Math.floor(pair / n);
    from[edge] = pair - gap * n;
    to[edge] = (from[edge] + gap + 1) % n;
  }
  return graphOf(numberedNames(n), { from, to }, directed);
}
