// This file imports types only, so that `tidy` brings none of the library's methods into a bundle.
import type { CellMarkers, CellTable } from "../cells/index.js";
import {
  callByKind,
  is,
  isList,
  isMatrix,
  isRecord,
  isResult,
  type Matrix,
  methodFor,
  type MethodsFor,
  readFrame,
  readMatrixObject,
  readOptions,
  type ResultOfKind,
  type Rules,
} from "../core/index.js";
import type { Density, Histogram } from "../describe/index.js";
import type { ChooseKResult, CmdscaleResult, PrcompResult, SilhouetteResult, Tree } from "../explore/index.js";
import type { Enrichment, Gsea, PairwiseResult } from "../inference/index.js";
import type {
  BayesQuery,
  CrossValidation,
  CvGlmnetFit,
  FactanalModel,
  FeatureTests,
  GlmnetFit,
  LdaModel,
  PlsModel,
  RandomForestModel,
  RegressionPrediction,
  SurvivalValidation,
} from "../learn/index.js";
import type {
  CoxScreen,
  DifferentialExpression,
  DoseResponse,
  FitKind,
  Influence,
  MarginalMeans,
  MixedPrediction,
  MlmPrediction,
  MultinomPrediction,
  RocResult,
  SampleCheck,
  SurvivalCurves,
  WithShared,
} from "../models/index.js";
import type { ListedKind, Results } from "./kinds.js";
import type { Tidied, TidyTable } from "./tidied.js";

export interface TidyOptions {
  /**
   * For a fit's coefficients only: whether to give the exponentials of the estimates and of any limits, such as odds
   * ratios for a logistic model. By default false. The standard errors stay on the scale of the link.
   */
  exponentiate?: boolean;
}

const COEFFICIENT_OPTIONS = { exponentiate: is.boolean().or(false) } satisfies Rules<TidyOptions>;

type Columns = Record<string, ArrayLike<unknown>>;

function fromRecords(records: object[]): Columns {
  return Object.fromEntries(readFrame("tidy", "result", records).columns) as Columns;
}

/** The names of the rows come first. Columns without names are V1, V2 and so on. */
function fromMatrix({ rows, cols, data, rowNames, colNames }: Matrix): Columns {
  const columns = new Map<string, ArrayLike<unknown>>(rowNames && [["name", rowNames]]);
  for (let col = 0; col < cols; col++) {
    const wanted = colNames?.[col] ?? `V${col + 1}`;
    let heading = wanted;
    for (let repeat = 1; columns.has(heading); repeat++) heading = `${wanted}.${repeat}`;
    columns.set(
      heading,
      new Float64Array(rows).map((_, row) => data[row * cols + col]),
    );
  }
  return Object.fromEntries(columns);
}

/** One row, of a result's numbers. A field that holds two, such as the df of an F test, gives `df1` and `df2`. */
function summaryRow(result: object): Columns {
  const entries = Object.entries(result).flatMap(([name, value]: [string, unknown]): [string, unknown][] => {
    if (name === "confInt" && isList(value)) return Object.entries({ lower: value[0], upper: value[1] });
    if (["df", "estimate"].includes(name) && Array.isArray(value)) {
      return value.map((one, at) => [name + (at + 1), one]);
    }
    return typeof value === "number" || ["method", "alternative"].includes(name) ? [[name, value]] : [];
  });
  entries.sort(([a], [b]) => Number(a === "omitted") - Number(b === "omitted"));
  return fromRecords([Object.fromEntries(entries)]);
}

function pairs({ pValues: { cols, data, rowNames = [], colNames = [] } }: PairwiseResult): Columns {
  const below = rowNames.flatMap((group1, row) =>
    colNames.slice(0, row + 1).map((group2, col) => ({ group1, group2, pAdj: data[row * cols + col] })),
  );
  return fromRecords(below);
}

