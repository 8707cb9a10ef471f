export { kmeans, type KmeansOptions, type KmeansResult, kmeansSteps } from "./cluster/kmeans/kmeans.js";
