// Error strata, after Chambers, Freeny and Heiberger (1992), chapter 5 of "Statistical Models in S": the data are
// rotated so that each stratum has rows of its own, and the terms are then fitted within each.
import {
  diagnosed,
  type Diagnosed,
  EigengeneError,
  inCode,
  isRecord,
  leaveOut,
  listSome,
  option,
  type ProgressListener,
  say,
  warning,
} from "../../core/index.js";
import { columnOf } from "../../describe/index.js";
import { euclideanLength } from "../../linalg/index.js";
import { type Design, designColumns } from "../design/design.js";
import { valuesOf } from "../design/frame.js";
import { type Model, numericResponse } from "../design/model.js";
import { PLAINLY_OWN, ROUNDING } from "../fit/aliasing.js";
import { leastSquares } from "../fit/least-squares.js";
import { linearPredictor } from "../fit/triangle.js";
import { shiftResponse } from "../linear/lm.js";
import { rotateIntoStrata, type Stratum } from "./rotate.js";
import { measureSphericity, type Sphericity } from "./sphericity.js";
import { type AnovaRow, anovaRows, sequentialVariation } from "./table.js";

export interface StratumRow extends AnovaRow {
  /** A term of `Error()`, or `"Within"`. */
  stratum: string;
  /**
   * The p-value to report, in a table that has any `sphericity`. It is corrected by Greenhouse and Geisser's method for
   * those terms, and is `pValue` for the rest. `pValue` is always R's uncorrected one.
   */
  pCorrected?: number;
}

/** An analysis of variance with `Error()`. */
export interface AovStrata extends Diagnosed {
  kind: "aovStrata";
  formula: string;
  /** A row for each term in each stratum, whose `"Residuals"` come last. */
  table: StratumRow[];
  n: number;
  omitted: number;
  /**
   * A row for each term of repeated measures with three levels or more. A warning names any that could not be
   * corrected.
   */
  sphericity?: Sphericity[];
  /**
   * What `emmeans` works from.
   *
   * @internal
   */
  model?: Model;
}

/**
 * The design's columns. One that nearly follows from those before it, as Unix seconds do from the intercept, is replaced
 * by what they leave of it. That changes no sequential test, and its part in a stratum no longer passes for rounding.
 */
function steadyColumns({ design, frame }: Model, columns: Float64Array[], tolerance: number): Float64Array[] {
  const labels = design.terms.flatMap(({ variables }) => variables);
  if (labels.every((label) => valuesOf(frame, label).kind === "factor")) return columns;
  const { kept, reduced, inverse } = leastSquares("aov", columns, [columns[0]], { tolerance });
  const basis = kept.map((col) => columns[col]);
  return columns.map((column, col) => {
    const place = kept.indexOf(col);
    if (place < 0) return new Float64Array(frame.rows);
    const left = Math.abs(columnOf(reduced, col)[place]);
    if (left > PLAINLY_OWN * euclideanLength(column)) return column;
    const weights = columnOf(inverse, place).map((entry) => left * entry);
    return linearPredictor(basis, weights, { rows: frame.rows });
  });
}

/** The last part is the response's. `floors` are the lengths below which a column's part is only rounding error. */
function analyzeStratum(
  design: Design,
  name: string,
  { df, parts }: Stratum,
  floors: number[],
  tolerance: number,
): StratumRow[] {
  const present = [...design.columnNames.keys()].filter((column) => euclideanLength(parts[column]) > floors[column]);
  const columns = present.map((column) => parts[column]);
  const fit = leastSquares("aov", columns, parts.slice(-1), { tolerance });
  const kept = fit.kept.map((position) => present[position]);
  const residuals = { term: "Residuals", df: df - kept.length, length: euclideanLength(fit.remainders[0]) };
  const rows = anovaRows(sequentialVariation(design, kept, fit.effects[0]), residuals);
  return rows.filter((row) => row.df > 0).map((row) => ({ stratum: name, ...row }));
}

export function analyzeStrata(
  model: Model,
  strata: Design,
  tolerance: number,
  onProgress?: ProgressListener,
): AovStrata {
  const { design, frame } = model;
  if (frame.weights) {
    const problem = say`${option("weights")} cannot go with Error().`;
    throw new EigengeneError("invalid-option", "aov", problem, [inCode("use lmer"), leaveOut("weights")]);
  }
  const diagnostics = [...model.diagnostics];
  const originals = designColumns("aov", design, frame);
  const columns = steadyColumns(model, originals, tolerance);
  const { shifted } = shiftResponse(model, numericResponse("aov", model));
  const rotated = rotateIntoStrata(strata, frame, [...columns, shifted], { tolerance, onProgress });
  const rank = frame.rows - rotated[strata.terms.length].df;
  if (rank < strata.columnNames.length) {
    diagnostics.push(warning("empty-cells", "The Error() model is singular: some of its cells are empty."));
  }

  const names = [...strata.terms.map(({ label }) => label), "Within"];
  const floors = columns.map((column, col) =>
    Math.max(tolerance * euclideanLength(column), ROUNDING * euclideanLength(originals[col])),
  );
  const table = rotated.flatMap((stratum, at) =>
    stratum.df > 0 ? analyzeStratum(design, names[at], stratum, floors, tolerance) : [],
  );
  const split = design.terms
    .filter(({ variables }) => variables.every((label) => valuesOf(frame, label).kind === "factor"))
    .map(({ label }) => label)
    .filter((label) => table.filter(({ term }) => term === label).length > 1);
  if (split.length > 0) {
    const problem = `The design is not balanced, so these are tested in several strata, each after the terms before it: ${listSome(split)}.`;
    const remedy = `for one test of each term, write (1 | ${names[0]}) in place of Error()`;
    diagnostics.push(warning("unbalanced-strata", problem, say`${remedy}${inCode(" and use lmer")}`));
  }
  const untested = table.filter(({ term, pValue }) => term !== "Residuals" && Number.isNaN(pValue));
  if (untested.length > 0) {
    const listed = listSome(untested.map(({ term, stratum }) => `${term} in ${stratum}`));
    diagnostics.push(warning("no-variance", `Not tested, because their strata have no residual variance: ${listed}.`));
  }
  const { sphericity, diagnostics: assumptions } = measureSphericity(model, strata, shifted, table);
  for (const row of sphericity.length > 0 ? table : []) {
    const own = sphericity.find(({ stratum, term }) => stratum === row.stratum && term === row.term);
    row.pCorrected = own?.pGreenhouseGeisser ?? row.pValue;
  }
  return {
    kind: "aovStrata",
    formula: model.formula,
    table,
    ...(sphericity.length > 0 && { sphericity }),
    n: frame.rows,
    omitted: frame.omitted,
    ...diagnosed([...diagnostics, ...assumptions]),
    model,
  };
}

/** Says why a function that takes a result of `aov` does not take this one. */
export function refuseStrata(caller: string, fit: unknown): void {
  if (!isRecord(fit) || fit.kind !== "aovStrata") return;
  const message = "a fit with Error() has no single residual variance, and its table is in the result.";
  throw new EigengeneError(
    "invalid-argument",
    caller,
    `${message} Fit the subjects as a term instead, as in "y ~ subject + drug".`,
  );
}
