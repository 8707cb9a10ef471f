export type { Alternative, Interval, TestLabels, TestResult, TestWith } from "./common/result.js";
export type { AlternativeOption, ConfLevelOption } from "./common/options.js";

export { bartlettTest } from "./means/bartlett-test.js";
export { leveneTest } from "./means/levene-test.js";
export { onewayTest, type OnewayTestOptions } from "./means/oneway-test.js";
export { tTest, type TTestOptions, type TTestResult } from "./means/t-test.js";
export { varTest, type VarTestOptions } from "./means/var-test.js";

export { friedmanTest } from "./ranks/friedman-test.js";
export { kruskalTest } from "./ranks/kruskal-test.js";
export { wilcoxTest, type WilcoxTestOptions } from "./ranks/wilcox-test.js";

export { binomTest, type BinomTestOptions } from "./counts/binom-test.js";
export { chisqTest, type ChisqTestOptions, type ChisqTestResult } from "./counts/chisq-test.js";
export { fisherTest, type FisherTestOptions } from "./counts/fisher-test.js";
export { mcnemarTest, type McnemarTestOptions } from "./counts/mcnemar-test.js";
export { propTest, type PropTestOptions } from "./counts/prop-test.js";

export { corTest, type CorTestOptions } from "./association/cor-test.js";
export { type DistributionFunction, ksTest, type KsTestOptions } from "./shape/ks-test.js";
export { shapiroTest } from "./shape/shapiro-test.js";

export {
  type ColumnTest,
  type ColumnTestMethod,
  testColumns,
  type TestColumnsOptions,
} from "./columns/test-columns.js";

export { type DunnComparison, type DunnResult, dunnTest, type DunnTestOptions } from "./multiple/dunn-test.js";
export { pAdjust, type PAdjustMethod, type PAdjustOptions } from "./multiple/p-adjust.js";
export type { PairwiseResult } from "./multiple/pairwise.js";
export { pairwiseTTest, type PairwiseTTestOptions } from "./multiple/pairwise-t-test.js";
export { pairwiseWilcoxTest, type PairwiseWilcoxTestOptions } from "./multiple/pairwise-wilcox-test.js";

export { powerAnovaTest, type PowerAnovaTestOptions, type PowerAnovaTestResult } from "./power/anova.js";
export { powerPropTest, type PowerPropTestOptions, type PowerPropTestResult } from "./power/proportions.js";
export type { PowerResult } from "./power/solve.js";
export { powerTTest, type PowerTTestOptions, type PowerTTestResult } from "./power/t.js";

export { cohensD } from "./effects/cohens-d.js";
export { oddsRatio } from "./effects/odds-ratio.js";
export type { EffectSize } from "./effects/result.js";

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

export { enrich, type Enrichment, type EnrichOptions } from "./sets/enrich.js";
export { type GeneScores, gsea, type Gsea, type GseaOptions } from "./sets/gsea.js";
export type { GeneNames, GeneSets, SetSizeOptions, SetTests } from "./sets/members.js";
