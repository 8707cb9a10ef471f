// A tree or k-means, and their heat map.
import { countOf, factor, type Factor, is, leaveOut, type Matrix, note, option, say, set } from "../../core/index.js";
import { rowsByLevel } from "../../describe/index.js";
import { DISTANCE_METHODS, type HclustResult, type KmeansResult, type Linkage, LINKAGES } from "../../explore/index.js";
import type { Columns } from "../../io/index.js";
import { defineAnalysis, mistake, withLabels } from "../analysis.js";
import type { Input } from "../input.js";
import { type Annotated, swapping } from "../prepare/annotated.js";
import { countMissing, filledNote } from "../prepare/gaps.js";
import type { Observations } from "../prepare/observations.js";
import { type AnswersTo, choice, number, tick } from "../question.js";
import type { Script } from "../script.js";
import {
  followPlan,
  groupsAmong,
  knownGroups,
  OBSERVATIONS,
  type ObservationPlan,
  planObservations,
  refuseBothScalings,
  SEED,
} from "../common/observations.js";

/** Their distances take 400 MB, and a heat map has long run out of pixels for them. */
const MOST_TREE_ROWS = 10_000;

/** About as many genes as vary by more than noise. */
const USUAL_TOP = 2000;

const KMEANS_STARTS = 10;

const METHODS = { hierarchical: "Hierarchical", kmeans: "k-means" };

const OF_TREES = { method: ["hierarchical"] };

const QUESTIONS = {
  method: choice(METHODS, { label: "Method", help: "hierarchical, or kmeans with 10 starts", usual: "hierarchical" }),
  k: number({
    label: "Clusters",
    help: "how many clusters to make (default: none for a tree; for kmeans, the best by silhouette)",
    rule: is.integer({ min: 1 }).optional(),
  }),
  distance: choice(DISTANCE_METHODS, {
    label: "Distance",
    help: `the tree's distance: ${DISTANCE_METHODS.join(", ")}`,
    usual: "euclidean",
    needs: OF_TREES,
  }),
  linkage: choice(LINKAGES, {
    label: "Linkage",
    help: `how the tree joins clusters: ${LINKAGES.join(", ")}`,
    usual: "complete",
    needs: OF_TREES,
  }),
  seed: { ...SEED, help: "the seed of k-means" },
  ...OBSERVATIONS,
  profiles: tick({
    label: "Z-scores of each row",
    help: "turn each observation into z-scores, to cluster by pattern and not by level",
  }),
  unscaled: tick({
    label: "No z-scores",
    help: "take no z-scores, as in R (default: --scale or --profiles, if differences of level would hide the rest)",
  }),
  keepOrder: tick({
    label: "Keep the columns' order",
    help: "leave the heat map's variables in the file's order, as for a time course",
  }),
};

type ClusterAnswers = AnswersTo<typeof QUESTIONS>;

export const CLUSTER = defineAnalysis({
  name: "cluster",
  title: "Clusters",
  summary: "cluster the rows of a matrix, and draw its heat map",
  description: "Hierarchical clustering, like R's hclust, or k-means, with the heat map that it orders.",
  usage:
    "The file's rows are clustered. To cluster its columns, such as the samples of a genes × samples file, add --transpose.",
  example: "states.csv --scale --k 4 --plot heatmap.svg",
  questions: QUESTIONS,
  table: "each observation's cluster and place in the heat map",
  shown: 10,
  figures: { heatmap: "Heat map", dendrogram: "Dendrogram" },
  async run(script, input, answers) {
    const { method, k, by, linkage, keepOrder } = answers;
    const { x, plan } = await readScaled(script, input, answers);
    if (k !== undefined && k > x.rows) {
      const problem = `${countOf(x.rows, "observation")} cannot make ${k} clusters.`;
      throw mistake(problem, say`lower ${option("k")}`, swapping(input.transpose));
    }
    // A heat map can show the groups of either side.
    const byVariables = by !== undefined && Object.hasOwn(x.colData, by);
    const known = await knownGroups(script, input, x, byVariables ? undefined : by);

    const result = await (method === "hierarchical" ? growTree : runKmeans)(script, x, answers);
    const tree = result.kind === "hclust" ? result : undefined;
    let cluster = result.kind === "kmeans" ? result.cluster : undefined;
    if (tree && k !== undefined) cluster = await script.define("cluster").cutree(tree, { k });
    const drawn = keepOrder ? x : await fewEnoughToOrder(script, x, plan);
    const labelled = script.merge<Annotated>("labelled", drawn, { rowData: { ...known, ...(cluster && { cluster }) } });
    const { place, sorted } = await script.define("arranged").arrangeRows(labelled, tree ?? (cluster as Int32Array));
    const found: Columns = { ...(x.rowNames && { name: x.rowNames }), ...(cluster && { cluster }), place };
    const shown = tree ? labelled : sorted;
    return {
      title: `${METHODS[method]} clustering`,
      result,
      extras: { cluster },
      printed: [result, ...(cluster ? await describeClusters(script, x, cluster, known) : [])],
      table: withLabels(script, found, known),
      figures: {
        heatmap: async ({ plotHeatmap }, script) =>
          plotHeatmap(shown, {
            scale: "none",
            rowTree: tree ?? false,
            colTree: !keepOrder && (await columnTree(script, shown, linkage)),
            linkage,
            rowGroups: shown.rowData,
            colGroups: await groupsAmong(script, "colGroups", drawn.colData, byVariables ? by : undefined),
            ...(drawn.isScaled && { valueLabel: "z-score", limits: [-3, 3] }),
          }),
        dendrogram: tree && (({ plotDendrogram }) => plotDendrogram(tree, { k })),
      },
    };
  },
});

