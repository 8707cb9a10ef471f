import type { Figure } from "#dom";
import { countOf, EigengeneError, is, type Labels, option, type Rules, say } from "../../core/index.js";
import { components, edgesOf, type Graph, readGraph } from "../../graph/index.js";
import type { Place } from "../embedding/groups.js";
import { draw, IN_PIXELS } from "../figure.js";
import { fitInto } from "../points/fit.js";
import { pointLayer } from "../points/layer.js";
import { pointNames } from "../points/names.js";
import { colorRows, largestFirst, MOST_NAMES, nameRows, readOptionalLabels } from "../rows.js";
import { type FigureOptions, figureRules, readFigure } from "../size.js";
import { type Edge, edgeLayer, edgeLegend } from "./edges.js";
import { layOutNetwork } from "./layout.js";

export interface PlotNetworkOptions extends FigureOptions {
  /** Each vertex's group, in the order of `names`, such as the `cluster` of `leiden`. */
  groups?: Labels;
  /**
   * Whether the vertices are named, or their names. By default they are, if they are at most 100. Those with most edges
   * get room first.
   */
  labels?: boolean | Labels;
  /** Decides the layout. By default 1. */
  seed?: number;
}

const OPTIONS = {
  groups: is.data().optional(),
  labels: is.data().optional(),
  seed: is.seed(),
  ...figureRules(680, 560),
} satisfies Rules<PlotNetworkOptions>;

const MOST = { vertices: 10_000, edges: 100_000, namedByDefault: 100 };

/**
 * A network whose vertices lie about as far apart as the number of edges between them, with parts that no edge connects
 * side by side. Past about 700 vertices the layout uses a sample of those distances.
 *
 * Weights set the widths of the edges, not their lengths. Negative ones are dashed and red, directed ones have arrows,
 * and repeated ones are bent apart.
 *
 * @example
 * plotNetwork(graph({ from: ["TP53", "TP53", "MDM2"], to: ["MDM2", "CDKN1A", "TP53"] }, { directed: true }))
 */
export function plotNetwork(g: Graph, options?: PlotNetworkOptions): Figure {
  const { look, width, height, seed, ...settings } = readFigure("plotNetwork", options, OPTIONS);
  const { names, directed, edges, size } = readNetwork(g);
  const vertices = names.length;
  const groups = readOptionalLabels("plotNetwork", "groups", settings.groups, { "g.names": names });
  const labels = settings.labels ?? vertices <= MOST.namedByDefault;
  const shown = nameRows("plotNetwork", "g.names", { rows: vertices, rowNames: names }, labels);

  const neighbors = names.map((): number[] => []);
  for (const { from, to } of edges) {
    neighbors[from].push(to);
    neighbors[to].push(from);
  }
  const layout = layOutNetwork(neighbors, components(g).membership, width / height, seed);
  const data = Float64Array.from(layout.flatMap(({ x, y }) => [x, y]));
  const nameRoom = shown.length > 0 ? width / 16 : 0;
  const points = fitInto({ rows: vertices, cols: 2, data }, width - 2 * nameRoom, height);
  const [x, y] = [Float64Array.from(points.x, (across) => nameRoom + across), Float64Array.from(points.y)];
  const places = names.map((_, vertex) => ({ x: x[vertex], y: y[vertex] }));

  const radius = Math.max(1.3, Math.min(7, 0.11 * Math.sqrt((width * height) / vertices)));
  const degrees = Float64Array.from(shown, (_, vertex) => neighbors[vertex].length);
  const named = largestFirst(degrees, MOST_NAMES).map((vertex) => {
    const others = neighbors[vertex].map((other) => places[other]);
    return { ...places[vertex], name: shown[vertex], angle: openSide(places[vertex], others) };
  });
  const { colorOf, legend } = colorRows(groups);

  return draw("plotNetwork", {
    ariaLabel: `Network of ${size}`,
    look,
    legend: [...edgeLegend(edges), ...legend],
    width,
    height,
    ...IN_PIXELS,
    marks: [
      edgeLayer(edges, places, { directed, radius }),
      pointLayer(x, y, { colorOf, radius, opacity: 1 }),
      pointNames(named, radius),
    ],
  });
}

/** The middle of the widest angle between a vertex's edges, where its name hides no arrow. A loop is above it. */
function openSide(vertex: Place, others: Place[]): number | undefined {
  const angles = Float64Array.from(others, (other) =>
    other === vertex ? -Math.PI / 2 : Math.atan2(other.y - vertex.y, other.x - vertex.x),
  ).sort();
  const gaps = angles.map((angle, at) => (angles[at + 1] ?? angles[0] + 2 * Math.PI) - angle);
  const [widest] = largestFirst(gaps, 1);
  return widest === undefined ? undefined : angles[widest] + gaps[widest] / 2;
}

function readNetwork(g: Graph): Graph & { edges: Edge[]; size: string } {
  const checked = readGraph("plotNetwork", g);
  const { names, directed, adjacency } = checked;
  const count = adjacency.values.length / (directed ? 1 : 2);
  const describe = (vertices: number, edges: number): string =>
    `${countOf(vertices, "vertex", "vertices")} and ${countOf(edges, "edge")}`;
  const size = describe(names.length, count);
  if (names.length === 0) {
    const problem = say`${option("g")} has no vertices.`;
    throw new EigengeneError("degenerate-data", "plotNetwork", problem, ["give it at least one"]);
  }
  if (names.length > MOST.vertices || count > MOST.edges) {
    const problem = say`${option("g")} has ${size}, but the limits are ${describe(MOST.vertices, MOST.edges)}.`;
    throw new EigengeneError("limit-exceeded", "plotNetwork", problem, ["keep the strongest edges", "one part"]);
  }
  const { from, to, weight } = edgesOf(checked);
  return { ...checked, edges: from.map((tail, at) => ({ from: tail, to: to[at], weight: weight[at] })), size };
}
