import type {
  DevianceAnalysis,
  FirthFit,
  GlmFit,
  GlmNbFit,
  MultinomFit,
  MultinomPrediction,
  RocResult,
} from "../../../models/index.js";
import { type Printer, recordColumns, type Text } from "../printer.js";
import { formatCoefficients, starredTable } from "./coefficients.js";

const FIXED_DISPERSION = ["binomial", "poisson", "negative.binomial"];

export function formatModelled(
  { modelled, reference }: Pick<GlmFit, "modelled" | "reference">,
  print: Printer,
): string | false {
  return modelled !== undefined && print.value(`Modelled: ${modelled}, against ${reference}`);
}

export function formatGlm(fit: GlmFit | GlmNbFit, print: Printer): Text[] {
  const { family, link, model, dispersion, iterations } = fit;
  const isFixed = FIXED_DISPERSION.includes(family);
  const devianceLine = (name: string, deviance: number, df: number): string =>
    `${name} deviance: ${print.number(deviance)} on ${print.count(df, "degree")} of freedom`;
  return [
    print.lines(
      print.value(`Generalized linear model: ${model.formula}`),
      `Family: ${family}, link: ${link}`,
      formatModelled(fit, print),
    ),
    formatCoefficients(fit.coefficients, isFixed ? "z" : "t", print),
    print.lines(
      `Dispersion: ${print.number(dispersion)} (${isFixed ? "fixed" : "estimated"})`,
      "thetaStdError" in fit && `Theta: ${print.number(fit.theta)}, standard error: ${print.number(fit.thetaStdError)}`,
      devianceLine("Null", fit.nullDeviance, fit.dfNull),
      devianceLine("Residual", fit.deviance, fit.dfResidual),
      !Number.isNaN(fit.aic) && `AIC: ${print.number(fit.aic)}`,
      `${fit.converged ? "Converged" : "Not converged"} after ${print.count(iterations, "iteration")}`,
      print.omitted(fit.omitted),
    ),
  ];
}

export function formatDevianceAnalysis(
  { type, test, response, table, omitted }: DevianceAnalysis,
  print: Printer,
): Text[] {
  const columns = recordColumns(table, {
    term: "",
    df: "Df",
    deviance: "Deviance",
    ...(type === 1 && { dfResidual: "Resid. Df", residualDeviance: "Resid. Dev" }),
    ...(test === "F" && { statistic: "F value" }),
  });
  const pValues = table.map((row) => row.pValue);
  return [
    print.value(`Analysis of deviance of ${response} (type ${type} tests)`),
    starredTable(columns, test === "F" ? "Pr(>F)" : "Pr(>Chi)", pValues, print),
    print.omitted(omitted),
  ];
}

export function formatMultinom(
  { model, levels, coefficients, deviance, aic, omitted }: MultinomFit,
  print: Printer,
): Text[] {
  const rows = coefficients.map((row) => ({ ...row, term: `${row.level}:${row.term}` }));
  return [
    print.lines(
      print.value(`Multinomial logistic model: ${model.formula}`),
      print.value(`Baseline level: ${levels[0]}`),
    ),
    formatCoefficients(rows, "z", print),
    print.lines(`Residual deviance: ${print.number(deviance)}`, `AIC: ${print.number(aic)}`, print.omitted(omitted)),
  ];
}

export function formatClassPrediction({ classes, probabilities }: MultinomPrediction, print: Printer): Text[] {
  return [print.matrix({ ...probabilities, rowNames: classes.map((level) => level ?? "") })];
}

export function formatFirth(fit: FirthFit, print: Printer): Text[] {
  const { model, coefficients, confLevel, n, omitted } = fit;
  const level = print.percent(confLevel);
  const limits = { lower: `Lower ${level}`, upper: `Upper ${level}` };
  const columns = recordColumns(coefficients, {
    term: "",
    estimate: "Estimate",
    stdError: "Std. Error",
    ...limits,
    statistic: "Chisq",
  });
  const pValues = coefficients.map((row) => row.pValue);
  return [
    print.lines(print.value(`Firth's logistic model: ${model.formula}`), formatModelled(fit, print)),
    starredTable(columns, "Pr(>Chi)", pValues, print),
    print.lines(
      `Limits and tests by the profile penalised likelihood of ${print.count(n, "observation")}`,
      print.omitted(omitted),
    ),
  ];
}

export function formatRoc(
  { auc, confInt, confLevel, direction, levels, best, controls, cases, omitted }: RocResult,
  print: Printer,
): Text[] {
  const classes = `${print.count(controls, "control")} (${levels[0]}) ${direction} ${print.count(cases, "case")} (${levels[1]})`;
  return [
    print.value(`ROC curve: ${classes}`),
    print.lines(
      `Area under the curve: ${print.number(auc)}`,
      `${print.percent(confLevel)} confidence interval (DeLong): ${print.interval(confInt)}`,
      // A curve that never rises above the diagonal does best by calling every row a case.
      best &&
        Number.isFinite(best.threshold) &&
        `Best threshold (${best.criterion}): ${print.number(best.threshold)}, with sensitivity ${print.percent(best.sensitivity)} and specificity ${print.percent(best.specificity)}`,
      print.omitted(omitted),
    ),
  ];
}
