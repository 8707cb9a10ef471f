import {
  asList,
  countOf,
  EigengeneError,
  inCode,
  indicesBelow,
  is,
  isList,
  isRecord,
  option,
  readArgument,
  readVector,
  say,
  show,
} from "../../../core/index.js";

/** A hierarchy of clusters over `n` rows. Row `i` is node `i`, and step `j` makes node `n + j`. */
export interface Tree {
  /** The two nodes that each step joins, the smaller first. */
  merge: [number, number][];
  /** The height of each step. */
  height: Float64Array;
  /** The rows from left to right, in a drawing whose branches do not cross. */
  order: Int32Array;
  /** The rows' names, if they had any. */
  labels?: string[];
}

/** Sets of rows that are joined step by step, each known by the node that last joined it. */
export class Forest {
  private readonly parents: Int32Array;
  private nodes: number;

  constructor(size: number) {
    this.parents = indicesBelow(2 * size - 1);
    this.nodes = size;
  }

  rootOf(node: number): number {
    const { parents } = this;
    while (parents[node] !== node) {
      parents[node] = parents[parents[node]];
      node = parents[node];
    }
    return node;
  }

  /** Joins the sets that hold two nodes, and returns their roots, the smaller first. */
  join(a: number, b: number): [number, number] {
    const roots = [this.rootOf(a), this.rootOf(b)];
    for (const root of roots) this.parents[root] = this.nodes;
    this.nodes++;
    return [Math.min(...roots), Math.max(...roots)];
  }
}

/** The rows in the order that puts each step's first node on the left, and where each node's rows start in it. */
export function layOut(merge: Tree["merge"]): { order: Int32Array; starts: Int32Array; sizes: Int32Array } {
  const size = merge.length + 1;
  const sizes = new Int32Array(2 * size - 1).fill(1);
  for (const [step, [left, right]] of merge.entries()) sizes[size + step] = sizes[left] + sizes[right];
  const starts = new Int32Array(2 * size - 1);
  for (let step = size - 2; step >= 0; step--) {
    const [left, right] = merge[step];
    starts[left] = starts[size + step];
    starts[right] = starts[left] + sizes[left];
  }
  const order = new Int32Array(size);
  for (let row = 0; row < size; row++) order[starts[row]] = row;
  return { order, starts, sizes };
}

/** The checked parts of a tree. They may be the caller's own arrays. */
export function readTree(caller: string, tree: unknown): Omit<Tree, "order"> {
  if (!isRecord(tree) || !Array.isArray(tree.merge)) {
    const problem = say`${option("tree")} must be a result${inCode(" of hclust or diana")}, but got ${show(tree)}.`;
    throw new EigengeneError("invalid-argument", caller, problem);
  }
  const size = tree.merge.length + 1;
  const height = readVector(caller, "tree.height", tree.height);
  const labels = readArgument(caller, "tree.labels", tree.labels, is.arrayOf(is.string()).optional());
  if (height.length !== size - 1 || height.some(Number.isNaN) || (labels && labels.length !== size)) {
    const needs = `${countOf(size - 1, "height")}, and ${countOf(size, "label")} or none`;
    throw new EigengeneError("shape-mismatch", caller, `a tree of ${countOf(size, "row")} must have ${needs}.`);
  }

  const isJoined = new Uint8Array(2 * size);
  const merge = Array.from(tree.merge, (given, step): [number, number] => {
    const join = (node: number): boolean =>
      Number.isInteger(node) && node >= 0 && node < size + step && !isJoined[node]++;
    const pair = asList(given) as number[];
    if (isList(pair) && pair.length === 2 && join(pair[0]) && join(pair[1])) return [pair[0], pair[1]];
    const name = `tree.merge[${step}]`;
    readArgument(caller, name, given, is.arrayOf(is.integer({ min: 0, below: size + step })));
    throw new EigengeneError("invalid-argument", caller, `${name} must be two nodes that no earlier step has joined.`);
  });
  return { merge, height, labels };
}
