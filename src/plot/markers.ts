import { axisX, axisY, dot, rect, ruleY, text } from "@observablehq/plot";
import type { Figure } from "#dom";
import type { CellMarkers, CellSummary } from "../cells/index.js";
import { markerRows } from "../cells/markers/rows.js";
import {
  countOf,
  EigengeneError,
  inCode,
  is,
  option,
  relyingOn,
  requireWhole,
  type Rules,
  say,
} from "../core/index.js";
import { extentOf, roundStep } from "./axes.js";
import { INK_COLOR } from "./colors.js";
import { drawPanels, IN_PIXELS, type Panel } from "./figure.js";
import { FONT_SIZE, shortLabel } from "./labels.js";
import { takeGradient } from "./palette.js";
import { COLOR_BAR_HEIGHT, colorBar, type Ramp, rampFor } from "./ramp.js";
import { type FigureOptions, fittedRules, readFigure } from "./size.js";

export interface PlotMarkersOptions extends FigureOptions {
  /** How many genes to show for each group. By default as many as fit the width, or a page's, from 1 to 5. */
  genesPerGroup?: number;
  /** Leaves out the genes whose adjusted p-value is above this. By default 1, which keeps all. */
  maxPAdj?: number;
  /**
   * `"shared"`, the default for a summary, shades all genes on one numeric scale. `"gene"`, the default for markers,
   * shades each on its own, which shows weak genes better.
   */
  scale?: "gene" | "shared";
}

const OPTIONS = {
  genesPerGroup: is.integer({ min: 1 }).optional(),
  maxPAdj: is.number({ min: 0, max: 1 }).or(1),
  scale: is.oneOf("gene", "shared").optional(),
  ...fittedRules(),
} satisfies Rules<PlotMarkersOptions>;

/** Each dot is an element of the SVG. */
const MOST_DOTS = 20_000;

const PAGE_WIDTH = 1120;

/** In pixels: the side of the square that each dot has, and about the width of a letter. */
const PITCH = 23;
const TIGHT_PITCH = 14;
const LEAST_PITCH = 6;
const LETTER = 7.5;
const KEY_WIDTH = 170;

/** From a gene's lowest mean to its highest. It darkens steadily, so it reads in grey too. */
const SHADES = ["#f4f1e1", "#a9d3c5", "#4d9bbd", "#2b5597", "#1b1f5e"];

interface ShownGene {
  name: string;
  /** The group that it marks, if it was chosen for one. */
  group?: number;
  /** For each group. */
  means: number[];
  shares: number[];
}

/**
 * A dot plot of each group's best markers, or of all the genes that a data set's `summarize` was given, like scanpy's
 * `dotplot`. A dot's area is the share of the group's cells that express the gene, and its shade is their mean
 * expression.
 *
 * @example
 * const { markers } = await analyzeCells("examples/pbmc700", { embedding: "none" });
 * if (markers) plotMarkers(markers, { genesPerGroup: 2 });
 */
export function plotMarkers(markers: CellMarkers | CellSummary, options?: PlotMarkersOptions): Figure {
  return relyingOn("plotMarkers", markers, () => {
    const settings = readFigure("plotMarkers", options, OPTIONS);
    if (markers?.kind !== "cellMarkers" && !(markers?.kind === "cellTable" && markers.table.shareExpressing)) {
      const problem = say`${option("markers")} must be the marker genes of clusters.`;
      throw new EigengeneError("invalid-argument", "plotMarkers", problem, [
        inCode("pass those of analyzeCells or openCells"),
      ]);
    }
    const isSummary = markers.kind === "cellTable";
    const fullNames = isSummary ? [...new Set(markers.table.group)] : markers.groups;
    const groups = fullNames.map(shortLabel);
    const marginLeft = 20 + LETTER * longest(groups);
    const pageWidth = settings.width ?? PAGE_WIDTH;
    const fitting = Math.floor((pageWidth - marginLeft) / (settings.width ? TIGHT_PITCH : PITCH) / groups.length);
    const genes = isSummary
      ? genesOfSummary(markers, groups.length)
      : chooseGenes(markers, settings.genesPerGroup ?? Math.max(1, Math.min(fitting, 5)), settings.maxPAdj);
    if (groups.length * genes.length > MOST_DOTS) {
      const problem = `${countOf(groups.length, "group")} × ${countOf(genes.length, "gene")} are too many to read.`;
      const remedies = ["use fewer groups", isSummary ? "show fewer genes" : say`lower ${option("genesPerGroup")}`];
      throw new EigengeneError("limit-exceeded", "plotMarkers", problem, remedies);
    }

    const names = genes.map(({ name }) => shortLabel(name));
    const marginBottom = 20 + LETTER * longest(names);
    const isShared = (settings.scale ?? (isSummary ? "shared" : "gene")) === "shared";
    const top = isShared ? roundAbove(extentOf(genes.flatMap(({ means }) => means))[1]) : undefined;
    const { width = Math.max(marginLeft + PITCH * genes.length + 8, 2 * KEY_WIDTH + 40) } = settings;
    const height = settings.height ? settings.height - COLOR_BAR_HEIGHT : 8 + PITCH * groups.length + marginBottom;
    // A few genes spread out over the width that the keys need, but not so far that they fall apart.
    const across = Math.min((width - marginLeft - 8) / genes.length, 2.5 * PITCH);
    const down = (height - 8 - marginBottom) / groups.length;
    if (!(Math.min(across, down) > LEAST_PITCH)) {
      const problem = "at this size the dots have no room.";
      throw new EigengeneError("invalid-option", "plotMarkers", problem, [
        "make the figure larger",
        "show fewer genes",
      ]);
    }
    const { stops = SHADES, look } = takeGradient(settings.look);
    const ramp = rampFor(new Float64Array(), [0, top ?? 1], stops);
    const radius = 0.42 * Math.min(across, down, PITCH);
    const tick = { tickSize: 0, tickPadding: 6, label: null };
    const [geneType, groupType] = [across, down].map((pitch) => ({ ...tick, fontSize: Math.min(FONT_SIZE, pitch) }));
    const dots: Panel = {
      width,
      height,
      margin: 8,
      marginLeft,
      marginBottom,
      x: { domain: [-0.5, (width - marginLeft - 8) / across - 0.5] },
      y: { domain: [groups.length - 0.5, -0.5] },
      r: { domain: [0, 1], range: [0, radius] },
      color: { type: "linear", domain: stops.map((_, at) => at / (stops.length - 1)), range: stops },
      marks: [
        ruleY([...groups.keys()], { x1: -0.5, x2: genes.length - 0.5, stroke: "#e9ebef" }),
        rect(ownGenes(genes), { x1: "left", x2: "right", y1: "top", y2: "bottom", fill: "#fbdca6", r: 5 }),
        dot(dotsOf(fullNames, genes, top), {
          x: "col",
          y: "group",
          r: "share",
          fill: "level",
          title: "title",
          ...OUTLINE,
        }),
        axisX([...names.keys()], { ...geneType, text: (col) => names[col], tickRotate: -90, fontStyle: "italic" }),
        axisY([...groups.keys()], { ...groupType, text: (group) => groups[group], fontWeight: "bold" }),
      ],
    };
    const keys = keyPanels(width, radius, top ? ramp : { ...ramp, ticks: ["lowest", "", "highest"] });
    const ariaLabel = `Dot plot of ${countOf(genes.length, "marker gene")} in ${countOf(groups.length, "group")}`;
    return drawPanels("plotMarkers", { ariaLabel, look }, [[dots], keys]);
  });
}

