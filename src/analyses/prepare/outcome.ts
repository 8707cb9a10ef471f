// From a file's matrix to its samples' features and an outcome that those may predict.
import {
  countOf,
  type Diagnostic,
  type Factor,
  fact,
  is,
  note,
  noted,
  readArgument,
  readOptions,
  type Rules,
  say,
} from "../../core/index.js";
import { areCountsOfGenes, logCpm } from "../../describe/index.js";
import type { AnnotatedMatrix } from "../../io/index.js";
import {
  columnsIn,
  type FollowUp,
  followUpOf,
  type Model,
  numericResponse,
  readModel,
  responseOf,
  spellName,
} from "../../models/index.js";
import { type Annotated, keepColumns, keepRows, type Prepared, readAnnotated } from "./annotated.js";
import { type ClassOptions, GROUPS_OPTION, hasSamplesInColumns, withoutIdentifiers } from "./classes.js";
import { OBSERVATION_OPTIONS, prepareObservations, requireOneScale, setAside } from "./observations.js";
import { findSubjects } from "./subjects.js";
import { hasTakenLogCpm, tookLogCpm } from "./transform.js";

export interface OutcomeOptions extends Pick<ClassOptions, "values" | "normalize" | "log" | "transpose" | "groups"> {
  /** Turns raw counts into log2 counts per million. By default that is done to counts of 500 genes or more, unless `log` or
   * `normalize` is set. With `false`, each sample's depth may be the strongest feature of all. */
  logCpm?: boolean;
}

export interface PreparedOutcome extends Prepared {
  /** For each sample: a follow-up, a number or a label. */
  outcome: FollowUp | Float64Array | string[];
  /** The outcome and any covariates, as a formula. Its columns are all in `rowData`. */
  formula: string;
  /** Each sample's subject, where some have several. */
  groups?: Factor;
}

const CALLER = "prepareOutcome";

/** A column's name needs no backticks, and an outcome no right side. */
function asFormula({ rowData, colData, colNames = [] }: Annotated, outcome: string): string {
  const isColumn = [...Object.keys(rowData), ...Object.keys(colData), ...colNames].includes(outcome);
  if (isColumn) return `${spellName(outcome)} ~ 1`;
  return outcome.includes("~") ? outcome : `${outcome} ~ 1`;
}

function outcomeModel(formula: string, labels: Annotated["rowData"]): Model {
  return readModel(CALLER, formula, labels, /^\s*Surv\s*\(/.test(formula) ? { special: "survival" } : {});
}

function outcomeOf(model: Model): PreparedOutcome["outcome"] {
  if (model.response?.startsWith("Surv(")) return followUpOf(CALLER, model.frame, model.response);
  const values = responseOf(model);
  return values.kind === "numeric"
    ? numericResponse(CALLER, model)
    : Array.from(values.codes, (code) => values.levels[code]);
}

/** Each sample's depth would otherwise be the strongest feature of all. */
function withoutDepth(samples: Prepared, { values, normalize, log, logCpm: isAsked }: OutcomeOptions): Prepared {
  if (isAsked) return { ...samples, data: logCpm(samples).data };
  if (isAsked === false || normalize || log || hasTakenLogCpm(samples)) return samples;
  const areCounts = values ? values === "counts" : areCountsOfGenes(samples);
  if (!areCounts || samples.data.some(Number.isNaN)) return samples;
  const notes = [...samples.diagnostics.filter(({ code }) => code !== "raw-counts"), tookLogCpm()];
  return { ...samples, data: logCpm(samples).data, ...noted(notes) };
}

/**
 * Turns what `readMatrix` gave into samples × features, for `coxScreen`, `cvGlmnet` or `crossValidate`. `outcome` is a
 * column's name or `"Surv(time, status)"`, with any covariates after a `~`. The samples are the rows or the columns,
 * whichever the outcome describes. The outcome, the covariates and identifiers are not features. A sample that lacks the
 * outcome or a covariate is left out, and gaps in the features stay.
 *
 * @example
 * const file = await readMatrix(new Blob(["months,died,MKI67\n3,1,9.1\n9,0,6.9\n12,1,7.7\n24,1,5.2"]));
 * const x = prepareOutcome(file, "Surv(months, died)");
 * coxScreen(x, x.formula, x.rowData);
 */
export function prepareOutcome(
  x: AnnotatedMatrix | Annotated,
  outcome: `Surv(${string}`,
  options?: OutcomeOptions,
): PreparedOutcome & { outcome: FollowUp };
export function prepareOutcome(
  x: AnnotatedMatrix | Annotated,
  outcome: string,
  options?: OutcomeOptions,
): PreparedOutcome;
export function prepareOutcome(
  x: AnnotatedMatrix | Annotated,
  outcome: string,
  options?: OutcomeOptions,
): PreparedOutcome {
  const { values, normalize, log, logCpm, transpose } = OBSERVATION_OPTIONS;
  const rules = { values, normalize, log, logCpm, transpose, ...GROUPS_OPTION } satisfies Rules<OutcomeOptions>;
  const { groups: wanted, ...choices } = readOptions(CALLER, options, rules);
  requireOneScale(CALLER, choices);
  const given = readAnnotated(CALLER, x);
  const formula = asFormula(given, readArgument(CALLER, "outcome", outcome, is.string()));
  const [by = outcome, ...others] = columnsIn(CALLER, formula);
  const isTransposed = hasSamplesInColumns(given, by, choices.transpose, CALLER);
  const features = isTransposed
    ? given
    : withoutIdentifiers([by, ...others, wanted || undefined].reduce(setAside, given), by);

  const notes: Diagnostic[] = [];
  const { keptRows, omitted } = outcomeModel(formula, isTransposed ? features.colData : features.rowData).frame;
  const known = keptRows ? (isTransposed ? keepColumns : keepRows)(features, [...keptRows]) : features;
  if (omitted > 0) {
    notes.push(
      note(
        "left-out",
        say`Left out ${fact("count", omitted, countOf(omitted, "sample"))} with a missing outcome or covariate.`,
      ),
    );
  }
  // Here the samples are known, so their counts need not be told from the matrix's shape.
  const steps = { ...choices, by, logCpm: choices.logCpm === undefined ? undefined : false, transpose: isTransposed };
  const samples = withoutDepth(prepareObservations(known, { ...steps, impute: false }), choices);
  const model = outcomeModel(formula, samples.rowData);
  const alike: Factor = { kind: "factor", levels: [""], codes: new Int32Array(samples.rows) };
  const groups =
    wanted === false ? undefined : findSubjects(CALLER, samples.rowData, { by, classes: alike, wanted }, notes);
  const diagnostics = [...notes, ...samples.diagnostics, ...model.diagnostics];
  return { ...samples, outcome: outcomeOf(model), formula, ...(groups && { groups }), ...noted(diagnostics) };
}
