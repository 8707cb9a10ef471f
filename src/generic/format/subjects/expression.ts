import { DISCOVERY_RATE } from "../../../core/index.js";
import type { DifferentialExpression, SampleCheck } from "../../../models/index.js";
import type { Printer, Text } from "../printer.js";

const WORDING = {
  lm: { title: "linear models", statistic: "t" },
  moderated: { title: "moderated t", statistic: "t" },
  negativeBinomial: { title: "negative binomial likelihood ratio", statistic: "LR" },
  quasi: { title: "negative binomial quasi-likelihood", statistic: "F" },
} as const;

export type RankedTests = Pick<DifferentialExpression, "pValue" | "pAdj" | "statistic">;

/** The features from the smallest p-value up, with those that have none, or are too weak to test, last. */
export function byEvidence({ pValue, pAdj, statistic }: RankedTests): number[] {
  const key = pValue.map((p, gene) => (Number.isNaN(p) ? 4 : Number.isNaN(pAdj[gene]) ? 2 + p : p));
  return [...key.keys()].sort((a, b) => key[a] - key[b] || Math.abs(statistic[b]) - Math.abs(statistic[a]));
}

export function formatDifferentialExpression(result: DifferentialExpression, print: Printer): Text[] {
  const { feature, symbol, estimate, stdError, statistic, pValue, pAdj, priorDf } = result;
  const { values = result.method === "negativeBinomial" ? "counts" : "logarithms" } = result;
  const effect = values === "logarithms" ? "Estimate" : "log2 FC";
  const isTerm = result.testedDf > 1;
  const wording = WORDING[result.method === "negativeBinomial" && priorDf !== undefined ? "quasi" : result.method];
  const discoveries = estimate.filter((_, gene) => pAdj[gene] < DISCOVERY_RATE);
  const up = discoveries.filter((value) => value > 0).length;
  const top = byEvidence(result).slice(0, print.style.maxRows);
  const ofTop = (column: ArrayLike<unknown>): unknown[] => top.map((gene) => column[gene]);
  return [
    print.lines(
      `Differential expression by ${wording.title}: ${print.value(result.comparison ?? result.coefficient)} in ${print.value(result.formula)}`,
      `${print.count(feature.length, "feature")}, ${print.count(result.samples, "sample")} of ${result.isNormalized ? "normalised " : ""}${values}` +
        (priorDf === undefined ? "" : `, prior df = ${print.number(priorDf)}`),
      print.omitted(result.omitted, "sample"),
      `At a false discovery rate of ${print.percent(DISCOVERY_RATE)}: ` +
        (isTerm ? `${discoveries.length} differ` : `${up} up, ${discoveries.length - up} down`),
    ),
    print.table(
      [
        ["Feature", ofTop(feature)],
        ...(symbol ? [["Symbol", ofTop(symbol)] as const] : []),
        [isTerm ? result.coefficient : effect, ofTop(estimate)],
        ["Std. Error", ofTop(stdError)],
        [isTerm && wording.statistic === "t" ? "F" : wording.statistic, ofTop(statistic)],
        ["p-value", ofTop(pValue), "p"],
        ["Adjusted", ofTop(pAdj), "p"],
      ],
      feature.length,
    ),
  ];
}

export function formatSampleCheck({ sample, total, detected, distance }: SampleCheck, print: Printer): Text[] {
  return [print.table(Object.entries({ Sample: sample, Total: total, Detected: detected, Distance: distance }))];
}
