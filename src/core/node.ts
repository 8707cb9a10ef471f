/** Found by its shape, so that the published types compile without Node's. */
type GetBuiltinModule = typeof globalThis extends { process: { getBuiltinModule: infer Get } } ? Get : never;

/**
 * Node's own modules, or `undefined` in a browser: `nodeModule?.("node:fs")`. No bundler sees an import in that.
 */
export const nodeModule = globalThis.process?.getBuiltinModule as GetBuiltinModule | undefined;
