export type { Contrasts } from "./design/design.js";
export type { FollowUp } from "./design/follow-up.js";
export { modelMatrix, type ModelMatrixOptions } from "./design/model-matrix.js";
export { spellName } from "./formula/expression.js";
export type { Coefficient, CoefficientInterval } from "./fit/coefficients.js";
export type { ResidualsOptions } from "./fit/gaussian.js";
export type { Influence } from "./fit/influence.js";
export type { ConfintOptions, FitOptions, WaldOptions } from "./fit/options.js";
export type { Fit } from "./fit/contract.js";
export type { PredictGlmOptions, Prediction, PredictLmOptions } from "./fit/prediction.js";
export { anova, confint, influence, residuals, vcov } from "./methods.js";

export { type LinearModel, lm, type LmFit, type LmOptions, type LmResult } from "./linear/lm.js";
export type { MlmFit, MlmPrediction } from "./linear/responses.js";

export type { CurveShape, DoseCurve } from "./nonlinear/dose-curve.js";
export { type DoseResponse, doseResponse, type DoseResponseOptions } from "./nonlinear/dose-response.js";
export { nls, type NlsFit, type NlsOptions } from "./nonlinear/nls.js";
export type { AnovaOptions, AnovaResult } from "./variance/anova.js";
export { aov, type AovFit, type AovResult } from "./variance/aov.js";
export { manova, type ManovaOptions, type ManovaResult, type ManovaRow, type ManovaTest } from "./variance/manova.js";
export type { AovStrata, StratumRow } from "./variance/strata.js";
export type { AnovaRow } from "./variance/table.js";
export type { AnovaType } from "./variance/types.js";
export type { Sphericity } from "./variance/sphericity.js";

export {
  type Comparison,
  contrast,
  type ContrastMethod,
  type ContrastOptions,
  type ContrastResult,
  type ContrastWeights,
} from "./contrasts/contrast.js";
export { emmeans, type EmmeansOptions, type MarginalMean, type MarginalMeans } from "./contrasts/emmeans.js";
export type { Adjustment } from "./contrasts/family.js";
export { type TukeyComparison, tukeyHSD, type TukeyOptions, type TukeyResult } from "./contrasts/tukey.js";

export type { AnovaLmerOptions, MixedAnova, MixedAnovaRow } from "./mixed/anova.js";
export type { MixedCoefficient, RandomBlock, VarianceComponent } from "./mixed/components.js";
export { lmer, type LmerFit, type LmerOptions } from "./mixed/lmer.js";
export { glmer, type GlmerFit, type GlmerOptions } from "./mixed/glmer.js";
export type { MixedPrediction, PredictGlmerOptions, PredictLmerOptions } from "./mixed/methods.js";

export { type CoxCoefficient, type CoxFit, type CoxOptions, coxph } from "./survival/coxph.js";
export type { ConfType, SurvivalCurve, SurvivalCurves } from "./survival/curves.js";
export type { AnovaCoxOptions, CoxResidualsOptions } from "./survival/methods.js";
export type { Ties } from "./survival/risk-sets.js";
export { type CoxScreen, coxScreen, type CoxScreenOptions } from "./survival/screen.js";
export { type LogRankGroup, type LogRankTest, survdiff, type SurvdiffOptions } from "./survival/survdiff.js";
export { survfit, type SurvfitOptions } from "./survival/survfit.js";
export { coxZph, type CoxZphOptions, type ProportionalityRow, type ProportionalityTests } from "./survival/zph.js";

export { firth, type FirthCoefficient, type FirthFit, type FirthOptions } from "./generalized/firth.js";
export { glm, type GlmOptions } from "./generalized/glm.js";
export type { IterativeOptions } from "./generalized/iterative.js";
export type { Family, Link } from "./generalized/irls/families.js";
export type { AnovaGlmOptions, DevianceAnalysis, DevianceRow } from "./generalized/methods/anova.js";
export type { GlmResidualsOptions } from "./generalized/methods/diagnostics.js";

export type { MultinomPrediction } from "./generalized/multinomial/methods.js";
export { multinom, type MultinomCoefficient, type MultinomFit } from "./generalized/multinomial/multinom.js";
export { glmNb, type GlmNbFit, type GlmNbOptions } from "./generalized/negative-binomial.js";
export { roc, type RocOptions, type RocResult } from "./generalized/roc/roc.js";
export { rocTest, type RocTestOptions } from "./generalized/roc/roc-test.js";
export type { GlmFit } from "./generalized/summarize.js";
export { differentialExpression, type DifferentialExpression } from "./expression/differential-expression.js";
export { filterByExpr, type FilterByExprOptions } from "./expression/filter.js";
export { logExpression, type LogExpression } from "./expression/log-expression.js";
export type {
  DifferentialExpressionOptions,
  ExpressionContrast,
  ExpressionMethod,
  ExpressionValues,
} from "./expression/options.js";
export { checkSamples, type SampleCheck } from "./quality/check-samples.js";
