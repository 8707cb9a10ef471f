import type { AnyFit, Coefficient } from "../../../models/index.js";
import { type Printer, recordColumns, type TableColumn, type Text } from "../printer.js";

const STARS = [
  [0.001, "***"],
  [0.01, "**"],
  [0.05, "*"],
  [0.1, "."],
] as const;

const LEGEND = "Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1";

/** A table that ends in p-values, with R's stars beside them and, where there are any, their legend below. */
export function starredTable(
  columns: TableColumn[],
  heading: string,
  pValues: (number | undefined)[],
  print: Printer,
): string {
  const stars = pValues.map((p) => STARS.find(([limit]) => p !== undefined && p < limit)?.[1] ?? "");
  return print.lines(print.table([...columns, [heading, pValues, "p"], ["", stars]]), stars.some(Boolean) && LEGEND);
}

/** The coefficient table of every model. `extra` columns, such as a mixed model's df, go before the statistic. */
export function formatCoefficients(
  coefficients: readonly Coefficient[],
  symbol: "t" | "z",
  print: Printer,
  extra: TableColumn[] = [],
): string {
  if (coefficients.length === 0) return "No coefficients";
  const columns = [
    ...recordColumns(coefficients, { term: "", estimate: "Estimate", stdError: "Std. Error" }),
    ...extra,
    ...recordColumns(coefficients, { statistic: `${symbol} value` }),
  ];
  const pValues = coefficients.map((row) => row.pValue);
  return print.lines("Coefficients:", starredTable(columns, `Pr(>|${symbol}|)`, pValues, print));
}

/** What can be said of any fit. */
export function formatFit(fit: AnyFit, print: Printer): Text[] {
  return [
    print.value(`${fit.kind}: ${fit.model.formula}`),
    formatCoefficients(fit.coefficients, "sigma" in fit ? "t" : "z", print),
    print.lines(print.count(fit.n, "observation"), print.omitted(fit.omitted)),
  ];
}
