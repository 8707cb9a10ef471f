// The fits that have marginal means, and what is said of the means of any of them.
import {
  callByKind,
  countOf,
  type Diagnostic,
  EigengeneError,
  fact,
  inCode,
  listSome,
  say,
  set,
  warning,
} from "../../core/index.js";
import type { Model } from "../design/model.js";
import { type Fit, type FitView, readFit } from "../fit/contract.js";
import type { Triangle } from "../fit/least-squares.js";
import { refuseResponses } from "../linear/responses.js";
import { type LmerFit, withFreedom } from "../mixed/lmer.js";
import { fitAcrossStrata } from "../variance/across-strata.js";
import type { AovStrata } from "../variance/strata.js";
import { type Axis, axesOf, type Grid, liesWithin } from "./grid.js";

/** A fit whose predictor is one linear combination of its design's columns. */
export type LinearFit = Fit & { model: Model; triangle: Triangle };

/** Calls `use` with the fit, if it has marginal means. */
export function withLinearFit<Answer>(
  caller: string,
  given: unknown,
  use: (fit: LinearFit, view: FitView) => Answer,
): Answer {
  const read = (fit: Fit): Answer => {
    const view = readFit(caller, fit);
    if ("curve" in fit.model || fit.coefficients.some((row) => "level" in row)) {
      const problem = "a curve or a model of several classes has no marginal means.";
      throw new EigengeneError("invalid-argument", caller, problem, [inCode("use predict")]);
    }
    if (view.freedom.df === 0) {
      const message = "the fit has as many coefficients as rows, so there is no error to compare with.";
      throw new EigengeneError("degenerate-data", caller, `${message} Leave out an interaction.`);
    }
    return use(fit as LinearFit, view);
  };
  refuseResponses(caller, given);
  const methods = {
    lmer: (fit: LmerFit) => read(withFreedom(caller, fit)),
    aovStrata: (fit: AovStrata) => read(fitAcrossStrata(caller, fit)),
  };
  return callByKind(caller, methods, given, [], read) as Answer;
}

/** The factors that share a term with one of `compared`, and that its means are averaged over. */
function interactingWith(grid: Grid, compared: Axis[], held: Axis[]): Axis[] {
  const { design, recipe } = grid.model;
  const terms = design.terms.map(({ variables }) =>
    variables.flatMap((label) => axesOf(grid, recipe.variables[label])),
  );
  const partners = terms.filter((axes) => axes.some((axis) => compared.includes(axis))).flat();
  return [...new Set(partners)].filter((axis) => !held.some((own) => own === axis || liesWithin(own, axis)));
}

/** Where the differences between the levels of `compared` depend on something that is not `held`. */
export function interactionWarnings(grid: Grid, compared: Axis[], held: Axis[]): Diagnostic[] {
  const name = compared.map((axis) => axis.name).join(":");
  return interactingWith(grid, compared, held)
    .filter((other) => !compared.some((axis) => liesWithin(other, axis)))
    .map((other) => {
      const interplay = say`The formula lets ${name} interact with ${fact("variable", other.name, other.name)}`;
      return other.levels.length > 1
        ? warning(
            "averaged-interaction",
            say`${interplay}, so its differences are averages that may hold at no level of that.`,
            set("by", other.name),
          )
        : warning(
            "covariate-interaction",
            say`${interplay}, so its differences hold at one value of that.`,
            say`${set("at")} for other values`,
          );
    });
}

/** Where a fixed factor, such as the animal, lies within one that is compared. */
export function nestingWarnings({ axes }: Grid, compared: Axis[], held: Axis[]): Diagnostic[] {
  return axes.flatMap((inner) => {
    const outer = held.includes(inner) ? undefined : compared.find((axis) => liesWithin(inner, axis));
    if (!outer) return [];
    const problem = `Each level of ${inner.name} has one ${outer.name}, so the errors leave out how ${inner.name} varies.`;
    return warning("nested-factor", problem, `if its levels are a sample, write (1 | ${inner.name}) in its place`);
  });
}

/** Explains the rows whose estimates are `NaN`. */
export function inestimableWarnings(noun: string, labels: string[]): Diagnostic[] {
  if (labels.length === 0) return [];
  const problem = say`A cell is empty or terms are confounded, so the data do not determine ${countOf(labels.length, noun)}, given as NaN: ${fact("labels", labels, listSome(labels))}.`;
  return [
    warning(
      "inestimable",
      problem,
      "compare within the levels that have data",
      "leave out the interaction or the confounded term",
    ),
  ];
}
