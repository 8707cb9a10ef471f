export { kmeans, type KmeansOptions, type KmeansResult, kmeansSteps } from "./cluster/kmeans/kmeans.js";

export { principalScores, principalScoresBytes } from "./reduce/scores.js";
export { predictPrcomp } from "./reduce/pca-predict.js";
export { pcaObservations, type PcaTables, pcaVariables } from "./reduce/pca-tables.js";
export { prcomp, type PrcompOptions, type PrcompResult, prcompSteps } from "./reduce/prcomp.js";
