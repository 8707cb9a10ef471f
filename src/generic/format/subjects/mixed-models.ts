import { requireWhole } from "../../../core/index.js";
import { rowsOf } from "../../../describe/index.js";
import type { GlmerFit, LmerFit } from "../../../models/index.js";
import type { Printer, TableColumn, Text } from "../printer.js";
import { formatCoefficients } from "./coefficients.js";
import { formatModelled } from "./generalized-models.js";
import { residualQuartiles } from "./linear-models.js";

/** A fit of `glmer` has no residual variance. */
type MixedFit = LmerFit | (GlmerFit & { reml?: never });

/** As in R, the correlations of more fixed effects than this are left to `vcov`. */
const MOST_CORRELATED = 12;

function criteria({ reml, logLik, aic, bic, dfResidual }: MixedFit, print: Printer): string {
  if (reml) return `REML criterion at convergence: ${print.number(-2 * logLik)}`;
  const figures = Object.entries({ AIC: aic, BIC: bic, logLik, "-2*log(L)": -2 * logLik });
  const columns = figures.map(([heading, value]): TableColumn => [heading, [value]]);
  return print.table([...columns, ["df.resid", [dfResidual]]]);
}

/** A row for each effect, with its correlations with those above it in its term, and a last for the residual. */
function varianceTable({ randomEffects, random, sigma }: MixedFit, print: Printer): string {
  const rows = random.flatMap(({ group, correlation: { cols, data } }) =>
    Array.from({ length: cols }, (_, k) => ({
      group: k === 0 ? group : "",
      correlations: Array.from(data.subarray(k * cols, k * cols + k), (value) => Number(value.toFixed(2))),
    })),
  );
  const sds = randomEffects.map(({ sd }) => sd).concat(sigma ?? []);
  const widest = Math.max(...rows.map(({ correlations }) => correlations.length));
  return print.table([
    ["Groups", sds.map((_, row) => rows[row]?.group ?? "Residual")],
    ["Name", sds.map((_, row) => randomEffects[row]?.term)],
    ["Variance", sds.map((sd) => sd ** 2)],
    ["Std.Dev.", sds],
    ...Array.from({ length: widest }, (_, k): TableColumn => {
      return [k === 0 ? "Corr" : "", sds.map((_, row) => rows[row]?.correlations[k])];
    }),
  ]);
}

/** The lower triangle of the estimates' correlations. They are the cosines between the rows of the inverse factor. */
function fixedCorrelations({ coefficients, triangle: { kept, inverse } }: MixedFit, print: Printer): Text {
  if (kept.length < 2 || kept.length > MOST_CORRELATED) return undefined;
  requireWhole("format", kept.length === inverse.rows && kept.every((col) => col in coefficients));
  const names = kept.map((col) => coefficients[col].term);
  const directions = rowsOf(inverse).map((row) => row.map((entry) => entry / Math.hypot(...row)));
  const cosine = (i: number, j: number): number => directions[i].reduce((sum, x, k) => sum + x * directions[j][k], 0);
  const shape = { rows: kept.length - 1, cols: kept.length - 1, rowNames: names.slice(1), colNames: names };
  const table = print.grid(shape, (row, col) => (col > row ? undefined : Number(cosine(row + 1, col).toFixed(3))));
  return print.lines("Correlation of fixed effects:", table);
}

export function formatMixed(fit: MixedFit, print: Printer): Text[] {
  const groups = new Set(fit.random.map(({ grouping, modes }) => `${grouping}, ${modes.rows}`));
  const isLinear = fit.kind === "lmer";
  const df: TableColumn[] = [["df", fit.coefficients.map((row) => row.df)]];
  return [
    print.lines(
      isLinear
        ? `Linear mixed model fit by ${fit.reml ? "REML" : "maximum likelihood"}; t-tests use Satterthwaite's method`
        : `Generalized linear mixed model: ${fit.family}`,
      print.value(`Formula: ${fit.model.formula}`),
      !isLinear && formatModelled(fit, print),
    ),
    criteria(fit, print),
    isLinear && print.lines("Scaled residuals:", residualQuartiles(fit, fit.sigma, print)),
    print.lines(
      "Random effects:",
      varianceTable(fit, print),
      print.value(`Number of obs: ${fit.n}, groups: ${[...groups].join("; ")}`),
      print.omitted(fit.omitted),
    ),
    formatCoefficients(fit.coefficients, "t", print, df).replace("Coefficients:", "Fixed effects:"),
    fixedCorrelations(fit, print),
  ];
}
