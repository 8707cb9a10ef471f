import { quantileOfSorted } from "../../../describe/index.js";
import type {
  AnovaResult,
  AovFit,
  AovStrata,
  Influence,
  LmFit,
  ManovaResult,
  MlmFit,
  NlsFit,
  MixedPrediction,
  StratumRow,
  TukeyResult,
} from "../../../models/index.js";
import { type Printer, recordColumns, type TableColumn, type Text } from "../printer.js";
import { formatCoefficients, starredTable } from "./coefficients.js";

/** Rows in groups, in the order in which each group first appears. */
function groupBy<Row>(rows: Row[], keyOf: (row: Row) => string): [string, Row[]][] {
  return [...new Set(rows.map(keyOf))].map((key) => [key, rows.filter((row) => keyOf(row) === key)]);
}

/** The five-number summary of the weighted residuals, in multiples of `unit`. */
export function residualQuartiles(
  { residuals, model }: Pick<LmFit, "residuals" | "model">,
  unit: number,
  print: Printer,
): string {
  const { weights } = model.frame;
  const weighted = weights ? residuals.map((residual, row) => residual * Math.sqrt(weights[row])) : residuals;
  // Selection would be quicker, but adds most of a kilobyte to every bundle with `format`.
  const sorted = weighted.toSorted();
  const quartiles = [0, 1 / 4, 1 / 2, 3 / 4, 1].map((p) => quantileOfSorted(sorted, p));
  const columns = ["Min", "1Q", "Median", "3Q", "Max"].map((name, at): TableColumn => [name, [quartiles[at] / unit]]);
  return print.table(columns);
}

function errorLine({ sigma, dfResidual }: LmFit | NlsFit, print: Printer): string {
  return `Residual standard error: ${print.number(sigma)} on ${print.count(dfResidual, "degree")} of freedom`;
}

export function formatLm(fit: LmFit, print: Printer): Text[] {
  const { fTest, rSquared, adjRSquared } = fit;
  return [
    print.value(`Linear model: ${fit.model.formula}`),
    print.lines(fit.model.frame.weights ? "Weighted residuals:" : "Residuals:", residualQuartiles(fit, 1, print)),
    formatCoefficients(fit.coefficients, "t", print),
    print.lines(
      errorLine(fit, print),
      fTest && `Multiple R-squared: ${print.number(rSquared)}, Adjusted R-squared: ${print.number(adjRSquared)}`,
      fTest &&
        `F-statistic: ${print.number(fTest.statistic)} on ${fTest.df.join(" and ")} DF, ${print.pEquals(fTest.pValue)}`,
      print.omitted(fit.omitted),
    ),
  ];
}

export function formatMlm({ fits }: MlmFit, print: Printer): Text[] {
  return Object.entries(fits).flatMap(([name, fit]) => [print.value(`Response ${name}`), ...formatLm(fit, print)]);
}

export function formatNls(fit: NlsFit, print: Printer): Text[] {
  return [
    print.value(`Nonlinear model: ${fit.model.formula}`),
    formatCoefficients(fit.coefficients, "t", print),
    print.lines(
      errorLine(fit, print),
      `${fit.converged ? "Converged" : "Not converged"} after ${print.count(fit.iterations, "step")}`,
      print.omitted(fit.omitted),
    ),
  ];
}

/** Where p-values are corrected for sphericity, those get the stars. */
function varianceTable(table: Omit<StratumRow, "stratum">[], print: Printer): string {
  const tested = (name: "statistic" | "pValue" | "pCorrected"): (number | undefined)[] =>
    table.map((row) => (Number.isNaN(row[name]) ? undefined : row[name]));
  const columns: TableColumn[] = [
    ...recordColumns(table, { term: "", df: "Df", sumSq: "Sum Sq", meanSq: "Mean Sq" }),
    ["F value", tested("statistic")],
  ];
  return "pCorrected" in table[0]
    ? starredTable([...columns, ["uncorrected", tested("pValue"), "p"]], "Pr(>F)", tested("pCorrected"), print)
    : starredTable(columns, "Pr(>F)", tested("pValue"), print);
}

