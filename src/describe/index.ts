// Unchecked, for other folders. None of these modules imports the engine.
export { crossTable } from "./numerics/cross-table.js";
export { kendallScore, kendallTau, type Ordinal, ordinalOf } from "./numerics/kendall.js";
export { covarianceOf, meanOf, pearsonOf, sdOf, sumOf, varianceOf } from "./numerics/moments.js";
export { medianOf, quantileOfSorted } from "./numerics/quantiles.js";
export { countBelow, type Ranking, ranksOf, type TiesMethod } from "./numerics/ranks.js";
