export * from "./public.js";

// For other folders.
export { freeAddresses, sparingAddresses } from "./allowance.js";
export { engineMemory, requireEngine } from "./engine.js";
export { couldNotStart } from "./instance.js";
export { type Plan, taskCount } from "./plan.js";
export { Scope, withScope, withScopeAsync, withScopeSteps } from "./scope.js";
export { INIT_OPTIONS } from "./settings.js";
export type { Span } from "./span.js";
export { NOT_LOADED, roomForThreads, startThread, type Thread } from "./threads.js";
export {
  allocateDense,
  bytesToUpload,
  DenseView,
  downloadSparse,
  type Floats,
  reserveDense,
  type SparseView,
  uploadDense,
  uploadSparse,
} from "./views.js";
export { promptCollector } from "./collect.js";