const OUTLINE = { stroke: INK_COLOR, strokeOpacity: 0.45, strokeWidth: 0.6 };

function longest(labels: string[]): number {
  return Math.max(0, ...labels.map((label) => label.length));
}

/** The start of each group's list. A gene that marks several groups is shown for each. */
function chooseGenes(markers: CellMarkers, count: number, maxPAdj: number): ShownGene[] {
  const { groups, table, meanExpression, shareExpressing } = markers;
  const { cols, colNames = [] } = meanExpression;
  requireWhole("plotMarkers", Number.isInteger(table.gene.length / groups.length));
  return groups.flatMap((_, group) => {
    const rows = markerRows(markers, group, maxPAdj).slice(0, count);
    return rows.map((row) => {
      const at = colNames.indexOf(table.gene[row]);
      requireWhole("plotMarkers", at >= 0);
      const [means, shares] = [meanExpression, shareExpressing].map(({ data }) =>
        groups.map((_, other) => data[other * cols + at]),
      );
      return { name: table.gene[row], group, means, shares };
    });
  });
}

function genesOfSummary({ table }: CellSummary, groups: number): ShownGene[] {
  const genes = table.feature.length / groups;
  requireWhole("plotMarkers", Number.isInteger(genes));
  return table.feature.slice(0, genes).map((name, at) => {
    const ofGene = (column: Float64Array): number[] =>
      Array.from({ length: groups }, (_, group) => column[group * genes + at]);
    return { name, means: ofGene(table.meanExpression), shares: ofGene(table.shareExpressing) };
  });
}

/** For each group, the box around the dots of its own genes. */
function ownGenes(genes: ShownGene[]): object[] {
  const owners = genes.flatMap(({ group }) => group ?? []);
  return [...new Set(owners)].map((group) => ({
    left: owners.indexOf(group) - 0.5,
    right: owners.lastIndexOf(group) + 0.5,
    top: group - 0.5,
    bottom: group + 0.5,
  }));
}

/** The next round number, for the end of a scale. */
function roundAbove(value: number): number {
  if (!(value > 0)) return 1;
  const step = roundStep(value / 10);
  return step * Math.ceil(value / step);
}

/** With a `top`, all genes are shaded from 0 to that. */
function dotsOf(groups: string[], genes: ShownGene[], top?: number): object[] {
  return genes.flatMap(({ name, means, shares }, col) => {
    const [lowest, highest] = top ? [0, top] : extentOf(means);
    return means.map((mean, group) => {
      const share = shares[group];
      const title = `${name} in ${groups[group]}: ${Math.round(100 * share)}% of cells, mean ${mean.toFixed(2)}`;
      return { col, group, share, level: highest > lowest ? (mean - lowest) / (highest - lowest) : 1, title };
    });
  });
}

/** Keys to the sizes and to the shades, side by side. */
function keyPanels(width: number, radius: number, ramp: Ramp): Panel[] {
  const own = Math.min(KEY_WIDTH, width / 2);
  const shares = [0.1, 0.25, 0.5, 1];
  const x = (_: number, at: number): number => 12 + ((own - 12) * (at + 0.4)) / shares.length;
  const sizes = [
    text(["Cells expressing"], { x: 12, y: 10, textAnchor: "start" }),
    dot(shares, { x, y: 29, r: (share) => share, fill: "#c5cad3", ...OUTLINE }),
    text(shares, { x, y: 47, text: (share) => `${100 * share}%`, fontSize: 11 }),
  ];
  const bar = colorBar(ramp, "Mean expression", { left: 0, top: 0, width: width - own });
  const strip = { ...IN_PIXELS, height: COLOR_BAR_HEIGHT };
  return [
    { ...strip, width: own, r: { domain: [0, 1], range: [0, radius] }, marks: sizes },
    { ...strip, width: width - own, marks: [bar] },
  ];
}
