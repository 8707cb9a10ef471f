// Gene sets: those with the most evidence as bars, or one set's running sum along the ranking.
import { areaY, line, rect, ruleX, ruleY } from "@observablehq/plot";
import type { Figure } from "#dom";
import {
  didYouMean,
  DISCOVERY_RATE,
  EigengeneError,
  is,
  leaveOut,
  option,
  relyingOn,
  requireWhole,
  type Rules,
  say,
} from "../core/index.js";
import { type Enrichment, type Gsea, runningSum } from "../inference/index.js";
import { domainOf, numberAxes, showRounded, showTick } from "./axes.js";
import { ACCENT_COLOR, MAIN_COLOR, MUTED_COLOR } from "./colors.js";
import { ENDS, layOutBands } from "./distribution/bands.js";
import { draw } from "./figure.js";
import { readCoordinate, requireKind } from "./input.js";
import { largestFirst } from "./rows.js";
import { type FigureOptions, fittedRules, type Look, readFigure, type Size } from "./size.js";

export interface PlotEnrichmentOptions extends FigureOptions {
  /** How many sets are shown, at most 100. By default, the 20 with the smallest p-values. */
  top?: number;
  /** For `gsea`: the name of one set, whose running sum is drawn instead. */
  set?: string;
}

const OPTIONS = {
  top: is.integer({ min: 1, max: 100 }).or(20),
  set: is.string().optional(),
  ...fittedRules(),
} satisfies Rules<PlotEnrichmentOptions>;

type Settings = Partial<Size> & { look: Look };

const CALLER = "plotEnrichment";

/**
 * The sets that `gsea` or `enrich` found, as bars of their normalised scores or of their overlaps over the expected.
 *
 * @example
 * const ranks = { gene: ["FOS", "JUN", "ACTB", "LYZ", "CD19", "MS4A1"], score: [6, 4.5, 0.2, -0.4, -3, -5] };
 * plotEnrichment(gsea(ranks, { stress: ["FOS", "JUN"], bCell: ["CD19", "MS4A1"] }), { set: "stress" })
 */
export function plotEnrichment(result: Gsea | Enrichment, options?: PlotEnrichmentOptions): Figure {
  return relyingOn(CALLER, result, () => {
    requireKind(CALLER, result, ["gsea", "enrichment"], "gsea or enrich");
    const { top, set, ...figure } = readFigure(CALLER, options, OPTIONS);
    if (set === undefined) return drawBars(result, top, figure);
    if (result.kind === "gsea") return drawRunningSum(result, set, figure);
    const problem = say`${option("set")} needs a ranking, which a list of genes does not have.`;
    throw new EigengeneError("invalid-option", CALLER, problem, [leaveOut("set")]);
  });
}

function drawBars(result: Gsea | Enrichment, top: number, { look, width = 760, height }: Settings): Figure {
  const isRanked = result.kind === "gsea";
  const effects = isRanked
    ? readCoordinate(CALLER, "normalizedScore", result.normalizedScore)
    : result.expected.map((expected, at) => result.overlap[at] / expected || 0);
  const evidence = readCoordinate(CALLER, "pValue", result.pValue).map((p) => -p);
  const shown = largestFirst(evidence, top).sort((a, b) => effects[b] - effects[a]);
  const names = shown.map((at) => result.set[at]);
  const bands = layOutBands(CALLER, names, { width, height, horizontal: true, breadth: 20 });

  const [up, down, unsure] = [
    { label: `${isRanked ? "Up" : "Enriched"}, adjusted p < ${DISCOVERY_RATE}`, color: ACCENT_COLOR },
    { label: `Down, adjusted p < ${DISCOVERY_RATE}`, color: MAIN_COLOR },
    { label: "Not significant", color: MUTED_COLOR },
  ];
  const verdicts = shown.map((at) => (result.pAdj[at] < DISCOVERY_RATE ? (effects[at] > 0 ? up : down) : unsure));
  const bars = shown.map((at, place) => bands.bar(place, effects[at]));
  const selection = shown.length < effects.length ? `, top ${shown.length} of ${showTick(effects.length)} sets` : "";
  const label = (isRanked ? "Normalised enrichment score" : "Overlap over that expected") + selection;
  const marks = [rect(bars, { ...ENDS, fill: (_, place) => verdicts[place].color }), ruleX([0])];
  const lengths = shown.map((at) => effects[at]);
  const legend = [up, down, unsure].filter((entry) => verdicts.includes(entry));
  return draw(CALLER, {
    ariaLabel: label,
    look,
    legend,
    ...bands.panel(label, domainOf(CALLER, lengths, [0]), marks),
  });
}

function drawRunningSum(result: Gsea, set: string, { look, width = 640, height = 320 }: Settings): Figure {
  const at = result.set.indexOf(set);
  if (at < 0) {
    const problem = say`${option("set")} is ${{ set }}, which was not tested.${didYouMean(set, result.set)}`;
    throw new EigengeneError("invalid-option", CALLER, problem);
  }
  const places = result.places[at];
  requireWhole(CALLER, places instanceof Int32Array && places.every((place) => place in result.ranking));
  const heights = runningSum(places, readCoordinate(CALLER, "ranking", result.ranking));
  const genes = result.ranking.length;
  const path = [[0, 0], ...Array.from(heights, (sum, step) => [places[step >> 1] + (step % 2), sum]), [genes, 0]];
  const [low, high] = domainOf(CALLER, heights, [0]);
  // Room under the curve for a tick at each of the set's genes.
  const floor = low - (high - low) / 8;
  const labels = { xLabel: "Rank, from the highest score", yLabel: "Running enrichment score" };
  const [score, pAdj] = [result.normalizedScore[at], result.pAdj[at]].map((value) => showRounded(value));
  return draw(CALLER, {
    ariaLabel: labels.yLabel,
    look: { ...look, title: look.title ?? set },
    legend: [{ label: `${showTick(places.length)} genes, normalised score ${score}, adjusted p = ${pAdj}` }],
    ...numberAxes({ ...labels, width, height }, [0, genes], [floor, high]),
    marks: [
      areaY(path, { x: ([rank]) => rank, y: ([, sum]) => sum, fill: MAIN_COLOR, fillOpacity: 0.12 }),
      ruleY([0]),
      line(path, { stroke: MAIN_COLOR, strokeWidth: 2, className: "curve" }),
      ruleX(places, { x: (place: number) => place + 0.5, y1: floor, y2: low, strokeOpacity: 0.5 }),
    ],
  });
}
