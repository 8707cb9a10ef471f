import { DISCOVERY_RATE } from "../../../core/index.js";
import type {
  CrossValidation,
  FactanalModel,
  FeatureTests,
  LdaModel,
  PlsdaModel,
  PlsModel,
  SimcaModel,
  SurvivalValidation,
} from "../../../learn/index.js";
import type { Printer, Text } from "../printer.js";
import { importanceTable } from "./classifiers.js";

const VARIABLES_SHOWN = 5;

function validationLine(
  { folds, groups }: Pick<PlsModel, "folds" | "groups">,
  print: Printer,
  pValue?: number,
  permuted?: Float64Array,
): string {
  const test = pValue && permuted ? `; ${print.count(permuted.length, "permutation")}: ${print.pEquals(pValue)}` : "";
  return `Cross-validated in ${new Set(folds).size} folds${groups ? ` of ${new Set(groups).size} groups` : ""}${test}`;
}

export function formatPls(model: PlsModel | PlsdaModel, print: Printer): Text[] {
  const { scores, permutation, vip, variables } = model;
  const size = `${print.count(scores.rows, "sample")} of ${print.count(variables.count, "variable")}`;
  return [
    `${model.kind.toUpperCase().replace("DA", "-DA")}: ${size}`,
    print.table([
      ["Cumulative", scores.colNames ?? []],
      ["R²X", model.r2X],
      ["R²Y", model.r2Y],
      ["Q²", model.q2],
    ]),
    validationLine(model, print, permutation?.pValue, permutation?.q2),
    importanceTable(["Most important", "VIP"], vip, variables, print, VARIABLES_SHOWN),
  ];
}

export function formatLda({ levels, prior, means, scaling }: LdaModel, print: Printer): Text[] {
  return [
    "Linear discriminant analysis",
    print.table([
      ["Class", levels],
      ["Prior", prior],
    ]),
    print.titled("Means", means),
    print.titled("Discriminants", scaling),
  ];
}

export function formatSimca({ levels, models }: SimcaModel, print: Printer): Text[] {
  const rows = models.map(({ size, axes }, code) => ({ level: levels[code], size, ncomp: axes.length }));
  return ["SIMCA", print.records(rows, { level: "Class", size: "Samples", ncomp: "Components" })];
}

export function formatFactanal(model: FactanalModel, print: Printer): Text[] {
  const { loadings, rotation, statistic, df, pValue } = model;
  const { rows, cols, rowNames, colNames = [], data } = loadings;
  const shape = { rows, cols: cols + 1, rowNames, colNames: ["Uniqueness", ...colNames] };
  return [
    `Factor analysis, rotation: ${rotation}`,
    print.grid(shape, (row, col) => (col === 0 ? model.uniquenesses[row] : data[row * cols + col - 1])),
    rotation === "promax" && print.titled("Correlations", model.correlations),
    pValue !== undefined &&
      `Test of no more factors: ${print.equations({ Chisq: statistic, df })}, ${print.pEquals(pValue)}`,
  ];
}

export function formatCrossValidation(result: CrossValidation | SurvivalValidation, print: Printer): Text[] {
  const title = validationLine(result, print, result.pValue, result.permuted);
  if ("concordance" in result) return [title, print.equations({ Concordance: result.concordance })];
  if ("q2" in result) return [title, print.equations({ RMSE: result.rmse, "Q²": result.q2 })];
  const {
    accuracy,
    noInformationRate,
    balancedAccuracy,
    confusion,
    positive,
    sensitivity = 0,
    specificity = 0,
  } = result;
  return [
    title,
    print.lines(
      `Accuracy: ${print.percent(accuracy)} (no-information rate: ${print.percent(noInformationRate)})`,
      `Balanced accuracy: ${print.percent(balancedAccuracy)} (guessing: ${print.percent(1 / confusion.rows)})`,
      positive &&
        `For ${print.value(positive)}: sensitivity ${print.percent(sensitivity)} and specificity ${print.percent(specificity)}`,
    ),
    print.titled("True classes in rows, predicted ones in columns", confusion),
  ];
}

export function formatFeatureTests(result: FeatureTests, print: Printer): Text[] {
  const { method, levels, feature, pValue, pAdj, estimate, effect = "", auc } = result;
  const key = pValue.map((p) => (Number.isNaN(p) ? 2 : p));
  const top = [...key.keys()].sort((a, b) => key[a] - key[b]);
  const rows = top.map((at) => ({
    feature: feature[at],
    estimate: estimate?.[at],
    auc: auc?.[at],
    pValue: pValue[at],
    pAdj: pAdj[at],
  }));
  return [
    `${method} tests: ${auc ? print.value(`${levels[1]} against ${levels[0]}`) : print.list(levels)}\n` +
      `${pAdj.filter((p) => p < DISCOVERY_RATE).length} of ${print.count(feature.length, "feature")} with an adjusted p-value below ${DISCOVERY_RATE}`,
    print.records(rows, {
      feature: "Feature",
      ...(auc && { estimate: effect, auc: "AUC" }),
      pValue: "p-value",
      pAdj: "Adjusted",
    }),
  ];
}
