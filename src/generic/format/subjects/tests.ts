import type {
  DunnResult,
  EffectSize,
  Interval,
  PairwiseResult,
  PowerResult,
  TestResult,
} from "../../../inference/index.js";
import type { LogRankGroup } from "../../../models/index.js";
import type { Printer, Text } from "../printer.js";

const RELATIONS = { "two.sided": "not equal to", less: "less than", greater: "greater than" };

export function formatTest(
  test: TestResult & Partial<Omit<DunnResult, keyof TestResult>> & { subject?: string; groups?: LogRankGroup[] },
  print: Printer,
): Text[] {
  const { statistic, df, confInt, confLevel, labels } = test;
  const findings = print.equations({
    [labels.statistic ?? "statistic"]: statistic,
    ...(Array.isArray(df) ? { "num df": df[0], "denom df": df[1] } : { df }),
  });
  return [
    print.lines(print.value(test.method), test.subject && print.value(`Data: ${test.subject}`)),
    print.lines(
      [findings, print.pEquals(test.pValue)].filter(Boolean).join(", "),
      alternativeLine(test, print),
      confInt && confLevel !== undefined && intervalLine(confInt, confLevel, print),
      estimateLine(test, print),
      print.omitted(test.omitted),
    ),
    test.groups && print.records(test.groups),
    test.comparisons &&
      print.records(test.comparisons, { contrast: "", statistic: "z", pValue: "p", pAdj: `p (${test.pAdjustMethod})` }),
  ];
}

function alternativeLine({ alternative, nullValue, labels }: TestResult, print: Printer): Text {
  if (!alternative) return undefined;
  const hypothesis =
    labels.parameter && typeof nullValue === "number"
      ? `true ${labels.parameter} is ${RELATIONS[alternative]} ${print.number(nullValue)}`
      : alternative.replace(".", "-");
  return `Alternative hypothesis: ${print.value(hypothesis)}`;
}

function intervalLine(confInt: Interval, confLevel: number, print: Printer): string {
  return `${print.percent(confLevel)} confidence interval: ${print.interval(confInt)}`;
}

function estimateLine({ estimate, labels }: TestResult, print: Printer): Text {
  if (estimate === undefined) return undefined;
  const entries = [estimate].flat().map((value, i) => {
    const name = labels.estimate?.[i];
    return name === undefined ? value : print.equations({ [name]: value });
  });
  return `${entries.length > 1 ? "Estimates" : "Estimate"}: ${print.list(entries)}`;
}

export function formatPairwise({ method, pValues, pAdjustMethod, omitted }: PairwiseResult, print: Printer): Text[] {
  const belowDiagonal = (row: number, col: number): number | undefined =>
    col <= row ? pValues.data[row * pValues.cols + col] : undefined;
  return [
    print.value(`Pairwise comparisons by ${method}`),
    print.grid(pValues, belowDiagonal, "p"),
    print.lines(print.value(`P-value adjustment: ${pAdjustMethod}`), print.omitted(omitted)),
  ];
}

/** The quantities differ with the design, and are printed under the names of their options. */
export function formatPower(result: PowerResult, print: Printer): Text[] {
  const quantities = Object.entries(result).filter(
    ([name, value]) => typeof value === "number" || name === "alternative",
  );
  const width = Math.max(...quantities.map(([name]) => name.length));
  const lines = quantities.map(([name, value]) => print.equations({ [name.padStart(width)]: value }));
  return [print.value(result.method), print.lines(...lines), print.value(result.note)];
}

export function formatEffectSize(
  { method, estimate, confInt, confLevel, omitted }: EffectSize,
  print: Printer,
): Text[] {
  return [
    print.lines(
      print.equations({ [method]: estimate }),
      intervalLine(confInt, confLevel, print),
      print.omitted(omitted),
    ),
  ];
}