function merges({ merge, height }: Tree): Columns {
  return { left: merge.map(([left]) => left), right: merge.map(([, right]) => right), height };
}

const coefficients = (fit: { coefficients: object[] }): Columns => fromRecords(fit.coefficients);
const table = (result: { table: object[] }): Columns => fromRecords(result.table);
const joined = (lists: string[][]): string[] => lists.map((names) => names.join(";"));
const comparisons = (result: { comparisons: object[] }): Columns => fromRecords(result.comparisons);
const clusters = ({ cluster }: { cluster: Int32Array }): Columns => ({ cluster });
const embedding = (map: { embedding: Matrix }): Columns => fromMatrix(map.embedding);

/** The fields that are vectors of numbers. */
function vectors(result: MixedPrediction | Influence | Density | SampleCheck): Columns {
  return Object.fromEntries(Object.entries(result).filter(([, values]) => values instanceof Float64Array));
}

/** A row for each row of the data and each response. */
function byResponse({ fit, se, lower, upper }: MlmPrediction): Columns {
  const response = Array.from(fit.data, (_, at) => fit.colNames?.[at % fit.cols]);
  const row = fit.data.map((_, at) => Math.floor(at / fit.cols));
  return { row, response, fit: fit.data, se: se.data, ...(lower && upper && { lower: lower.data, upper: upper.data }) };
}

/** A row for each of a model's variables. */
function byVariable({ variables: { names } }: Pick<PlsModel, "variables">, columns: Columns): Columns {
  return { ...(names && { name: names }), ...columns };
}

const vip = (model: Pick<PlsModel, "variables" | "vip">): Columns => byVariable(model, { vip: model.vip });

/** The names of the samples, then `columns`, then the probability of each class. */
function withProbabilities(columns: Columns, probabilities: Matrix): Columns {
  const { rowNames, colNames } = probabilities;
  const named = fromMatrix({ ...probabilities, colNames: colNames?.map((level) => `p.${level}`) });
  return { ...(rowNames && { name: rowNames }), ...columns, ...named };
}

function heldOut(result: CrossValidation | SurvivalValidation): Columns {
  if ("concordance" in result) {
    return { fold: result.folds, ...result.observed, predicted: result.predictions, risk: result.riskGroups };
  }
  const columns = { fold: result.folds, observed: result.observed, predicted: result.predictions };
  return "probabilities" in result ? withProbabilities(columns, result.probabilities) : columns;
}

/** A row for each curve and each time of its events. */
function steps({ curves }: SurvivalCurves): Columns {
  const all = (field: "time" | "atRisk" | "eventsAt" | "survival" | "stdError" | "lower" | "upper"): number[] =>
    curves.flatMap((curve) => [...curve[field]]);
  const label = curves.flatMap((curve) => Array.from(curve.time, () => curve.label));
  const estimates = { survival: all("survival"), stdError: all("stdError"), lower: all("lower"), upper: all("upper") };
  return { label, time: all("time"), atRisk: all("atRisk"), events: all("eventsAt"), ...estimates };
}

/** A row for each coefficient that is not 0, at each penalty. */
function path({ lambda, coefficients: { cols, data }, variables }: GlmnetFit): Columns {
  const kept: number[] = [];
  data.forEach((estimate, at) => estimate !== 0 && kept.push(at));
  return {
    lambda: kept.map((at) => lambda[Math.floor(at / cols)]),
    term: kept.map((at) => variables.names?.[at % cols] ?? `V${(at % cols) + 1}`),
    estimate: kept.map((at) => data[at]),
  };
}

/** Some fields of a list that may be empty. */
function fieldsOf<Row>(rows: Row[], ...fields: (keyof Row & string)[]): Columns {
  return Object.fromEntries(fields.map((field) => [field, rows.map((row) => row[field])]));
}

