// The columns that `tidy` gives for each type of result.
import type { Label, Matrix } from "../core/index.js";

/** Columns of one length. */
export type TidyTable = Record<string, Label[]>;

type Numeric<Name extends PropertyKey> = Record<Name, number[]>;

/** Columns of numbers whose names come from the data, beside those that name or label the rows. */
type Measurements<Labelling = unknown> = Numeric<string> & { name: string[] } & Labelling;

/** A column for each field of some records. A record that lacks the field has `null` there. */
type OfRecords<Row> = {
  [Name in keyof Row]-?: (Exclude<Row[Name], undefined> | (undefined extends Row[Name] ? null : never))[];
};

/** A column for each list among a result's fields. */
type OfLists<Result> = {
  [
    Name in keyof Result as Name extends "warnings" | "notes" | "diagnostics"
      ? never
      : NonNullable<Result[Name]> extends ArrayLike<Label> & object
        ? Name
        : never
  ]-?: NonNullable<Result[Name]> extends ArrayLike<infer Value> ? Value[] : never;
};

type Summary = Numeric<string> & Record<"method" | "alternative", string[]>;

type Clusters = Numeric<"cluster">;

type Importance<Name extends string> = Numeric<Name> & { name: string[] };

/** The kinds whose table is not simply one of their fields. */
interface ByKind {
  description: Summary;
  effectSize: Summary;
  power: Summary;
  bootstrap: Summary;
  histogram: Numeric<"lower" | "upper" | "count" | "density">;
  mlmPrediction: Numeric<"row" | "fit" | "se" | "lower" | "upper"> & { response: string[] };
  pairwise: Record<"group1" | "group2", string[]> & Numeric<"pAdj">;
  roc: Numeric<"threshold" | "sensitivity" | "specificity">;
  survfit: Numeric<"time" | "atRisk" | "events" | "survival" | "stdError" | "lower" | "upper"> & { label: string[] };
  coxScreen: Numeric<"estimate" | "stdError" | "statistic" | "pValue" | "pAdj"> & { feature: string[] };
  doseResponse: Numeric<"n" | "ec50" | "lower" | "upper" | "hill" | "bottom" | "top"> &
    Record<"label" | "shape", string[]>;
  glmnet: Numeric<"lambda" | "estimate"> & { term: string[] };
  cvGlmnet: Numeric<"estimate" | "standardized"> & { term: string[] };
  prcomp: Measurements;
  cmdscale: Measurements;
  tsne: Measurements;
  umap: Measurements;
  hclust: Numeric<"left" | "right" | "height">;
  diana: ByKind["hclust"];
  kmeans: Clusters;
  pam: Clusters;
  leaderCluster: Clusters;
  som: Clusters;
  leiden: Clusters;
  silhouette: Numeric<"width">;
  pls: Importance<"vip">;
  plsda: Importance<"vip">;
  oplsda: Importance<"vip">;
  randomForest: Importance<"importance">;
  lda: Measurements;
  factanal: Measurements;
  bayesQuery: { level: string[]; probability: number[] };
  classPrediction: Measurements<{ predicted: string[] }>;
  regressionPrediction: Measurements;
}

type KnownColumns<Result> = Result extends { kind: infer Kind extends keyof ByKind }
  ? ByKind[Kind]
  : Result extends { riskGroups: string[] }
    ? Numeric<"fold" | "time" | "status" | "predicted"> & { risk: string[] }
    : Result extends { kind: "crossValidation"; predictions: ArrayLike<infer Value> }
      ? Measurements<Record<"observed" | "predicted", Value[]>>
      : Result extends Record<"comparisons", (infer Row)[]> | Record<"means", (infer Row)[]>
        ? OfRecords<Row>
        : Result extends { table: infer Table }
          ? Table extends (infer Row)[]
            ? OfRecords<Row>
            : OfLists<Table>
          : Result extends { coefficients: (infer Row extends object)[] }
            ? OfRecords<Row>
            : Result extends { kind: "test" }
              ? Summary
              : Result extends Matrix
                ? Measurements
                : OfLists<Result>;

/** The table of a result, with the type of each column that can be known from the result's own. */
export type Tidied<Result> = Result extends unknown
  ? string extends keyof KnownColumns<Result>
    ? KnownColumns<Result>
    : KnownColumns<Result> & TidyTable
  : never;
