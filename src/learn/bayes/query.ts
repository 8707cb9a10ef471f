// Variable elimination, in logarithms: Zhang and Poole (1994), "A simple approach to Bayesian network computations".
import {
  type DataFrame,
  EigengeneError,
  inCode,
  is,
  isRecord,
  type Label,
  option,
  readArgument,
  readFrame,
  readOptions,
  refuseOptions,
  relyingOn,
  requireWhole,
  say,
  show,
} from "../../core/index.js";
import { logAdd } from "../../distributions/index.js";
import { classPrediction, type ClassPrediction, fromLogWeights } from "../common/prediction.js";
import { matchLevels, toShares } from "./columns.js";
import { type BayesNet, type BayesNode, findVariable, MOST_ENTRIES, requireAtMost } from "./network.js";
import { combinationsOf, withAncestors } from "./structure.js";

export interface BayesQuery {
  kind: "bayesQuery";
  variable: string;
  levels: string[];
  /** One for each of the `levels`. */
  probabilities: Float64Array;
}

/** A function of the levels that its variables have at the moment. */
interface Potential {
  /** Those that are not observed. */
  variables: number[];
  log: () => number;
}

/**
 * The exact probabilities of a variable's levels, given the levels of some others, like gRain's `querygrain`. It
 * refuses an unknown variable or level, and evidence of probability 0.
 *
 * @example
 * const data = { rain: ["yes", "yes", "no", "no", "no"], grass: ["wet", "wet", "wet", "dry", "dry"] };
 * query(bayesNet(data, { edges: { from: ["rain"], to: ["grass"] } }), "rain", { grass: "wet" }).probabilities
 */
export function query(
  net: BayesNet,
  variable: string,
  evidence: Readonly<Record<string, Label>> = {},
  ...extra: []
): BayesQuery {
  refuseOptions("query", extra);
  const isNet = (value: unknown): value is BayesNet => isRecord(value) && value.kind === "bayesNet";
  const { nodes } = readArgument("query", "net", net, is.satisfying("a result of bayesNet", isNet));
  return relyingOn("query", net, () => queryNodes(nodes, variable, evidence));
}

function queryNodes(nodes: BayesNode[], variable: string, evidence: Readonly<Record<string, Label>>): BayesQuery {
  const names = nodes.map(({ name }) => name);
  const target = findVariable("query", names, readArgument("query", "variable", variable, is.string()));
  readArgument("query", "evidence", evidence, is.satisfying('an object such as { smoke: "yes" }', isRecord));
  const observed = new Int32Array(nodes.length).fill(-1);
  for (const [name, level] of Object.entries(evidence)) {
    const at = findVariable("query", names, name);
    observed[at] = readLevels("query", nodes[at], [level])[0];
  }
  const { levels } = nodes[target];
  const probabilities = toShares(weighLevels("query", nodes, target, observed, "the evidence"), levels.length, 0);
  return { kind: "bayesQuery", variable, levels: [...levels], probabilities };
}

/** A query for each row. Its evidence is the columns that are the network's other variables. */
export function predictBayesNet({ nodes }: BayesNet, x: DataFrame, options: { variable: string }): ClassPrediction {
  const { variable } = readOptions("predict", options, { variable: is.string() });
  const target = findVariable(
    "predict",
    nodes.map(({ name }) => name),
    variable,
  );
  const { rows, columns } = readFrame("predict", "x", x);
  const evidence = nodes.map((node, at) => {
    const column = at === target ? undefined : columns.get(node.name);
    return column && readLevels("predict", node, column);
  });
  if (!evidence.some(Boolean)) {
    const problem = say`${option("x")} has none of the network's other variables.`;
    throw new EigengeneError("shape-mismatch", "predict", problem, ["check its column names"]);
  }
  const { levels } = nodes[target];
  const weights = new Float64Array(rows * levels.length);
  for (let row = 0; row < rows; row++) {
    const observed = Int32Array.from(evidence, (codes) => codes?.[row] ?? -1);
    weights.set(weighLevels("predict", nodes, target, observed, `row ${row} of x`), row * levels.length);
  }
  return classPrediction({ rows, cols: nodes.length }, levels, weights);
}

