export * from "./public.js";

// For other folders.
export { alternativeRule, confLevelRule } from "./common/options.js";
export { joinSamples } from "./common/samples.js";
export { testResult } from "./common/result.js";
export { pValueOf } from "./common/sides.js";
export { normalTails, tTails } from "./common/tails.js";
export { readRows } from "./resampling/observations.js";
export { MOST_RESAMPLES } from "./resampling/statistic.js";
export { geneFinder, readGeneNames, readSets } from "./sets/members.js";
export { runningSum } from "./sets/walk.js";
export { kruskalOf, separationOf, wilcoxonTester } from "./ranks/by-feature.js";
export { WILCOXON_OPTIONS, type WilcoxonOptions } from "./ranks/wilcox-test.js";
export { signedRank } from "./ranks/wilcoxon.js";
export { pAdjustMethodRule } from "./multiple/p-adjust.js";
