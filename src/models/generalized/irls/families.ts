import * as kernels from "#generated/kernels";
import { LinkCode, VarianceCode } from "#generated/kernels";
import { normalQuantile } from "../../../distributions/index.js";
import { withScope } from "../../../engine/index.js";

/** Each link as a function of the mean. The kernels invert them. */
export const LINKS = {
  identity: (mean: number): number => mean,
  log: Math.log,
  inverse: (mean: number): number => 1 / mean,
  "1/mu^2": (mean: number): number => 1 / mean ** 2,
  sqrt: Math.sqrt,
  logit: (mean: number): number => Math.log(mean / (1 - mean)),
  probit: (mean: number): number => normalQuantile(mean),
  cloglog: (mean: number): number => Math.log(-Math.log1p(-mean)),
  cauchit: (mean: number): number => Math.tan(Math.PI * (mean - 0.5)),
};

export type Link = keyof typeof LINKS;

export const LINK_CODES: Record<Link, LinkCode> = {
  identity: LinkCode.Identity,
  log: LinkCode.Log,
  inverse: LinkCode.Inverse,
  "1/mu^2": LinkCode.InverseSquare,
  sqrt: LinkCode.Root,
  logit: LinkCode.Logit,
  probit: LinkCode.Probit,
  cloglog: LinkCode.Cloglog,
  cauchit: LinkCode.Cauchit,
};

export const VARIANCE_CODES = {
  gaussian: VarianceCode.Gaussian,
  bernoulli: VarianceCode.Bernoulli,
  binomial: VarianceCode.Binomial,
  poisson: VarianceCode.Poisson,
  "negative.binomial": VarianceCode.NegativeBinomial,
  Gamma: VarianceCode.Gamma,
  "inverse.gaussian": VarianceCode.InverseGaussian,
};

export type Variance = keyof typeof VARIANCE_CODES;

export type Family =
  "gaussian" | "binomial" | "poisson" | "Gamma" | "inverse.gaussian" | "quasibinomial" | "quasipoisson";

/** The family of a fit: one of `glm`'s, or that of `glmNb`. */
export type FittedFamily = Family | "negative.binomial";

interface Traits {
  variance: Variance;
  /** The first is the default. */
  links: Link[];
  /** Whether the dispersion is 1, rather than estimated. */
  fixedDispersion: boolean;
}

const PROBABILITY_LINKS: Link[] = ["logit", "probit", "cloglog", "cauchit", "log", "identity"];
const COUNT_LINKS: Link[] = ["log", "identity", "sqrt"];

export const FAMILIES: Record<FittedFamily, Traits> = {
  gaussian: { variance: "gaussian", links: ["identity", "log", "inverse", "sqrt"], fixedDispersion: false },
  binomial: { variance: "binomial", links: PROBABILITY_LINKS, fixedDispersion: true },
  poisson: { variance: "poisson", links: COUNT_LINKS, fixedDispersion: true },
  Gamma: { variance: "Gamma", links: ["inverse", "identity", "log", "sqrt"], fixedDispersion: false },
  "inverse.gaussian": {
    variance: "inverse.gaussian",
    links: ["1/mu^2", "inverse", "identity", "log"],
    fixedDispersion: false,
  },
  quasibinomial: { variance: "binomial", links: PROBABILITY_LINKS, fixedDispersion: false },
  quasipoisson: { variance: "poisson", links: COUNT_LINKS, fixedDispersion: false },
  "negative.binomial": { variance: "negative.binomial", links: COUNT_LINKS, fixedDispersion: true },
};

/** Whether the mean nears 0 only as the predictor goes to −∞. */
export function hasAsymptote(link: Link): boolean {
  return link !== "identity" && PROBABILITY_LINKS.includes(link);
}

/** The mean for each value of a predictor, and its derivative. */
export function invertLink(
  caller: string,
  link: Link,
  values: Float64Array,
): { means: Float64Array; slopes: Float64Array } {
  return withScope(caller, (scope) => {
    const count = values.length + (values.length % 2);
    const [predictor, means, complements, slopes] = [0, 1, 2, 3].map(() => scope.allocate(Float64Array, count));
    predictor.view.set(values);
    scope.call(kernels.invertLink, { link: LINK_CODES[link], predictor, count, to: { means, complements, slopes } });
    return { means: means.part(0, values.length).download(), slopes: slopes.part(0, values.length).download() };
  });
}
