// Nelder and Wedderburn (1972), "Generalized linear models".
import {
  choose,
  countOf,
  EigengeneError,
  is,
  type ModelData,
  option,
  readOptions,
  type Rules,
  runSteps,
  say,
  show,
} from "../../core/index.js";
import { readModel } from "../design/model.js";
import { FAMILIES, type Family, type FittedFamily, type Link } from "./irls/families.js";
import { fitColumns } from "./irls/fit.js";
import { ITERATIVE_OPTIONS, type IterativeOptions, withDeviance } from "./iterative.js";
import { type GlmFit, summarizeGlm } from "./summarize.js";

export interface GlmOptions extends IterativeOptions {
  /**
   * The distribution of the response. By default `"gaussian"`, which is `lm`'s. A quasi family estimates the
   * dispersion: use it for counts that vary more than a binomial's or a Poisson's, whose p-values would be too small.
   */
  family?: Family;
  /**
   * By default the family's canonical link. One that lets the mean leave its range, such as the log for a binomial, may
   * have its optimum on the edge of that range. The fit then warns that its standard errors do not hold.
   */
  link?: Link;
  /**
   * The coefficients to start from, one for each column of the design. It is seldom needed. If the iterations from
   * there do not reach the optimum, they begin again from the usual start.
   */
  start?: ArrayLike<number>;
}

const GLM_OPTIONS = {
  family: is
    .oneOf("gaussian", "binomial", "poisson", "Gamma", "inverse.gaussian", "quasibinomial", "quasipoisson")
    .or("gaussian"),
  link: is.string().optional(),
  start: is.arrayOf(is.number()).optional(),
  ...ITERATIVE_OPTIONS,
} satisfies Rules<GlmOptions>;

function readLink(family: FittedFamily, given?: string): Link {
  const { links } = FAMILIES[family];
  const link = given === undefined ? links[0] : is.oneOf(...links).accept(given)?.value;
  if (link) return link;
  const problem = `the ${family} family has no link ${show(given)}.`;
  throw new EigengeneError("invalid-option", "glm", problem, [choose("link", links)]);
}

/**
 * Fits a generalized linear model by maximum likelihood, like R's `glm` with its `summary`. Incomplete rows are left
 * out, and an aliased coefficient is `NaN`. It throws for a response outside the family's range, and warns of
 * separation, of counts that are not whole, and of counts that vary more than the family allows.
 *
 * A binomial response is 0 and 1, booleans, text, a factor, `cbind(successes, failures)`, or shares with their trials
 * as `weights`. Of two labels it models the one that is no usual word for the reference, such as "control", or else the
 * last. For rates, put `offset(log(exposure))` in the formula.
 *
 * @example
 * const trial = { dose: [1, 2, 3, 4], dead: [1, 4, 7, 9], alive: [9, 6, 3, 1] };
 * glm("cbind(dead, alive) ~ dose", trial, { family: "binomial" }).coefficients;
 */
export function glm(formula: string, data: ModelData, options?: GlmOptions): GlmFit {
  const { family, link, weights, contrasts, start, maxIter, onProgress } = readOptions("glm", options, GLM_OPTIONS);
  const distribution = { family, link: readLink(family, link) };
  const model = readModel("glm", formula, data, { weights, contrasts });
  const count = model.design.columnNames.length;
  if (start && start.length !== count) {
    const problem = say`${option("start")} has ${countOf(start.length, "value")} for ${countOf(count, "coefficient")}.`;
    throw new EigengeneError("shape-mismatch", "glm", problem, ["give one for each"]);
  }
  const steps = withDeviance("glm", model, distribution, function* (deviance, columns) {
    const fit = yield* fitColumns(deviance, columns, { start: start && Float64Array.from(start), maxIter });
    return yield* summarizeGlm(model, deviance, fit);
  });
  return runSteps(steps, onProgress);
}
