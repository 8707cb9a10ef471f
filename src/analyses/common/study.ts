// What an expression study shows beside its tests: the check of its samples, their figures, and the parts of its page.
import {
  countOf,
  diagnosed,
  type Diagnostic,
  DISCOVERY_RATE,
  factor,
  type Labels,
  set,
  warning,
} from "../../core/index.js";
import type { Enrichment, Gsea } from "../../inference/index.js";
import type { Columns } from "../../io/index.js";
import type {
  DifferentialExpression,
  DifferentialExpressionOptions,
  LogExpression,
  SampleCheck,
} from "../../models/index.js";
import { decimal } from "../../report/index.js";
import type { RankedTable, Report, Section } from "../analysis.js";
import type { Input } from "../input.js";
import type { Annotated } from "../prepare/annotated.js";
import type { Drawing, Script } from "../script.js";
import { BLOCK } from "./design.js";

export const STUDY_FIGURES = {
  volcano: "Volcano",
  sets: "Gene sets",
  ma: "MA",
  heatmap: "Top genes",
  libraries: "Libraries",
  outliers: "Outliers",
  pca: "PCA",
  batches: "PCA by batch",
  correlation: "Correlations",
};

type Figure = keyof typeof STUDY_FIGURES;

/** The arguments of `differentialExpression`, and what came of them. */
export interface TestedStudy {
  x: Annotated;
  formula: string;
  samples: Columns;
  options: DifferentialExpressionOptions;
  result: DifferentialExpression;
  table: Columns;
  sets?: Gsea | Enrichment;
}

const TOP_GENES = 40;

/** What the figures have room for: colours, names beside points, and samples in a square of correlations. */
const MOST = { groups: 12, named: 50, correlated: 2000 };

export async function describeStudy(script: Script, input: Input, tested: TestedStudy): Promise<Report<Figure>> {
  const { x, formula, samples, options, result, table, sets } = tested;
  const check = await script.define("check").checkSamples(x, formula, samples, options);
  const { sample, total, detected, distance, outliers } = check;
  const diagnostics = check.diagnostics
    .filter(({ severity }) => severity === "warning")
    .map((one) => (one.code === "outlier" ? withExclusion(one, x.rowNames, input.excluded) : one));
  const ofGenes = { table, rankBy: "pValue" };
  const ofSets = sets && { table: await script.define("setTests").tidy(sets), rankBy: "pValue" };
  return {
    title: `Differential expression by ${result.comparison}`,
    result,
    ...ofGenes,
    tables: { sets: ofSets },
    printed: [result, sets],
    extras: { sets, sampleCheck: { sample, total, detected, distance, outliers, ...diagnosed(diagnostics) } },
    figures: studyFigures(tested, check),
    facts: studyFacts(result, check),
    method: methodInWords(result),
    sections: [...sampleSections(check, result), ...findingSections(ofGenes, ofSets, sets)],
  };
}

/** The library has no option that leaves a sample out, but a front end has. */
function withExclusion(outlier: Diagnostic, known: string[] = [], excluded: string[]): Diagnostic {
  const names = outlier.facts.samples as string[];
  if (names.length > 1 || !known.includes(names[0])) return outlier;
  const remedies = outlier.remedies.map(({ phrase }) => phrase);
  return warning("outlier", outlier.problem, ...remedies, set("exclude", [...excluded, ...names]));
}

function studyFigures(
  { x, formula, samples, options, result, sets }: TestedStudy,
  check: SampleCheck,
): Record<Figure, Drawing | false> {
  const { logarithms, rowData, distance } = check;
  const by = colouringColumn(result, rowData);
  const groups = by === undefined ? undefined : rowData[by];
  const isCounts = result.values === "counts";
  const hasPattern = logarithms.rows > 2 && logarithms.cols > 2;
  const batch = batchColumn(formula, rowData, by);
  const scoresBy =
    (groups?: Labels, title?: string): Drawing =>
    async ({ plotScores }, script) => {
      const components = await script.define("pca").prcomp(logarithms, { rank: 2 });
      return plotScores(components, { groups, ellipse: false, labels: pointLabels(check), title });
    };
  return {
    volcano: ({ plotVolcano }) => plotVolcano(result),
    sets: sets !== undefined && (({ plotEnrichment }) => plotEnrichment(sets)),
    ma: ({ plotMA }) => plotMA(result),
    async heatmap({ plotHeatmap }, script) {
      const logs = await script.define("logs").logExpression(x, formula, samples, options);
      const top = await script.define("top").withColumns(logs as LogExpression & Annotated, bestGenes(result));
      const named = result.symbol ? script.merge("named", top, { colNames: symbolsOf(result, top.colNames) }) : top;
      const byGene = await script.define("byGene").transpose(named);
      return plotHeatmap(byGene, { scale: "row", colGroups: groups, valueLabel: "z-score in its gene" });
    },
    // An array has a value for every feature in every sample.
    libraries:
      (isCounts || new Set(check.detected).size > 1) &&
      (({ plotSamples }) =>
        plotSamples(
          check,
          isCounts ? { column: "total", valueLabel: "Library size", groups } : { column: "detected", groups },
        )),
    outliers: distance.some(Number.isFinite) && (({ plotSamples }) => plotSamples(check, { groups })),
    pca: hasPattern && scoresBy(groups),
    batches: hasPattern && batch !== undefined && scoresBy(rowData[batch], `Coloured by ${batch}`),
    correlation:
      hasPattern &&
      logarithms.rows <= MOST.correlated &&
      (async ({ plotHeatmap }, script) => {
        const r = await script.define("r").cor(await script.define("bySample").transpose(logarithms));
        return plotHeatmap(r, { scale: "none", rowGroups: groups, valueLabel: "Correlation" });
      }),
  };
}

