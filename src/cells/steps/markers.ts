import {
  countOf,
  is,
  type Labels,
  leaveOut,
  readOptions,
  type Rule,
  say,
  show,
  type Supervision,
  warning,
} from "../../core/index.js";
import { type MarkerDesign, findMarkers } from "../markers/find.js";
import { type MarkerGroups, MOST_GROUPS, readMarkerGroups } from "../markers/groups.js";
import { RANK_BY_CELLS, replicatesOf } from "../markers/replicates.js";
import { requireRawCounts } from "../questions/pseudobulk.js";
import { type Context, type OptionsOf, step } from "../step.js";
import { samplesIn } from "../samples.js";
import { CLUSTER } from "./cluster.js";
import { WITHIN_SAMPLES } from "./shared.js";

export interface MarkersOptions extends Omit<OptionsOf<typeof MARKERS.options>, "groupBy">, Supervision {}

export const MARKERS = step({
  title: "Marker genes",
  options: {
    /**
     * How many genes to list for each group, at most. A longer list starts with a shorter one. In `analyzeCells`, 0
     * leaves the step out. By default, 100.
     */
    markerGenes: {
      rule: is.integer({ min: 0 }).or(100),
      takes: "number",
      help: "how many marker genes to list for each cluster; 0 for none",
    },
    groupBy: {
      rule: (is.data() as Rule<string | Labels>).optional(),
      takes: "column",
      help: "find the markers of an annotation in the source, not of the clusters",
    },
    /**
     * Whether to compare cells within each sample, and to test groups of samples by their sums. If not, all cells count
     * as replicates, as in scanpy, and a batch effect can pass for a marker. By default it does.
     */
    withinSamples: WITHIN_SAMPLES,
  },
  argument: "groupBy",
  needs({ groupBy }, _, { isFinished }) {
    if (groupBy === undefined) return ["cluster"];
    return isFinished ? [] : ["filter"];
  },
  phases: { survey: [0, 0.1], cut: [0.1, 0.25], ranks: [0.25, 0.99], samples: [0, 0.99], select: [0.99, 1] },

  async *run(context, { markerGenes, groupBy, withinSamples }) {
    // Only an analysis takes 0, and then skips the step.
    readOptions(context.caller, { markerGenes }, { markerGenes: is.integer({ min: 1 }) });
    const { groups, design } = planOf(context, groupBy, withinSamples);
    return yield* findMarkers(context, groups, markerGenes, design);
  },
  check(context, { groupBy, withinSamples }) {
    if (groupBy !== undefined) planOf(context, groupBy, withinSamples);
  },
  skip(context, { markerGenes, groupBy }) {
    if (markerGenes === 0) return [];
    const clusters = context.resultOf(CLUSTER).size.length;
    if (groupBy !== undefined || (clusters >= 2 && clusters <= MOST_GROUPS)) return undefined;
    return [warning("no-markers", `Looked for no markers, because the cells are in ${countOf(clusters, "cluster")}.`)];
  },
});

function planOf(
  context: Context,
  groupBy: string | Labels | undefined,
  withinSamples: boolean,
): { groups: MarkerGroups; design: MarkerDesign } {
  const [subject, labels] = labelsOf(context, groupBy);
  const groups = readMarkerGroups(context.caller, subject, labels, context.view());
  if (!withinSamples) return { groups, design: "cells" };
  const title = typeof groupBy === "string" ? groupBy : undefined;
  const replicates = groupBy === undefined ? undefined : replicatesOf(context, subject, groups, title);
  if (replicates) requireRawCounts(context.caller, groups.view, RANK_BY_CELLS);
  return { groups, design: replicates ?? (samplesIn(groups.view).length > 1 ? "withinSamples" : "cells") };
}

/** The labels, after what messages call them. */
function labelsOf(context: Context, groupBy: string | Labels | undefined): [string, Labels] {
  if (groupBy === undefined) return ["their clusters", context.resultOf(CLUSTER).cluster];
  if (typeof groupBy !== "string") return [context.isStepwise ? "labels" : "groupBy", groupBy];
  const remedy = say`${context.isStepwise ? "give no labels" : leaveOut("groupBy")} to compare the clusters`;
  return [`the annotation ${show(groupBy)}`, context.column(groupBy, remedy)];
}
