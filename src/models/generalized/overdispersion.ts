// Counts that vary more than a binomial or Poisson model allows, by Pearson's statistic.
import { type Diagnostic, fact, say, showNumber, warning, type Words } from "../../core/index.js";
import { chisqCdf } from "../../distributions/index.js";
import { dotOf } from "../../linalg/index.js";
import type { Deviance } from "./irls/deviance.js";

/** Counts that vary this many times more than the family allows, and by a test at this level, are overdispersed. */
const OVERDISPERSED = { ratio: 1.3, pValue: 0.01 };

/** The deviance must be at its optimum. */
export function dispersionWarnings(
  { design, outcomes }: Deviance,
  dfResidual: number,
  ...remedies: Words[]
): Diagnostic[] {
  if (outcomes.isBinary || dfResidual <= 0) return [];
  const pearson = dotOf(design.residuals.view, design.residuals.view);
  const ratio = pearson / dfResidual;
  const isExcessive = ratio > OVERDISPERSED.ratio && chisqCdf(pearson, dfResidual, false) < OVERDISPERSED.pValue;
  if (!isExcessive) return [];
  const problem = say`The counts vary ${fact("ratio", ratio, showNumber(ratio))} times as much as the model allows, so its p-values are too small.`;
  return [warning("overdispersion", problem, ...remedies)];
}
