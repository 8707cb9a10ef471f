// The report of `eigengene cells`.
import { collectAfter, type HeldAnalysis } from "../../cells/index.js";
import {
  countOf,
  type Factor,
  type Matrix,
  pickNumbers,
  pickRows,
  rowsByCode,
  spacedIndices,
} from "../../core/index.js";
import { median, sum } from "../../describe/index.js";
import { groupColors, plotEmbedding, plotHistogram, plotScree, plotViolin } from "../../plot/index.js";
import {
  type Content,
  decimal,
  figure,
  type Html,
  html,
  htmlPieces,
  page,
  percent,
  section,
  htmlTable,
} from "../../report/index.js";
import { typedFlags } from "./flags.js";
import { markerSection } from "./marker-section.js";
import { MOST_DRAWN, type Run, stepTitles } from "./run.js";
import { mixing, MOST_VIOLINS, sampleQualitySection } from "./sample-sections.js";

const SECTIONS = [
  populations,
  mixing,
  markerSection,
  quality,
  sampleQualitySection,
  qualityByCluster,
  componentSection,
  settings,
];

export function cellsReport(run: Run): Iterable<string> {
  const { cellNames, geneNames, sample, clusters, qc } = run.analysis;
  const report = page({
    kind: "Single-cell report",
    title: run.name,
    facts: [
      { value: decimal(cellNames.length), label: "cells" },
      { value: decimal(geneNames.length), label: "genes" },
      ...(sample && sample.levels.length > 1 ? [{ value: decimal(sample.levels.length), label: "samples" }] : []),
      { value: decimal(clusters.size.length), label: "clusters" },
      { value: decimal(median(qc.totalCounts)), label: "median counts per cell" },
      { value: decimal(median(qc.genesDetected)), label: "median genes per cell" },
    ],
    warnings: [],
    sections: [verdicts, ...SECTIONS].map((makeSection) => () => {
      collectAfter(cellNames.length);
      return makeSection(run);
    }),
    footer: html`Made by eigengene ${run.version}. Each cell's values are in <code>cells.csv</code> and
      <code>pca.csv</code>, beside this page.`,
  });
  return htmlPieces(report);
}

function verdicts({ verdicts, notes, warnings }: Run): Html {
  const line = (text: string, isWarning: boolean): Html =>
    isWarning ? html`<p class="warning">${text}</p>` : html`<p>${text}</p>`;
  return html`<section>
    <h2>Verdicts</h2>
    ${verdicts.map(({ text, isWarning }) => line(text, isWarning))}
    ${[...notes, ...warnings].map((text) => html`<p class="warning"><b>Note:</b> ${text}</p>`)}
  </section>`;
}

function populations({ analysis, sketch }: Run): Html {
  const { clusters, tsne, umap, pca, options } = analysis;
  const count = countOf(clusters.size.length, "cluster");
  const method =
    options.clusters === "leiden"
      ? `Leiden found ${countOf(clusters.unrefined ?? clusters.size.length, "cluster")} at resolution ${options.resolution}, in the graph of ${options.neighbors} neighbours among`
      : `k-means made ${count} from`;
  const components = countOf(pca.scores.cols, analysis.integration ? "integrated component" : "principal component");
  const refining =
    clusters.unrefined === undefined
      ? ""
      : ` Splitting off rare types, and joining those with no gap between them, left ${count}.`;
  const sketching = sketch
    ? ` That was in a sketch of ${countOf(sketch.rows.length, "cell")}, which cells.csv marks. Every other cell has the cluster and the place of its nearest in the sketch.`
    : "";
  const summary = `${method} ${options.basis ? `the coordinates of ${options.basis}` : components}.${refining}${sketching}`;
  const points = (tsne ?? umap)?.embedding ?? (analysis.integration ?? pca).scores;
  if (points.cols < 2) return section("Cell populations", summary, () => clusterTable(analysis));

  const reading =
    tsne || umap
      ? "On a map each point is a cell, and neighbours have similar expression. The gaps between islands mean little."
      : `The map shows the first two${sketch ? ", for the sketch" : ""}.`;
  const rows = spacedIndices(points.rows, MOST_DRAWN);
  const codes = rows.map((row) => clusters.cluster[sketch && !tsne && !umap ? sketch.rows[row] : row]);
  const groups: Factor = { kind: "factor", levels: [...clusters.size.keys()].map(String), codes };
  const thinning = rows.length < points.rows ? ` It draws ${countOf(rows.length, "cell")}, evenly spread.` : "";
  const colors = groupColors(pickRows(points, rows), groups);
  const map = (embedding: Matrix, axisLabel: string): Html =>
    figure(() => plotEmbedding(pickRows(embedding, rows), { groups, axisLabel, colors }));
  const maps = [tsne && map(tsne.embedding, "t-SNE"), umap && map(umap.embedding, "UMAP")];
  const panels = [tsne || umap ? maps : map(points, "PC"), () => clusterTable(analysis, colors)];
  return section(
    "Cell populations",
    `${summary} ${reading}${thinning}`,
    panels,
    tsne && umap ? "pair-first" : "wide-first",
  );
}

