import { countOf, is, type Labels, leaveOut, readOptions, type Rule, say, show, warning } from "../../core/index.js";
import { findMarkers } from "../markers/find.js";
import { type Groups, MOST_GROUPS, readGroups } from "../markers/groups.js";
import { type Context, type OptionsOf, step } from "../step.js";
import { CLUSTER } from "./cluster.js";

export type MarkersOptions = Omit<OptionsOf<typeof MARKERS.options>, "groupBy">;

export const MARKERS = step({
  title: "Marker genes",
  options: {
    /**
     * How many genes to list for each group, at most. A longer list starts with a shorter one. By default 100; 0 leaves the
     * step out of an analysis.
     */
    markerGenes: {
      rule: is.integer({ min: 0 }).or(100),
      takes: "number",
      help: "how many marker genes to list for each cluster; 0 for none",
    },
    /** The groups whose markers are found: the name of an annotation of the source, or labels. By default, the clusters. */
    groupBy: {
      rule: (is.data() as Rule<string | Labels>).optional(),
      takes: "column",
      help: "find the markers of an annotation in the source, not of the clusters",
    },
  },
  argument: "groupBy",
  needs({ groupBy }, _, { isFinished }) {
    if (groupBy === undefined) return ["cluster"];
    return isFinished ? [] : ["filter"];
  },
  phases: { survey: [0, 0.1], cut: [0.1, 0.25], ranks: [0.25, 0.99], select: [0.99, 1] },

  async *run(context, { markerGenes, groupBy }) {
    // Only an analysis takes 0, and then skips the step.
    readOptions(context.caller, { markerGenes }, { markerGenes: is.integer({ min: 1 }) });
    return { result: yield* findMarkers(context, groupsOf(context, groupBy), markerGenes) };
  },
  check(context, { groupBy }) {
    if (groupBy !== undefined) groupsOf(context, groupBy);
  },
  skip(context, { markerGenes, groupBy }) {
    if (markerGenes === 0) return [];
    const clusters = context.resultOf(CLUSTER).size.length;
    if (groupBy !== undefined || (clusters >= 2 && clusters <= MOST_GROUPS)) return undefined;
    return [warning("no-markers", `Looked for no markers, because the cells are in ${countOf(clusters, "cluster")}.`)];
  },
});

function groupsOf(context: Context, groupBy: string | Labels | undefined): Groups {
  const read = (subject: string, labels: Labels): Groups => readGroups(context.caller, subject, labels, context.view());
  if (groupBy === undefined) return read("their clusters", context.resultOf(CLUSTER).cluster);
  if (typeof groupBy === "string") {
    const remedy = say`${context.isStepwise ? "give no labels" : leaveOut("groupBy")} to compare the clusters`;
    return read(`the annotation ${show(groupBy)}`, context.column(groupBy, remedy));
  }
  return read(context.isStepwise ? "labels" : "groupBy", groupBy);
}
