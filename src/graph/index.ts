export { type Communities, leidenBytes, leidenSteps } from "./communities/search.js";
