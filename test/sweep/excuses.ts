// When a result may hold a NaN.

const SUMMARIES =
  /^((row|col)[A-Z]|(sum|mean|median|variance|sd|mad|iqr|quantile|ecdf|rank|describe|cor|cov|scale|normalize)$)/;

/** The documented reasons for a NaN that has no warning: the functions, and the way in which the input was spoilt. */
const NAN_RULES = [
  // A missing value stays missing, and arithmetic with infinities is that of floating point.
  [/^[dpq][a-z]+$/, /undefined|null|NaN|missing/],
  [SUMMARIES, /null|missing|infinite/],
  [/^(add|subtract|multiply|dot|norm|matmul|crossprod)$/, /null|NaN|missing|infinite|overflow/],
  [
    /^(matrix|toRows|sparse|dense|transpose|asDist|sample|matchRows|withSamples|logExpression|stackColumns|mostVariable|roc|predict)$/,
    /null|missing/,
  ],
  // These examples have a missing value, which only their option removes.
  [/^(mean|prepareObservations)$/, /^(options|naRm|impute):/],
  // Too few values have no mean or no spread.
  [SUMMARIES, /empty|single|one short|one column|BigInt64Array|\[1, 2\]|\[\]/],
  [/^cor$/, /constant|zero/],
  [/^describeColumns$/, /./],
  // Without its second fit this is the table of the first, whose residuals have no test.
  [/^anova$/, /^argument 1/],
];

const LIKELIHOODS = /\.(logLik|aic|bic)$/;

const UNDETERMINED_CURVE =
  /^doseResponse\.curves\.(ec50|lower|upper|hill|bottom|top|fit\.coefficients\.\w+)$|^confint\.(lower|upper)$|^predict\.(se|lower|upper)$/;

/** The fields that each code of a diagnostic explains, as patterns for the function's name and the field's path. */
const FIELDS_BY_CODE = {
  aliased: /\.coefficients\.\w+$|^confint\.(lower|upper)$|^vcov\.data$/,
  saturated:
    /\.(stdError|statistic|pValue|meanSq|sigma|dispersion|adjRSquared)$|^predict\.se(\.data)?$|^confint\.(lower|upper)$|^vcov\.data$/,
  "perfect-fit": /\.(statistic|pValue|rSquared|adjRSquared)$/,
  inestimable: /^(emmeans|contrast|tukeyHSD)\.(means|comparisons)\./,
  "fractional-counts": LIKELIHOODS,
  "residuals-unjudged": /^influence\.(cooksDistance|standardized|studentized)$/,
  "undefined-values": /^predict\.(fit|se|lower|upper)$/,
  "never-out-of-bag": /^randomForest\.(oobError|chanceError)$/,
  "no-out-of-bag": /^trainModel\.(oobError|pValue)$/,
  "no-interval": /^roc\.(variance|confInt)$|^testFeatures\.(lower|upper)$/,
  "no-variance": /\.(statistic|pValue|pAdj)$/,
  "features-untested":
    /^differentialExpression\.(estimate|stdError|statistic|pValue|pAdj|meanExpression)$|^testFeatures\.|^coxScreen\./,
  "filtered-features": /^differentialExpression\.(estimate|stdError|statistic|pValue|pAdj|meanExpression)$/,
  "truncated-features": /^differentialExpression\.pAdj$/,
  "samples-unjudged": /^checkSamples\.distance$/,
  "zeros-missing": /^logExpression\.data$/,
  "constant-column": /^(scale|cor)\.data$/,
  "infinite-value": /^(scale|cor|cov)\.data$/,
  "incomparable-rows": /^dist\.values$/,
  "no-pairs": /^coxph\.concordance$/,
  "too-few-times": /^coxZph\.table\.(statistic|pValue)$/,
  "median-not-reached": /^survfit\.curves\.median(Lower|Upper)?$/,
  "no-survivors": /^survfit\.curves\.(stdError|lower|upper)$/,
  "curve-flat": UNDETERMINED_CURVE,
  "curve-no-plateau": UNDETERMINED_CURVE,
  "curve-misfit": UNDETERMINED_CURVE,
  "curve-step": UNDETERMINED_CURVE,
  "failed-resamples": /^bootstrap\.replicates$/,
};

/** `codes` are those of the result's diagnostics, and of the fit that it was made from. */
export function isExplained(path, { name, how, codes, result }) {
  // A quasi family has no likelihood.
  if (/^quasi/.test(result?.family) && LIKELIHOODS.test(path)) return true;
  // The rows that will fill the gaps of new ones keep their own.
  if (path.endsWith(".neighbors.donors.data")) return true;
  if (codes.some((code) => FIELDS_BY_CODE[code]?.test(name + path))) return true;
  return NAN_RULES.some(([names, ways]) => names.test(name) && ways.test(how));
}