function clusterTable({ cellNames, clusters, qc, mitoGenes }: HeldAnalysis, colors?: Map<string, string>): Html {
  const members = rowsByCode(clusters.cluster, clusters.size.length);
  const hasMito = mitoGenes.length > 0;
  const rows = members.map((cells, cluster): Content[] => {
    const typical = (metric: ArrayLike<number>): number => median(pickNumbers(metric, cells));
    const color = colors?.get(String(cluster));
    return [
      html`${color && html`<span class="swatch" style="background: ${color}"></span>`}<b>${cluster}</b>`,
      decimal(cells.length),
      percent((100 * cells.length) / cellNames.length),
      decimal(typical(qc.totalCounts)),
      decimal(typical(qc.genesDetected)),
      ...(hasMito ? [percent(typical(qc.percentMito))] : []),
    ];
  });
  const headings = ["Cluster", "Cells", "Share", "Median counts", "Median genes", ...(hasMito ? ["Median mito"] : [])];
  return htmlTable(headings, rows);
}

const HISTOGRAM = { width: 350, height: 240, yLabel: "Cells", density: false };

function quality({ analysis: { cellNames, geneNames, unfiltered, mitoGenes, mitoLimits, options } }: Run): Html {
  const { totalCounts, genesDetected, percentMito } = unfiltered.qc;
  const { minGenes, minCells, maxPercentMito } = options;
  const mitoLimit = mitoLimits.every((limit) => limit === mitoLimits[0] && limit < 100) ? mitoLimits[0] : undefined;
  const isFitted = maxPercentMito === undefined && mitoLimits.some((limit) => limit < 100);
  const mitoRule = mitoLimit === undefined || isFitted ? "" : ` and at most ${mitoLimit}% mitochondrial counts`;
  const fitting = `A cell is damaged if it has fewer genes than most, and more mitochondrial counts than ${mitoLimit === undefined ? "its sample's limit" : percent(mitoLimit)}. `;
  const summary = [
    `Kept: ${decimal(cellNames.length)} of ${countOf(unfiltered.cells, "cell")} `,
    `(at least ${countOf(minGenes, "gene")} detected${mitoRule}) `,
    `and ${decimal(geneNames.length)} of ${countOf(unfiltered.genes, "gene")} `,
    `(detected in at least ${countOf(minCells, "cell")}). `,
    isFitted && fitting,
    html`The plots show all barcodes, with those past a cut-off in grey, and <code>qc.csv</code> gives the reason for
      each.`,
  ];
  return section("Quality control", summary, [
    () => sizeHistogram(totalCounts, "Counts per cell"),
    () => sizeHistogram(genesDetected, "Genes detected", minGenes || undefined),
    mitoGenes.length > 0 && (() => mitoHistogram(percentMito, mitoGenes.length, mitoLimit)),
  ]);
}

/** A raw matrix is mostly empty droplets. Only a logarithmic axis shows its cells, and that has no place for 0. */
function sizeHistogram(sizes: ArrayLike<number>, xLabel: string, min?: number): Content {
  const shown = withoutZeros(sizes);
  if (shown.length === 0) return undefined;
  const empty = sizes.length - shown.length;
  const omission = empty > 0 ? `, without ${countOf(empty, "empty cell")}` : "";
  const caption = `Median ${decimal(median(shown))}${omission}. The axis is logarithmic.`;
  return figure(() => plotHistogram(shown, { ...HISTOGRAM, xLabel, log: true, min }), caption);
}