/** The kinds that have no one main table. */
type Untabled =
  | "factor"
  | "eigen"
  | "qr"
  | "svd"
  | "posterior"
  | "mcmc"
  | "dist"
  | "knn"
  | "pcaTables"
  | "graph"
  | "shortestPath"
  | "components"
  | "svm"
  | "naiveBayes"
  | "neuralNet"
  | "simca"
  | "bayesNet"
  | "counts"
  | "cellAnnotations"
  | "cellAnalysis"
  | "cellFilter"
  | "cellPca"
  | "cellClusters";

/** The main table of each `kind` of result. That of a fit that is not here is its coefficients. */
const TABLES = {
  description: summaryRow,
  columnDescriptions: table,
  histogram: ({ breaks, counts, density }: Histogram): Columns => {
    return { lower: breaks.subarray(0, -1), upper: breaks.subarray(1), count: counts, density };
  },
  density: vectors,

  test: (test: { pValue: number; comparisons?: object[] }): Columns =>
    test.comparisons ? fromRecords(test.comparisons) : summaryRow(test),
  effectSize: summaryRow,
  power: summaryRow,
  bootstrap: summaryRow,
  pairwise: pairs,
  enrichment: ({ set, size, overlap, expected, pValue, pAdj, genes }: Enrichment): Columns => {
    return { set, size, overlap, expected, pValue, pAdj, genes: joined(genes) };
  },
  gsea: ({ set, size, score, normalizedScore, pValue, pAdj, leadingEdge }: Gsea): Columns => {
    return { set, size, score, normalizedScore, pValue, pAdj, leadingEdge: joined(leadingEdge) };
  },

  aov: table,
  aovStrata: table,
  anova: table,
  anovaGlm: table,
  anovaLmer: table,
  manova: table,
  mlm: coefficients,
  mlmPrediction: byResponse,
  emmeans: ({ means }: MarginalMeans): Columns => fromRecords(means),
  contrast: comparisons,
  tukeyHSD: comparisons,
  prediction: vectors,
  influence: vectors,
  roc: (curve: RocResult): Columns => {
    return { threshold: curve.thresholds, sensitivity: curve.sensitivities, specificity: curve.specificities };
  },
  differentialExpression(result: DifferentialExpression): Columns {
    const { feature, estimate, stdError, statistic, pValue, pAdj, meanExpression, shrunkenEstimate } = result;
    // A result that an earlier release saved lacks the last two.
    const later = meanExpression && { meanExpression, shrunkenEstimate };
    const ofTerm = result.testedDf > 1 && { testedDf: feature.map(() => result.testedDf) };
    const own = { feature, estimate, stdError, statistic, pValue, pAdj, ...later, ...ofTerm };
    // Its own columns come first, and no annotation replaces one.
    return { ...own, ...result.annotations, ...own };
  },
  survfit: steps,
  coxZph: table,
  coxScreen: ({ feature, estimate, stdError, statistic, pValue, pAdj }: CoxScreen): Columns => {
    return { feature, estimate, stdError, statistic, pValue, pAdj };
  },
  doseResponse: ({ curves }: DoseResponse): Columns =>
    fieldsOf(curves, "label", "n", "ec50", "lower", "upper", "hill", "bottom", "top", "shape"),
  sampleCheck: (check: SampleCheck): Columns => ({ sample: check.sample, ...vectors(check) }),

  prcomp: ({ scores }: PrcompResult): Columns => fromMatrix(scores),
  cmdscale: ({ points }: CmdscaleResult): Columns => fromMatrix(points),
  tsne: embedding,
  umap: embedding,
  hclust: merges,
  diana: merges,
  kmeans: clusters,
  pam: clusters,
  leaderCluster: clusters,
  som: clusters,
  leiden: clusters,
  silhouette: ({ widths }: SilhouetteResult): Columns => ({ width: widths }),
  chooseK: ({ k, wss, silhouette }: ChooseKResult): Columns => ({ k, wss, silhouette }),
  cellMarkers: (markers: CellMarkers): Columns => ({ ...markers.table }),
  cellTable: (answer: CellTable): Columns => ({ ...answer.table }),

  pls: vip,
  plsda: vip,
  oplsda: vip,
  randomForest: (model: RandomForestModel): Columns => byVariable(model, { importance: model.importance }),
  lda: ({ scaling }: LdaModel): Columns => fromMatrix(scaling),
  factanal: (model: FactanalModel): Columns => ({ ...fromMatrix(model.loadings), uniqueness: model.uniquenesses }),
  bayesQuery: ({ levels, probabilities }: BayesQuery): Columns => ({ level: levels, probability: probabilities }),
  glmnet: path,
  cvGlmnet: ({ panel }: CvGlmnetFit): Columns => fieldsOf(panel, "term", "estimate", "standardized"),
  crossValidation: heldOut,
  featureTests: ({ feature, n, estimate, statistic, pValue, pAdj, auc, lower, upper }: FeatureTests): Columns => {
    const areas = auc && lower && upper && { auc, lower, upper };
    return { feature, n, ...(estimate && { estimate }), statistic, pValue, pAdj, ...areas };
  },
  classPrediction: ({ classes, probabilities }: MultinomPrediction): Columns => {
    return withProbabilities({ predicted: classes }, probabilities);
  },
  regressionPrediction: ({ fit }: RegressionPrediction<Float64Array | Matrix>): Columns => {
    return isList(fit) ? { fit } : fromMatrix(fit);
  },
} satisfies MethodsFor<Results, Exclude<ListedKind, Untabled>, FitKind>;