/** The other distances are for counts, shares or presence, which z-scores and logarithms would destroy. */
const TAKE_Z_SCORES = ["euclidean", "correlation", "spearman"];

async function readScaled(
  script: Script,
  input: Input,
  answers: ClusterAnswers,
): Promise<{ x: Observations; plan: ObservationPlan }> {
  const { method, scale, profiles, unscaled, distance, topRows, topColumns } = answers;
  refuseBothScalings(answers);
  const isTree = method === "hierarchical";
  const mayRescale = TAKE_Z_SCORES.includes(distance);
  const scaling = { scale, profiles, autoScale: !unscaled && mayRescale };
  const logCpm = answers.logCpm ?? (mayRescale ? undefined : false);
  const plan = await planObservations(script, input, { ...answers, logCpm }, ({ rows }) => {
    if (!isTree || rows <= MOST_TREE_ROWS || topRows !== undefined) return scaling;
    const kept = `Kept the ${USUAL_TOP.toLocaleString("en-US")} most variable of ${countOf(rows, "row")}`;
    script.note(note("kept-most-variable", say`${kept}; ${option("topRows")} sets how many.`));
    return { ...scaling, topRows: USUAL_TOP };
  });
  const x = await followPlan(script, plan);
  if (x.isScaled && !scale && !profiles) {
    const sides = say`${option("scale")} and ${option("profiles")} choose the side`;
    script.note(note("other-scalings", say`${option("unscaled")} keeps the values as they are; ${sides}.`));
  }
  if (isTree && input.transpose && x.rows > MOST_TREE_ROWS && topColumns === undefined) {
    const fewer = say`${set("topColumns", USUAL_TOP)} to keep the most variable`;
    const problem = `${countOf(x.rows, "observation")} are too many for a tree.`;
    throw mistake(problem, fewer, set("method", "kmeans"), leaveOut("transpose"));
  }
  return { x, plan };
}

/** Variables that are too many for a tree stay unordered, and the many that share a pixel would cancel out. */
async function fewEnoughToOrder(
  script: Script,
  x: Observations,
  { file, options }: ObservationPlan,
): Promise<Observations> {
  if (x.cols <= MOST_TREE_ROWS) return x;
  const top = options.transpose ? { topRows: USUAL_TOP } : { topColumns: USUAL_TOP };
  const fewer = await script.define("mostVariable").prepareObservations(file, { ...options, ...top });
  // With gaps, other observations may be left out of the narrower table.
  if (fewer.rows !== x.rows) return x;
  const shown = `The heat map shows the ${fewer.cols.toLocaleString("en-US")} most variable`;
  script.note(note("drew-most-variable", `${shown} of the ${countOf(x.cols, "variable")} that were clustered.`));
  return fewer;
}

async function growTree(script: Script, x: Matrix, { distance, linkage }: ClusterAnswers): Promise<HclustResult> {
  const skipsGaps = !["cosine", "correlation", "spearman"].includes(distance);
  const gaps = skipsGaps ? countMissing(x) : 0;
  if (gaps > 0) {
    script.note(
      note("skipped-gaps", `Distances skip ${countOf(gaps, "missing value")}, and are scaled up for them as in R.`),
    );
  }
  const distances = await script
    .define("distances")
    .dist(skipsGaps ? x : await filled(script, x), { method: distance });
  return script.define("tree").hclust(distances, { method: linkage });
}

/** The heat map would grow this tree itself, but on a page's own thread. `true` leaves it to do so. */
async function columnTree(script: Script, x: Matrix, linkage: Linkage): Promise<HclustResult | boolean> {
  if (x.cols < 2 || x.cols > MOST_TREE_ROWS) return false;
  const distances = await script.define("colDistances").dist(await script.define("variables").transpose(x));
  // It knows what to do with two columns that have no value in common.
  if (distances.values.includes(NaN)) return true;
  return script.define("colTree").hclust(distances, { method: linkage });
}

async function runKmeans(script: Script, x: Matrix, { k, seed }: ClusterAnswers): Promise<KmeansResult> {
  const values = await filled(script, x);
  const options = { seed, nstart: KMEANS_STARTS };
  const count = k ?? (await script.define("choice").chooseK(values, options)).best;
  if (k === undefined) {
    script.note(
      note(
        "chose-k",
        say`${{ k: count }} clusters have the largest mean silhouette; ${option("k")} sets another number.`,
      ),
    );
  }
  return script.define("partition").kmeans(values, count, options);
}

/** The heat map still shows the gaps. */
async function filled(script: Script, x: Matrix): Promise<Matrix> {
  if (countMissing(x) === 0) return x;
  script.note(filledNote(x, "mean"));
  return script.define("filled").imputeMeans(x);
}

const MEMBERS_LISTED = 5;

async function describeClusters(
  script: Script,
  { rowNames }: Matrix,
  cluster: Int32Array,
  known: Record<string, Factor>,
): Promise<unknown[]> {
  const members = rowsByLevel(factor(cluster)).map((rows) => {
    const names = rows.slice(0, MEMBERS_LISTED).map((row) => rowNames?.[row] ?? row);
    return { size: rows.length, members: names.join(", ") + (rows.length > names.length ? ", …" : "") };
  });
  const [name, groups] = Object.entries(known)[0] ?? [];
  const crossed = groups ? [`Clusters by ${name}`, await script.define("crossed").table(cluster, groups)] : [];
  return ["Clusters", members, ...crossed];
}