/** The column of a few labels that comes last in the design, unless the comparison is of another. */
function colouringColumn(
  { comparison, formula }: DifferentialExpression,
  samples: Record<string, Labels>,
): string | undefined {
  const named = Object.keys(samples)
    .filter((name) => formula.includes(name) && factor(samples[name]).levels.length <= MOST.groups)
    .sort((a, b) => formula.lastIndexOf(b) + b.length - (formula.lastIndexOf(a) + a.length) || b.length - a.length);
  return named.find((name) => comparison.startsWith(`${name}:`)) ?? named.at(0);
}

/** A column of a few labels besides the tested one: the first named like a batch, in the design or not, or else another of the design. */
function batchColumn(formula: string, samples: Record<string, Labels>, tested?: string): string | undefined {
  const others = Object.keys(samples).filter((name) => {
    const { levels, codes } = factor(samples[name]);
    return name !== tested && levels.length > 1 && levels.length <= MOST.groups && levels.length < codes.length;
  });
  const blocks = others.filter((name) => BLOCK.test(name));
  return blocks.find((name) => /batch/i.test(name)) ?? blocks.at(0) ?? others.find((name) => formula.includes(name));
}

function symbolsOf({ feature, symbol }: DifferentialExpression, names: string[] = []): string[] {
  return names.map((name) => symbol?.[feature.indexOf(name)] || name);
}

/** Among many samples, only the outliers are named. */
function pointLabels({ sample, outliers }: SampleCheck): string[] | undefined {
  if (sample.length <= MOST.named || outliers.length === 0) return undefined;
  return sample.map((name) => (outliers.includes(name) ? name : ""));
}

function bestGenes({ feature, pValue, pAdj }: DifferentialExpression): string[] {
  const tested = [...pAdj.keys()].filter((gene) => !Number.isNaN(pAdj[gene]));
  const top = tested.sort((a, b) => pValue[a] - pValue[b]).slice(0, TOP_GENES);
  return top.map((gene) => feature[gene]);
}

function studyFacts(
  { estimate, pAdj, testedDf, samples }: DifferentialExpression,
  { outliers }: SampleCheck,
): Report["facts"] {
  const found = estimate.filter((_, gene) => pAdj[gene] < DISCOVERY_RATE);
  const up = found.filter((change) => change > 0).length;
  const counts: [number, string][] = [
    [samples, "samples"],
    [pAdj.filter((p) => !Number.isNaN(p)).length, "genes tested"],
    [found.length, "found at an FDR of 5%"],
  ];
  // A whole term has no direction.
  if (testedDf === 1) counts.push([up, "up"], [found.length - up, "down"]);
  if (outliers.length > 0) counts.push([outliers.length, outliers.length === 1 ? "outlier" : "suspect samples"]);
  return counts.map(([count, label]) => ({ value: decimal(count), label }));
}

const METHODS = {
  negativeBinomial: "a negative binomial model",
  moderated: "a linear model with moderated variances",
  lm: "a linear model",
};

function methodInWords({ comparison, formula, method, values, isNormalized }: DifferentialExpression): string {
  const data = `${isNormalized ? "normalised " : ""}${values}`;
  return `Each gene's ${data} were tested for ${comparison}, in ${METHODS[method]} with the design ${formula}.`;
}

function sampleSections(
  { distance, outliers, logarithms }: SampleCheck,
  { values }: DifferentialExpression,
): Section<Figure>[] {
  const verdict = !distance.some(Number.isFinite)
    ? "There are too few replicates or well-measured genes to look for outliers."
    : outliers.length === 0
      ? "No sample is an outlier among its replicates."
      : `Far from the other replicates, and still in the tests: ${outliers.join(", ")}.`;
  const sizes = values === "counts" ? " A library's size is the sum of its genes' counts." : "";
  return [
    { title: "Samples", text: verdict + sizes, figures: ["libraries", "outliers"] },
    {
      title: "How the samples relate",
      text: `Principal components and correlations of the logarithms of ${countOf(logarithms.cols, "well-measured gene")}, chosen without regard to the groups. Replicates should lie together: one among another group may have the wrong label.`,
      figures: ["pca", "batches", "correlation"],
    },
  ];
}

function findingSections(ofGenes: RankedTable, ofSets?: RankedTable, sets?: Gsea | Enrichment): Section<Figure>[] {
  const found = sets?.pAdj.filter((p) => p < DISCOVERY_RATE).length ?? 0;
  const question =
    sets?.kind === "gsea"
      ? "for lying high or low among the genes, as their tests rank them"
      : "for holding more of the genes that were found than chance would give";
  return [
    {
      title: "Changes",
      text: "Each point is a tested gene. Those in colour are found at a false discovery rate of 5%. In the MA plot, most should lie about 0 at every level of expression.",
      figures: ["volcano", "ma"],
    },
    {
      title: "Top genes",
      text: "Those with the smallest p-values. They were chosen to differ, so the heat map's clusters prove nothing.",
      figures: ["heatmap"],
      table: ofGenes,
    },
    {
      title: "Gene sets",
      text: `Each set was tested ${question}. Found at a false discovery rate of 5%: ${decimal(found)} of ${decimal(sets?.set.length ?? 0)}.`,
      figures: ["sets"],
      table: ofSets,
    },
  ];
}
