import { functionNames } from "#generated/worker-catalog";
import {
  EigengeneError,
  inCode,
  isRecord,
  nodeModule,
  option,
  parseUrl,
  readOptions,
  say,
  show,
} from "../core/index.js";
import { INIT_OPTIONS, type InitOptions } from "../engine/index.js";
import { openDataSet } from "./data-set.js";
import { Lane } from "./lane.js";
import { type EigengeneWorker, NOT_OFFERED } from "./types.js";

export interface WorkerOptions extends InitOptions {
  /**
   * For pages whose policy forbids `blob:`: the address of `worker.js`, on your own origin, in the folder that
   * `eigengene copy worker` writes.
   */
  workerUrl?: string | URL;
}

/**
 * Offers the functions of `eigengene`, `eigengene/io` and `eigengene/cells` as asynchronous calls that run off the
 * calling thread. Their arguments, results and errors are those of the direct calls, and each also takes a `signal`.
 *
 * Calls run one at a time, in the order they are made. Arguments are copied and stay yours; the arrays of a result are
 * moved back. Nothing starts before the first call, and an idle worker does not keep Node running. `maxMemory` holds for
 * the calls, and again for each data set.
 *
 * A function cannot be sent to a worker, so `bootstrap`, `mcmc` and `createRng` are not offered, and an `rng` or
 * `statistic` option is refused. Neither can a `Proxy`, such as a framework's reactive array: pass the plain data.
 *
 * @example
 * const worker = createWorker();
 * const { pValue } = await worker.tTest([4.1, 5.2, 6.3], [3.9, 4.0, 4.4]);
 * worker.terminate();
 */
export function createWorker(options?: WorkerOptions): EigengeneWorker {
  const { workerUrl, ...settings } = readOptions("createWorker", options, INIT_OPTIONS);
  const setup = { ...settings, workerUrl: workerUrl === undefined ? undefined : absoluteUrl(workerUrl) };
  const main = new Lane(setup);
  const lanes = new Set([main]);

  function call(name: string, parameters: unknown[]): Promise<unknown> {
    // A data set writes itself, in its own lane.
    const [source, options] = parameters;
    if (name === "writeH5ad" && isRecord(source) && typeof source.writeH5ad === "function") {
      return source.writeH5ad(options);
    }
    // Once terminated, the main lane refuses this call like any other.
    const opens = name === "openCells" && lanes.has(main);
    return opens ? openDataSet(setup, lanes, parameters) : main.call("library", name, parameters);
  }
  function terminate(): void {
    for (const lane of lanes) {
      lane.end("aborted", "the worker has been terminated.", inCode("make another with createWorker"));
    }
    lanes.clear();
  }

  const names = functionNames.filter((name) => !NOT_OFFERED.some((other) => other === name));
  const functions = names.map((name) => [name, (...parameters: unknown[]) => call(name, parameters)]);
  return { ...Object.fromEntries(functions), terminate, [Symbol.dispose]: terminate };
}

function absoluteUrl(url: string | URL): string {
  const base =
    nodeModule?.("node:url").pathToFileURL("./") ?? globalThis.document?.baseURI ?? globalThis.location?.href;
  const parsed = parseUrl(url, base);
  if (parsed) return parsed.href;
  throw new EigengeneError(
    "invalid-option",
    "createWorker",
    say`${option("workerUrl")} must be an address, but got ${show(url)}.`,
  );
}
