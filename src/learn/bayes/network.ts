import {
  type DataFrame,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  didYouMean,
  EigengeneError,
  fact,
  type Factor,
  is,
  option,
  type ProgressListener,
  readFactor,
  readFrame,
  readOptions,
  type Rules,
  runSteps,
  say,
  show,
  type Steps,
  warning,
} from "../../core/index.js";
import { readCategories } from "../common/training.js";
import { toShares } from "./columns.js";
import { combinationsOf, countFamily, learnParents, withAncestors } from "./structure.js";

export interface BayesNetOptions {
  /**
   * The arrows: a data frame whose `from` and `to` name columns of the data, with no cycle. By default they are learnt
   * by hill climbing on BIC, like bnlearn's `hc`. That finds a local optimum, and its arrows do not show causes.
   */
  edges?: DataFrame;
  /**
   * What is added to each count. By default 0, so that what the data lack is impossible. More pulls the shares
   * together.
   */
  laplace?: number;
  onProgress?: ProgressListener;
}

export interface BayesNode {
  name: string;
  levels: string[];
  /** Indices of nodes. */
  parents: number[];
  /** Those of the levels, for each combination of the parents' levels. The last parent's change fastest. */
  probabilities: Float64Array;
}

export interface BayesNet extends Diagnosed {
  kind: "bayesNet";
  /** One for each column. */
  nodes: BayesNode[];
  edges: { from: string[]; to: string[] };
  /** Whether the edges were learnt from the data. */
  learnt: boolean;
  /** How many rows were complete. */
  samples: number;
  /** How many were not, and were left out. */
  omitted: number;
}

const BAYES_NET_OPTIONS = {
  edges: is.data().optional(),
  laplace: is.number({ min: 0, max: 1e100 }).or(0),
  onProgress: is.progress(),
} satisfies Rules<BayesNetOptions>;

const MOST_VARIABLES = 500;
const MOST_LEVELS = 1000;

/** In the tables of a network together, and in those that one query goes through. */
export const MOST_ENTRIES = 10_000_000;

/**
 * A Bayesian network of categorical columns, like `bn.fit` in R's bnlearn package. Incomplete rows are left out, and
 * fractions are refused. Where a combination of parents never occurs, the levels are equally likely, with a warning.
 *
 * `predict(net, x, { variable })` asks a `query` of each row, with whichever other variables it has as the evidence.
 *
 * @example
 * const data = { rain: ["yes", "yes", "no", "no", "no"], grass: ["wet", "wet", "wet", "dry", "dry"] };
 * bayesNet(data, { edges: { from: ["rain"], to: ["grass"] } }).nodes[1].probabilities
 */
export function bayesNet(data: DataFrame, options?: BayesNetOptions): BayesNet {
  return runSteps(bayesNetSteps(data, options), options?.onProgress);
}

function* bayesNetSteps(data: DataFrame, options?: BayesNetOptions): Steps<BayesNet> {
  const { edges, laplace } = readOptions("bayesNet", options, BAYES_NET_OPTIONS);
  const frame = readFrame("bayesNet", "data", data);
  const names = [...frame.columns.keys()];
  requireAtMost(MOST_VARIABLES, names.length, "the number of columns", "leave some out");
  const given = [...frame.columns].map(([name, column]) => readVariable(`column ${show(name)}`, column));
  const isComplete = Array.from({ length: frame.rows }, (_, row) => given.every(({ codes }) => codes[row] >= 0));
  const columns = given.map((column) => ({ ...column, codes: column.codes.filter((_, row) => isComplete[row]) }));
  const samples = columns[0]?.codes.length;
  if (!samples) {
    throw new EigengeneError("degenerate-data", "bayesNet", say`${option("data")} has no complete row.`, [
      "give it some",
    ]);
  }

  const parents = edges === undefined ? yield* learnParents(columns) : readParents(edges, names);
  const entries = parents.reduce((sum, own, child) => sum + combinationsOf(columns, [...own, child]), 0);
  requireAtMost(MOST_ENTRIES, entries, "the size of the tables", "give the variables fewer parents or levels");
  const doubts: Diagnostic[] = [];
  const nodes = columns.map(({ levels }, child) => {
    const counts = countFamily(columns, [...parents[child], child]);
    const isUnseen = (_: number, at: number): boolean =>
      at % levels.length === 0 && !counts.subarray(at, at + levels.length).some(Boolean);
    if (laplace === 0 && counts.some(isUnseen)) {
      const problem = say`Some combinations of the parents of ${{ variable: names[child] }} never occur: there its levels are equally likely.`;
      doubts.push(warning("unseen-parents", problem));
    }
    const probabilities = toShares(counts, levels.length, laplace);
    return { name: names[child], levels: [...levels], parents: parents[child], probabilities };
  });
  const from = parents.flat().map((parent) => names[parent]);
  const to = parents.flatMap((own, child) => own.map(() => names[child]));
  const omitted = frame.rows - samples;
  return {
    kind: "bayesNet",
    nodes,
    edges: { from, to },
    learnt: edges === undefined,
    samples,
    omitted,
    ...diagnosed(doubts),
  };
}

/** The index of the variable that has this name. */
export function findVariable(caller: string, names: string[], name: string): number {
  if (names.includes(name)) return names.indexOf(name);
  const problem = say`there is no variable ${{ variable: name }}.${didYouMean(name, names)} It has ${{ variables: names }}.`;
  throw new EigengeneError("invalid-argument", caller, problem);
}

export function requireAtMost(limit: number, size: number, what: string, remedy: string, caller = "bayesNet"): void {
  if (size <= limit) return;
  const problem = say`${what} is over the limit of ${fact("limit", limit, limit.toLocaleString("en-US"))}.`;
  throw new EigengeneError("limit-exceeded", caller, problem, [remedy]);
}

function readVariable(place: string, column: unknown): Factor {
  const categories = readCategories("bayesNet", place, column);
  requireAtMost(
    MOST_LEVELS,
    categories.levels.length,
    `the number of levels in ${place}`,
    "merge some or leave it out",
  );
  return categories;
}

function readParents(edges: unknown, names: string[]): number[][] {
  const { rows, columns } = readFrame("bayesNet", "edges", edges);
  const [from, to] = ["from", "to"].map((end) => {
    const { levels, codes } = readFactor("bayesNet", `edges.${end}`, rows > 0 ? columns.get(end) : []);
    return codes.map((code) => findVariable("bayesNet", names, levels[code] ?? ""));
  });
  const parents = names.map((): number[] => []);
  for (const [edge, child] of to.entries()) {
    const parent = from[edge];
    if (parents[child].includes(parent)) continue;
    if (withAncestors(parents, [parent]).has(child)) {
      const problem = say`the edge from ${{ from: names[parent] }} to ${{ to: names[child] }} closes a cycle.`;
      throw new EigengeneError("invalid-option", "bayesNet", problem, ["remove or reverse one of its edges"]);
    }
    parents[child].push(parent);
  }
  return parents;
}
