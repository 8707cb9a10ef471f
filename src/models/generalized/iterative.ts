// What the models that are fitted by iteration share.
import { countOf, type Diagnostic, is, option, type Rules, say, type Steps, warning } from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { designColumns } from "../design/design.js";
import type { Model } from "../design/model.js";
import { FIT_OPTIONS, type FitOptions } from "../fit/options.js";
import { type Descent, MOST_ITERATIONS } from "./irls/descend.js";
import { Deviance, type Distribution } from "./irls/deviance.js";
import { readOutcomes } from "./response.js";

/** The options of every model that is fitted by iteration. */
export interface IterativeOptions extends FitOptions {
  /**
   * The most iterations: R's `maxit`. By default 200, which few fits come near. One that reaches it has
   * `converged: false` and a warning.
   */
  maxIter?: number;
}

export const ITERATIVE_OPTIONS = {
  ...FIT_OPTIONS,
  maxIter: is.integer({ min: 1, max: 100_000 }).or(MOST_ITERATIONS),
} satisfies Rules<IterativeOptions>;

/** Runs `body` with a model's data in the engine. */
export function withDeviance<Result>(
  caller: string,
  model: Model,
  distribution: Distribution,
  body: (deviance: Deviance, columns: number[]) => Steps<Result>,
): Steps<Result> {
  const outcomes = readOutcomes(caller, model, distribution.family);
  const columns = designColumns(caller, model.design, model.frame);
  return withScopeSteps(caller, (scope) =>
    body(new Deviance(scope, columns, outcomes, distribution), [...columns.keys()]),
  );
}

/** What to say of an iteration that ended short of an optimum, for any reason but separation. */
export function convergenceWarnings({ outcome, iterations }: Pick<Descent, "outcome" | "iterations">): Diagnostic[] {
  const problem = `The fit did not converge in ${countOf(iterations, "iteration")}`;
  const simplify = "simplify the model";
  if (outcome === "unfinished") {
    return [warning("not-converged", `${problem}.`, say`raise ${option("maxIter")}`, simplify)];
  }
  if (outcome !== "stuck") return [];
  return [warning("not-converged", `${problem}: no step improves it.`, "rescale the variables", simplify)];
}
