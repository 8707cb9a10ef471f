// The map from each `kind` to its type of result. It is read off the functions' own types, so none can be left out.
import type * as Cells from "../cells/index.js";
import type { Factor } from "../core/index.js";
import type * as Describe from "../describe/index.js";
import type * as Explore from "../explore/index.js";
import type * as Graph from "../graph/index.js";
import type * as Inference from "../inference/index.js";
import type * as Io from "../io/index.js";
import type * as Learn from "../learn/index.js";
import type * as Linalg from "../linalg/index.js";
import type * as Models from "../models/index.js";

/** The results among what some functions return. Of an overloaded function, such as `anova`, only the last form is seen. */
type ResultsOf<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...parameters: never) => infer Returned
    ? Extract<Awaited<Returned>, { kind: string }>
    : never;
}[keyof Functions];

/** Every result that has a `kind`. Testing the `kind` narrows it. */
export type AnyResult =
  | Factor
  | ResultsOf<typeof Linalg>
  | ResultsOf<typeof Describe>
  | ResultsOf<typeof Inference>
  | ResultsOf<typeof Explore>
  | ResultsOf<typeof Graph>
  | ResultsOf<Pick<typeof Io, "readCounts" | "readAnnotations">>
  | ResultsOf<Omit<typeof Models, "valuesOf" | "responseOf" | "readColumn">>
  | Models.AovStrata
  | Models.AnovaResult
  | Models.MixedAnova
  | Models.MlmFit
  | Models.MlmPrediction
  | Models.DevianceAnalysis
  | ResultsOf<typeof Learn>
  | Learn.SurvivalValidation
  | ResultsOf<typeof Learn.LEARNT_PREDICTORS>
  | ResultsOf<Omit<typeof Cells, "profilesOfDataSet">>
  | Exclude<ResultsOf<Cells.CellDataSet>, { kind: "cellTable" }>
  | Cells.CellTable;

/** The type of each `kind` of result, as in `Results["lm"]`. */
export type Results = { [Kind in AnyResult["kind"]]: Extract<AnyResult, { kind: Kind }> };

/** The kinds that a table must list. A fitted model need not be, since there is a function that serves them all. */
export type ListedKind = Exclude<keyof Results, Models.FitKind>;