export function formatAov({ model, table, omitted }: AovFit, print: Printer): Text[] {
  return [print.value(`Analysis of variance: ${model.formula}`), varianceTable(table, print), print.omitted(omitted)];
}

export function formatAovStrata({ formula, table, sphericity, omitted }: AovStrata, print: Printer): Text[] {
  const strata = groupBy(table, (row) => row.stratum).map(([stratum, rows]) => {
    return print.lines(print.value(`Error: ${stratum}`), varianceTable(rows, print));
  });
  const corrections =
    sphericity &&
    print.lines(
      "Pr(>F) is corrected for sphericity (Greenhouse-Geisser):",
      print.records(sphericity, {
        term: "",
        statistic: "Mauchly W",
        pValue: "p",
        greenhouseGeisser: "GG eps",
        huynhFeldt: "HF eps",
      }),
    );
  return [print.value(`Analysis of variance: ${formula}`), ...strata, corrections, print.omitted(omitted)];
}

export function formatAnova({ type, response, table, omitted }: AnovaResult, print: Printer): Text[] {
  const title = `Analysis of variance of ${response} (type ${type} tests)`;
  return [print.value(title), varianceTable(table, print), print.omitted(omitted)];
}

export function formatManova({ formula, test, table, dfResidual, omitted }: ManovaResult, print: Printer): Text[] {
  const rows: Partial<(typeof table)[number]>[] = [...table, { term: "Residuals", df: dfResidual }];
  const headings = { term: "", df: "Df", statistic: test, approxF: "approx F", numDf: "num Df", denDf: "den Df" };
  const columns = recordColumns(rows, headings);
  const pValues = rows.map((row) => row.pValue);
  const title = `Multivariate analysis of variance: ${formula}`;
  return [print.value(title), starredTable(columns, "Pr(>F)", pValues, print), print.omitted(omitted)];
}

export function formatTukey({ comparisons, confLevel }: TukeyResult, print: Printer): Text[] {
  const tables = groupBy(comparisons, (row) => row.term).map(([term, rows]) => {
    return print.records(rows, { contrast: term, diff: "diff", lower: "lower", upper: "upper", pAdj: "p adj" });
  });
  return [`Tukey multiple comparisons of means, ${print.percent(confLevel)} family-wise confidence level`, ...tables];
}

/** The fields that may hold the rows to print, of which the first that is there is taken. */
const ROWS = ["means", "comparisons", "panel", "strongest", "table", "curves", "coefficients"] as const;

/** A result that says in words what it is, and has one list of rows. */
export function formatDescribed(
  result: { description: string[]; omitted?: number; factors?: string[]; by?: string[] } & Partial<
    Record<(typeof ROWS)[number], unknown>
  >,
  print: Printer,
): Text[] {
  const rows = ROWS.map((name) => result[name]).find(Array.isArray) as object[];
  // Means and their comparisons are headed by the names of their factors, unless a column has that name already.
  const headings: Record<string, string | undefined> = result.factors
    ? { label: result.factors.join(":"), by: result.by?.join(":") }
    : {};
  const headed = (row: object): object =>
    Object.fromEntries(
      Object.entries(row).map(([name, value]) => {
        const heading = headings[name];
        return [heading && !(heading in row) ? heading : name, value];
      }),
    );
  return [
    print.lines(...result.description.map((line) => print.value(line))),
    print.records(result.factors ? rows.map(headed) : rows),
    print.omitted(result.omitted),
  ];
}

/** The vectors of a result, side by side. */
export function formatByRow(result: MixedPrediction | Influence, print: Printer): Text[] {
  return [print.table(Object.entries(result).filter(([, values]) => values instanceof Float64Array))];
}