function readLevels(caller: string, { name, levels }: BayesNode, values: unknown): Int32Array {
  const { codes, strangers } = matchLevels(caller, show(name), values, levels);
  if (strangers.length === 0) return codes;
  const problem = say`${{ variable: name }} has no level ${{ level: strangers[0] }}.`;
  throw new EigengeneError("invalid-argument", caller, problem, [say`use one of ${{ levels }}`]);
}

/** Weights in proportion to the probabilities of the target's levels. `observed` is -1 for a variable that is not. */
function weighLevels(
  caller: string,
  nodes: BayesNode[],
  target: number,
  observed: Int32Array,
  subject: string,
): Float64Array {
  const state = observed.slice();
  const cellOf = (family: number[]): number =>
    family.reduce((cell, at) => cell * nodes[at].levels.length + state[at], 0);
  /** Fills `logs` with the product of some potentials, summed over the variables of `family` that it has no room for. */
  const multiply = (potentials: Potential[], family: number[], logs: Float64Array): Float64Array => {
    const size = combinationsOf(nodes, family);
    for (let cell = 0; cell < size; cell++) {
      for (let at = family.length - 1, rest = cell; at >= 0; at--) {
        const { length } = nodes[family[at]].levels;
        state[family[at]] = rest % length;
        rest = Math.floor(rest / length);
      }
      logs[cell % logs.length] = logAdd(
        logs[cell % logs.length],
        potentials.reduce((sum, { log }) => sum + log(), 0),
      );
    }
    return logs;
  };

  requireWhole(
    caller,
    nodes.every(({ parents }) => parents.every((parent) => parent in nodes)),
  );
  // Any other variable sums to 1, whatever its parents are.
  const asked = [...nodes.keys()].filter((at) => at === target || observed[at] >= 0);
  const relevant = [
    ...withAncestors(
      nodes.map(({ parents }) => parents),
      asked,
    ),
  ];
  let potentials = relevant.map((at): Potential => {
    const family = [...nodes[at].parents, at];
    const variables = family.filter((member) => observed[member] < 0);
    return { variables, log: () => Math.log(nodes[at].probabilities[cellOf(family)]) };
  });

  // The whole order is planned first, the smallest table next, so that a query that is too large is refused at once.
  const neighbors = nodes.map(() => new Set<number>());
  const link = (variables: number[]): void => variables.forEach((a) => variables.forEach((b) => neighbors[a].add(b)));
  potentials.forEach(({ variables }) => link(variables));
  const hidden = relevant.filter((at) => at !== target && observed[at] < 0);
  const plan: (() => unknown)[] = [];
  for (let entries = 0; hidden.length > 0;) {
    const sizes = hidden.map((at) => combinationsOf(nodes, neighbors[at]));
    const size = Math.min(...sizes);
    entries += size;
    requireAtMost(
      MOST_ENTRIES,
      entries,
      "the size of an exact answer's tables",
      "use a network with fewer edges",
      caller,
    );
    const [next] = hidden.splice(sizes.indexOf(size), 1);
    const variables = [...neighbors[next]].filter((at) => at !== next);
    variables.forEach((at) => neighbors[at].delete(next));
    link(variables);
    const touched = potentials.filter((potential) => potential.variables.includes(next));
    const logs = new Float64Array(size / nodes[next].levels.length).fill(-Infinity);
    plan.push(() => multiply(touched, [next, ...variables], logs));
    potentials = potentials.filter((potential) => !touched.includes(potential));
    potentials.push({ variables, log: () => logs[cellOf(variables)] });
  }
  for (const eliminate of plan) eliminate();

  const { length } = nodes[target].levels;
  const logs = multiply(potentials, [target], new Float64Array(length).fill(-Infinity)).map((log, level) =>
    observed[target] < 0 || observed[target] === level ? log : -Infinity,
  );
  if (logs.some(Number.isFinite)) return fromLogWeights(logs, length);
  const remedy = inCode("fit it with laplace: 1 to allow what the data lack");
  throw new EigengeneError("degenerate-data", caller, `${subject} has probability 0 in this network.`, [remedy]);
}
