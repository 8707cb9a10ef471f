export * from "./public.js";

// For `predict`.
export { predictLm } from "./linear/methods.js";
export { predictLmer } from "./mixed/methods.js";
export { predictNls } from "./nonlinear/methods.js";
