import { EigengeneError } from "./errors.js";

/** Awaits the import of a large reader, which a page fetches on first use. Its failure is no fault of the user's file. */
export async function downloaded<Module>(name: string, importing: Promise<Module>): Promise<Module> {
  try {
    return await importing;
  } catch (cause) {
    if (cause instanceof EigengeneError) throw cause;
    const message = `the code for ${name} could not be loaded (${String(cause)}). Check the connection, and reload the page.`;
    throw new EigengeneError("engine-failure", "eigengene", message, [], { cause });
  }
}

/** What a CommonJS package exports. Node and bundlers give that as the default export, and the worker as it is. */
export function exportsOf<Module extends object>(module: Module): Module extends { default: infer Own } ? Own : Module {
  return ("default" in module ? module.default : module) as never;
}
