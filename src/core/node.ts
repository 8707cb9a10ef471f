/**
 * Node's own modules, or `undefined` in a browser: `nodeModule?.("node:fs")`. No bundler sees an import in that.
 */
export const nodeModule = globalThis.process?.getBuiltinModule as NodeJS.Process["getBuiltinModule"] | undefined;
