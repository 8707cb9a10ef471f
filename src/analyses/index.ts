export * from "./public.js";

// For the commands of cells.
export { readContrast } from "./common/contrast.js";
