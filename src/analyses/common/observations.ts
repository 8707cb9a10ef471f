// The questions and the groups of the analyses that work on observations × variables.
import { type Factor, leaveOut, option, readFrame, say } from "../../core/index.js";
import { columnNamed, VALUE_KINDS } from "../../describe/index.js";
import type { AnnotatedMatrix, Columns } from "../../io/index.js";
import { mistake } from "../analysis.js";
import type { Input } from "../input.js";
import { ADD_SAMPLES, type Annotated, swapping } from "../prepare/annotated.js";
import { type ObservationOptions, type Observations, requireOneScale } from "../prepare/observations.js";
import { tookLogCpm } from "../prepare/transform.js";
import { type AnswersTo, list, number, openChoice, text, tick } from "../question.js";
import type { Script } from "../script.js";
import { groupings } from "../survey.js";

export const SAMPLES_AS_DESCRIBED =
  "The samples are the file's rows, or its columns where --samples or a GEO matrix describes those.";

export const SEED = number({ label: "Seed", help: "the seed of the random steps", open: "1" });

/** They speak of the file as it is, before any transposing. */
export const PREPARATION = {
  topRows: number({
    label: "Top rows of the file",
    help: "keep the file's n most variable rows; below 1, that share of them",
  }),
  topColumns: number({
    label: "Top columns of the file",
    help: "keep the file's n most variable columns; below 1, that share of them",
  }),
  columns: list({ label: "Columns of the file", help: "the file's columns to use", open: "all that hold numbers" }),
  values: openChoice(VALUE_KINDS, {
    label: "The values are",
    help: "what the file holds: counts, intensities or logarithms",
    value: "kind",
    open: "as the data show",
  }),
  normalize: openChoice(
    { pqn: "Probabilistic quotients", sum: "Sum", median: "Median" },
    {
      label: "Normalise",
      help: "even out the samples' overall amounts by pqn (probabilistic quotients), sum or median",
      value: "method",
      open: "no",
    },
  ),
  log: tick({ label: "Take logarithms", help: "take log2 of intensities, or log2(value + 1) of counts" }),
  logCpm: tick({
    label: "Log counts per million",
    help: "turn each sample's raw counts into log2 counts per million",
    opposite: "leave raw counts as they are",
    open: "for raw counts of 500 genes or more",
  }),
  complete: tick({ label: "Complete rows only", help: "leave out the observations that have a missing value" }),
  impute: openChoice(
    { mean: "Mean", halfMinimum: "Half the minimum", knn: "Nearest neighbours" },
    {
      label: "Fill gaps by",
      help: "fill missing values by mean, halfMinimum or knn",
      value: "method",
      open: "the mean; half the minimum for logs of intensities",
    },
  ),
};

/** The option `logCpm`, for an analysis that takes any other logarithms or normalising later, within its folds. */
export function logCpmBeforeFolds(
  answers: Pick<ObservationOptions, "logCpm" | "log" | "normalize" | "values">,
): boolean | undefined {
  const { logCpm, log, normalize, values = "counts" } = answers;
  requireOneScale("runAnalysis", answers);
  return logCpm ?? (log || normalize || values !== "counts" ? false : undefined);
}

export const OBSERVATIONS = {
  by: text({
    label: "Known groups",
    help: "the column of known groups, to colour by",
    value: "column",
    open: "the first with 2 to 12 labels",
    menu: groupings,
  }),
  ...PREPARATION,
  scale: tick({ label: "Scale to unit variance", help: "turn each variable into z-scores, so that all weigh alike" }),
};

export function refuseBothScalings({
  unscaled,
  scale,
  profiles,
}: {
  unscaled?: boolean;
  scale?: boolean;
  profiles?: boolean;
}): void {
  if (!unscaled || (!scale && !profiles)) return;
  const problem = say`${option("unscaled")} takes no z-scores.`;
  throw mistake(problem, leaveOut("unscaled"), leaveOut(scale ? "scale" : "profiles"));
}

/** The file, and how it is to become the observations. */
export interface ObservationPlan {
  file: AnnotatedMatrix | Annotated;
  options: ObservationOptions;
}

/** `more` gives the analysis's own options, on seeing the file. */
export async function planObservations(
  script: Script,
  input: Input,
  answers: AnswersTo<typeof OBSERVATIONS>,
  more: (file: AnnotatedMatrix | Annotated) => ObservationOptions,
): Promise<ObservationPlan> {
  const { by, columns, values, normalize, log, topRows, topColumns, complete, impute } = answers;
  const file = await input.matrix(columns, (name) => name === by);
  const logCpm = answers.logCpm ?? (log || normalize ? undefined : logCpmUnasked(script, input));
  const asked = { by, values, normalize, log, logCpm, topRows, topColumns, transpose: input.transpose, complete };
  return { file, options: { ...asked, ...more(file), ...(impute && { impute }) } };
}

export async function followPlan(script: Script, { file, options }: ObservationPlan): Promise<Observations> {
  const x = await script.define("x").prepareObservations(file, options);
  script.note(...x.diagnostics);
  return x;
}

/** An aligner's files are known to hold raw counts, in which the libraries' sizes would hide all else. */
function logCpmUnasked(script: Script, { listed }: Input): true | undefined {
  if (listed?.values !== "counts") return undefined;
  script.note(tookLogCpm());
  return true;
}

/** The groups of the observations that `by` names, or else the usual ones, as a table of that one column or of none. */
export async function knownGroups(
  script: Script,
  input: Input,
  { rowData, colData }: Observations,
  by?: string,
): Promise<Record<string, Factor>> {
  if (by !== undefined && !Object.hasOwn(rowData, by)) {
    const named = say`${option("by")} ${{ column: by }}`;
    if (Object.hasOwn(colData, by)) {
      throw mistake(say`${named} describes the variables, not the observations.`, swapping(input.transpose));
    }
    if (Object.keys(rowData).length === 0) {
      throw mistake(
        say`${named} is not a column of the file, and nothing else describes the observations.`,
        ADD_SAMPLES,
      );
    }
    columnNamed("runAnalysis", readFrame("runAnalysis", "data", rowData), by);
  }
  return groupsAmong(script, "groups", rowData, by);
}

export async function groupsAmong(
  script: Script,
  variable: string,
  labels: Columns,
  by?: string,
): Promise<Record<string, Factor>> {
  if (by === undefined) return script.define(variable).usualGroups(labels);
  return { [by]: await script.define(variable).factor(labels[by]) };
}