type Tables = WithShared<typeof TABLES, typeof coefficients>;

/** What has a main table. */
export type Tidiable = Matrix | { [Kind in keyof Tables]: ResultOfKind<Tables, Kind> }[keyof Tables];

/**
 * The main table of a result as a data frame of plain arrays, like broom's `tidy`: a model's coefficients, a test as
 * one row, the scores of a PCA. A `Matrix` gives its columns, after the names of its rows. A result that has no one
 * main table, such as an `svd`, is an error.
 *
 * @example
 * tidy(lm("y ~ x", { x: [1, 2, 3, 4], y: [2.1, 3.9, 6.2, 7.8] })).estimate
 */
export function tidy<Result extends Tidiable>(result: Result, options: TidyOptions | undefined): Tidied<Result>; // eslint-disable-line @typescript-eslint/unified-signatures
// `fits.map(tidy)` needs a form without options.
export function tidy<Result extends Tidiable>(result: Result): Tidied<Result>;
export function tidy(result: unknown, options?: unknown): TidyTable {
  // `fits.map(tidy)` passes an index in the place of the options.
  const given = isRecord(options) ? options : undefined;
  const rules = methodFor(TABLES, result, coefficients) === coefficients ? COEFFICIENT_OPTIONS : {};
  const { exponentiate }: TidyOptions = readOptions("tidy", given, rules);
  const isBare = isMatrix(result) && !isResult(result);
  const columns = isBare ? fromMatrix(readMatrixObject("tidy", "result", result)) : tableOf(result);
  for (const name of exponentiate ? ["estimate", "lower", "upper"] : []) {
    columns[name] &&= Array.from(columns[name] as number[], Math.exp);
  }
  return Object.fromEntries(Object.entries(columns).map(([name, column]) => [name, copyOf(column)])) as TidyTable;
}

/** `Array.from` takes ten times as long. */
function copyOf(column: ArrayLike<unknown>): unknown[] {
  const copy = new Array<unknown>(column.length);
  for (let row = 0; row < copy.length; row++) copy[row] = column[row] ?? null;
  return copy;
}

function tableOf(result: unknown): Columns {
  const columns = callByKind("tidy", TABLES, result, [], coefficients) as Columns;
  readFrame("tidy", "result", columns);
  return columns;
}
