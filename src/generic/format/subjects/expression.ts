import type { DifferentialExpression } from "../../../models/index.js";
import type { Printer, Text } from "../printer.js";

const WORDING = {
  lm: { title: "linear models", estimate: "Estimate", statistic: "t" },
  moderated: { title: "moderated t", estimate: "Estimate", statistic: "t" },
  negativeBinomial: { title: "negative binomial likelihood ratio", estimate: "log2 FC", statistic: "LR" },
  quasi: { title: "negative binomial quasi-likelihood", estimate: "log2 FC", statistic: "F" },
} as const;

const DISCOVERY_RATE = 0.05;

/** The features from the smallest p-value up, with those that have none last. */
function byEvidence({ pValue, statistic }: DifferentialExpression): number[] {
  const key = pValue.map((p) => (Number.isNaN(p) ? 2 : p));
  return [...key.keys()].sort((a, b) => key[a] - key[b] || Math.abs(statistic[b]) - Math.abs(statistic[a]));
}

export function formatDifferentialExpression(result: DifferentialExpression, print: Printer): Text[] {
  const { feature, estimate, stdError, statistic, pValue, pAdj, priorDf } = result;
  const wording = WORDING[result.method === "negativeBinomial" && priorDf !== undefined ? "quasi" : result.method];
  const discoveries = estimate.filter((_, gene) => pAdj[gene] < DISCOVERY_RATE);
  const up = discoveries.filter((value) => value > 0).length;
  const top = byEvidence(result).slice(0, print.style.maxRows);
  const ofTop = (column: ArrayLike<unknown>): unknown[] => top.map((gene) => column[gene]);
  return [
    print.lines(
      `Differential expression by ${wording.title}: ${print.value(result.coefficient)} in ${print.value(result.formula)}`,
      `${print.count(feature.length, "feature")}, ${print.count(result.samples, "sample")}` +
        (priorDf === undefined ? "" : `, prior df = ${print.number(priorDf)}`),
      print.omitted(result.omitted, "sample"),
      `At a false discovery rate of ${print.percent(DISCOVERY_RATE)}: ${up} up, ${discoveries.length - up} down`,
    ),
    print.table(
      [
        ["Feature", ofTop(feature)],
        [wording.estimate, ofTop(estimate)],
        ["Std. Error", ofTop(stdError)],
        [wording.statistic, ofTop(statistic)],
        ["p-value", ofTop(pValue), "p"],
        ["Adjusted", ofTop(pAdj), "p"],
      ],
      feature.length,
    ),
  ];
}
