// Regression, differential expression, enrichment and classifiers.

export { backwardSparse, eliminateSparse, forwardSparse, invertSparse } from "../mixed/cholesky";
export { devianceSlopes, penalizedCrossprod } from "../mixed/rows";

export { invertLink } from "../regress/irls/links";
export { irlsPass } from "../regress/irls/pass";
export { weightedProducts } from "../regress/irls/products";

export { coxScreen } from "../regress/cox/screen";
export { coxDeviance, coxExpected, coxRiskMeans } from "../regress/cox/sweep";

export { advanceNet, startNet } from "../regress/net/descent";

export { fitLinearGenes } from "../expression/linear";
export { profileCountGenes } from "../expression/profile";
export { testCountGenes } from "../expression/ratio";
export { shrinkEffects } from "../expression/shrink";

export { sampleScores } from "../enrichment/sample";
export { climbScores } from "../enrichment/split";

export { growTree } from "../learn/grow";
export { decideRows, optimizePairs } from "../learn/svm";
export { pollTrees } from "../learn/trees";
export { addPlsComponent, startPlsFold } from "../learn/pls";
