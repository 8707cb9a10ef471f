// The report's marker genes.
import { type CellMarkers, markerRows } from "../../cells/index.js";
import { countOf } from "../../core/index.js";
import { plotMarkers } from "../../plot/index.js";
import { type Content, decimal, figure, html, htmlTable, percent, section } from "../../report/index.js";
import type { Run } from "./run.js";

const GENES_LISTED = 9;
const SIGNIFICANCE = 0.05;

/** With more, the dot plot is several screens wide and high. */
const MOST_PLOTTED_GROUPS = 100;

const CAPTION =
  "The amber boxes hold each group's first markers, as in the table. A gene is shaded from its lowest mean to its highest.";

const AGAINST = {
  cells: " against all other cells, by Wilcoxon's rank-sum test with a correction for ties. ",
  withinSamples: " against the other cells of each sample, by Wilcoxon's rank-sum test with a correction for ties. ",
  samples:
    " is a set of samples, so those are the replicates: the sums of their counts are tested against the other samples'. ",
};

export function markerSection({ analysis: { markers, options } }: Run): Content {
  if (!markers) return undefined;
  const { groups, omitted } = markers;
  const ofClusters = options.groupBy === undefined;
  const summary = [
    ofClusters ? "Each cluster" : html`Each group of <code>${String(options.groupBy)}</code>`,
    AGAINST[markers.compared],
    omitted > 0 && `Left out: ${countOf(omitted, "cell")} without a label. `,
    ofClusters &&
      "The clusters come from the same data, so the p-values rank the genes but do not prove that a cluster is real. ",
    "AUC is the chance that a cell of the group has more of the gene than another cell has. ",
    markers.compared !== "samples" && "Genes are ranked by that and by their fold change together. ",
    html`The longer lists are in <code>markers.csv</code>.`,
  ];
  const headings = [
    ofClusters ? "Cluster" : "Group",
    "Cells",
    "Best marker",
    "AUC",
    "log₂ fold change",
    "Expressed in",
    "In the rest",
    "Adjusted p",
    "Next best",
  ];
  const rows = groups.map((name, group) => [
    html`<b>${name}</b>`,
    decimal(markers.size[group]),
    ...describeGroup(markers, group),
  ]);
  const hasMarkers = groups.some((_, group) => markerRows(markers, group, SIGNIFICANCE).length > 0);
  const plot =
    groups.length <= MOST_PLOTTED_GROUPS &&
    hasMarkers &&
    figure(() => plotMarkers(markers, { maxPAdj: SIGNIFICANCE }), CAPTION);
  return section("Marker genes", summary, [plot, htmlTable(headings, rows)], "stacked");
}

function describeGroup(markers: CellMarkers, group: number): Content[] {
  const found = markers.table;
  const [best, ...others] = markerRows(markers, group, SIGNIFICANCE).slice(0, GENES_LISTED);
  if (best === undefined) return ["none", "", "", "", "", `above ${SIGNIFICANCE}`, ""];
  return [
    html`<b><em>${found.gene[best]}</em></b>`,
    decimal(found.auc[best], 2),
    decimal(found.log2FoldChange[best], 1),
    percent(100 * found.share[best], 0),
    percent(100 * found.shareRest[best], 0),
    powerOfTen(found.log10PAdj[best]),
    others.map((row, place) => html`${place > 0 && ", "}<em>${found.gene[row]}</em>`),
  ];
}

/** A number from its logarithm, to one digit. */
function powerOfTen(logarithm: number): Content {
  const [digit, carry] = (10 ** (logarithm - Math.floor(logarithm))).toExponential(0).split("e");
  return html`${digit}&nbsp;×&nbsp;10<sup>−${-Math.floor(logarithm) - Number(carry)}</sup>`;
}
