export { engineInfo, type EngineInfo, engineMemoryLimit, init, type InitOptions } from "./engine.js";
export { type Plan, taskCount } from "./plan.js";
export { Scope, withScope, withScopeSteps } from "./scope.js";
export type { ArrayType, NumberArray, Span } from "./span.js";
export {
  allocateDense,
  bytesToUpload,
  DenseView,
  type Floats,
  type SparseView,
  uploadDense,
  uploadSparse,
} from "./views.js";