function withoutZeros(sizes: ArrayLike<number>): Float64Array {
  const others = new Float64Array(sizes.length);
  let count = 0;
  for (let at = 0; at < sizes.length; at++) if (sizes[at] > 0) others[count++] = sizes[at];
  return others.subarray(0, count);
}

function mitoHistogram(shares: Float64Array, genes: number, max?: number): Html {
  const caption = `Median ${percent(median(shares))}, from ${countOf(genes, "gene")}.`;
  return figure(() => plotHistogram(shares, { ...HISTOGRAM, xLabel: "Mitochondrial counts (%)", max }), caption);
}

function qualityByCluster({ analysis: { clusters, qc, mitoGenes } }: Run): Content {
  const count = clusters.size.length;
  if (count < 2 || count > MOST_VIOLINS) return undefined;
  const rows = spacedIndices(clusters.cluster.length, MOST_DRAWN);
  const groups = rows.map((row) => clusters.cluster[row]);
  const violins = (values: ArrayLike<number>, valueLabel: string): Html =>
    figure(() =>
      plotViolin(pickNumbers(values, rows), groups, { valueLabel, width: 540, height: count > 20 ? undefined : 260 }),
    );
  const summary = "A cluster that stands out here may be of damaged cells or of doublets, and no type of its own.";
  return section("Quality by cluster", summary, [
    violins(qc.genesDetected, "Genes detected"),
    mitoGenes.length > 0
      ? violins(qc.percentMito, "Mitochondrial counts (%)")
      : violins(qc.totalCounts, "Counts per cell"),
  ]);
}

const COMPONENTS_LISTED = 6;
const GENES_PER_COMPONENT = 3;

function componentSection({ analysis: { pca, variableGenes, options } }: Run): Html {
  const { rotation, varianceExplained } = pca;
  const rows = Array.from(varianceExplained.subarray(0, COMPONENTS_LISTED), (share, component) => {
    const leaders = (sign: number): string => {
      const loading = (gene: number): number => sign * rotation.data[gene * rotation.cols + component];
      const genes = [...variableGenes.keys()].filter((gene) => loading(gene) > 0);
      genes.sort((a, b) => loading(b) - loading(a));
      return genes
        .slice(0, GENES_PER_COMPONENT)
        .map((gene) => variableGenes[gene])
        .join(", ");
    };
    return [component + 1, percent(100 * share), leaders(1), leaders(-1)];
  });
  const total = countOf(options.targetSum, "count");
  const scaling = options.input === "counts" ? `Each cell was scaled to ${total} and log-transformed. ` : "";
  const genes = countOf(variableGenes.length, "most variable gene");
  const explained = `${percent(100 * sum(varianceExplained))} of the variance in the ${genes}`;
  return section("Principal components", `${scaling}${explained} lies in ${countOf(rotation.cols, "component")}.`, [
    figure(() => plotScree(pca, { width: 460, height: 250 })),
    htmlTable(["PC", "Variance", "Highest loadings", "Lowest loadings"], rows),
  ]);
}

function settings({ analysis: { options, seconds }, threads }: Run): Html {
  const flags = Object.entries(options)
    .flatMap(([name, value]) => typedFlags(name, value))
    .map(
      ([flag, value]) =>
        html`<li>
          <code>${flag}${value !== undefined && html` <b>${value}</b>`}</code>
        </li>`,
    );
  const steps = Object.entries(seconds).map(([step, time]) => [stepTitles()[step], decimal(time, 2)]);
  const total = decimal(sum(Object.values(seconds)), 1);
  const summary = `The analysis took ${total} seconds on ${countOf(threads, "thread")}.`;
  return section("Settings", `${summary} These flags give the same result again, on any number of threads.`, [
    html`<ul class="flags">
      ${flags}
    </ul>`,
    htmlTable(["Step", "Seconds"], steps),
  ]);
}
