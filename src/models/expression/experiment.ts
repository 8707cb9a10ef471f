// All that comes before the test: the samples, the question, and the values on the scale that is tested.
import {
  countOf,
  EigengeneError,
  fact,
  leaveOut,
  note,
  say,
  set,
  showList,
  type Steps,
  warning,
  type Words,
} from "../../core/index.js";
import type { ValueKind } from "../../describe/index.js";
import { arrangeDesign, type Arrangement } from "./arrange.js";
import { withCodesAsGroups } from "./codes.js";
import { smallestGroup } from "./filter.js";
import { type Hypothesis, readHypothesis } from "./hypothesis.js";
import { type Normalized, normalizeStudy } from "./normalize.js";
import type { ExpressionMethod, ExpressionSettings } from "./options.js";
import { mergeReplicates } from "./replicates.js";
import { chooseScale } from "./scale.js";
import { requireNoShift } from "./shift.js";
import { readStudy, type Study } from "./study.js";
import { genesWhere } from "./which.js";

export interface Experiment extends Study, Hypothesis, Arrangement, Normalized {
  features: string[];
  kind?: ValueKind;
  method: ExpressionMethod;
  /** Whether weak features are to be filtered. */
  filters: boolean;
  /** The values as they were given, but for the merging of replicates. */
  raw: Study["values"];
}

export function* readExperiment(
  caller: string,
  x: unknown,
  formula: unknown,
  samples: unknown,
  settings: ExpressionSettings,
): Steps<Experiment> {
  const { sumBy, normalize, dispersion, offset } = settings;
  const given = readStudy(caller, x, formula, samples, offset);
  if (given.incomplete.length > 0) {
    const problem = say`Left out ${{ samples: given.incomplete }}, for a missing value in a column of the design.`;
    given.diagnostics.push(note("incomplete-samples", problem));
  }
  const { values: kind, method } = chooseScale(caller, given.values, settings, given.diagnostics);
  const merged = mergeReplicates(given, sumBy, kind);
  const study = { ...merged, model: withCodesAsGroups(merged, settings) };
  const hypothesis = readHypothesis(study, settings);
  const arrangement = arrangeDesign(study, hypothesis);
  if (arrangement.testsLevel) checkTestOfLevel(study, arrangement, kind, settings);

  const { rows, cols, colNames } = study.values;
  const findGroup = (): number => smallestGroup(caller, arrangement.columns, rows);
  const filters = settings.filter ?? dispersion === undefined;
  const normalized = yield* normalizeStudy(study, kind, normalize, filters ? findGroup : undefined);
  const features = colNames?.slice() ?? new Array(cols).fill(0).map((_, gene) => `${gene}`);
  const experiment = {
    ...study,
    ...hypothesis,
    ...arrangement,
    ...normalized,
    features,
    kind,
    method,
    filters,
    raw: study.values,
  };

  const isUnchecked = normalize === undefined && !normalized.isNormalized && !study.offset;
  if (isUnchecked && !arrangement.testsLevel && (kind === "logarithms" || kind === "counts")) {
    requireNoShift(experiment);
  }
  return experiment;
}

/** A mean of log ratios may well be 0. That of an amount is not, so every feature would be found. */
function checkTestOfLevel(
  { caller, model, offset, diagnostics }: Study,
  { coefficient }: Arrangement,
  kind: ValueKind | undefined,
  settings: ExpressionSettings,
): void {
  const problem = say`${{ coefficient }} is a mean, which is tested against 0, and no difference between samples.`;
  const remedy = say`${set("contrast")} to compare two levels`;
  const hasFactor = Object.values(model.frame.values).some((values) => values.kind === "factor");
  const isAsked = !hasFactor || (settings.coefficient ?? settings.contrast ?? settings.term) !== undefined;
  if (isAsked && (offset || (kind ?? "logarithms") === "logarithms")) {
    diagnostics.push(note("tested-mean", problem, remedy));
    return;
  }
  const other = settings.coefficient === undefined ? "give the formula an intercept" : leaveOut("coefficient");
  throw new EigengeneError("invalid-argument", caller, problem, [remedy, other]);
}

/** The result shows the rest. */
const MOST_NAMED = 5;

/** Adds a warning about the features that pass `test` and the filter, if any do. `finding` follows "3 features". */
export function warnOf(
  { features, filtered, diagnostics }: Experiment,
  code: string,
  finding: string,
  test: (gene: number) => boolean,
): void {
  const names = genesWhere(features.length, (gene) => !filtered[gene] && test(gene)).map((gene) => features[gene]);
  if (names.length === 0) return;
  const some = fact("features", names, showList(names, MOST_NAMED));
  diagnostics.push(warning(code, say`${countOf(names.length, "feature")} ${finding}: ${some}.`));
}

/** Refuses a design that leaves nothing from which to estimate a variance. */
export function requireResidualDf({ caller, values, columns, diagnostics }: Experiment, ...remedies: Words[]): void {
  if (values.rows > columns.length) return;
  const isMerged = diagnostics.some(({ code }) => code === "summed-replicates");
  const problem = `${countOf(values.rows, isMerged ? "merged sample" : "sample")} and ${countOf(columns.length, "coefficient")} leave no degrees of freedom`;
  throw new EigengeneError("degenerate-data", caller, `${problem} for the variance.`, [
    "add replicates",
    "use fewer terms",
    ...remedies,
  ]);
}
