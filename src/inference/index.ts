export * from "./public.js";

// For other folders.
export { type AlternativeOption, alternativeRule, confLevelRule } from "./common/options.js";
export { testResult } from "./common/result.js";
export { pValueOf } from "./common/sides.js";
export { tTails } from "./common/tails.js";
export { pAdjustMethodRule } from "./multiple/p-adjust.js";

export {
  type BetaPosterior,
  type GammaPosterior,
  type NormalPosterior,
  type Posterior,
  posteriorBeta,
  type PosteriorBetaOptions,
  posteriorGamma,
  type PosteriorGammaOptions,
  posteriorNormal,
  type PosteriorNormalOptions,
} from "./bayes/conjugate.js";
export { type LogDensity, mcmc, type McmcOptions, type McmcResult } from "./bayes/mcmc.js";
export {
  bootstrap,
  type BootstrapMethod,
  type BootstrapOptions,
  type BootstrapResult,
} from "./resampling/bootstrap.js";
export { permutationTest, type PermutationTestOptions } from "./resampling/permutation-test.js";
