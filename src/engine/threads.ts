// Starting a thread, in Node and in browsers.
import { workerSource } from "#generated/worker-source";
import { nodeModule } from "../core/index.js";
import type { Assignment } from "./worker-thread.js";

export interface Thread {
  assign(assignment: Assignment): void;
  /** Resolves once the thread is serving its first assignment, or with the reason why it never will. */
  started: Promise<string | undefined>;
  stop(): void;
}

/** The threads to use unless told otherwise: the cores, where they can share memory. */
export function availableThreads(): number {
  if (nodeModule) return nodeModule("node:os").availableParallelism();
  return canStartThreads() ? navigator.hardwareConcurrency : 1;
}

/** Without isolation a page can create a shared memory, but cannot post it to a worker. */
export function canStartThreads(): boolean {
  return nodeModule !== undefined || (globalThis.crossOriginIsolated === true && typeof Worker === "function");
}

export function startThread(url: string | URL | undefined): Thread {
  return nodeModule ? startInNode(nodeModule("node:worker_threads"), url) : startInBrowser(url);
}

function startInNode({ Worker }: typeof import("node:worker_threads"), url: string | URL | undefined): Thread {
  // Flags such as --input-type describe the parent's script, and would make the worker fail.
  const worker = new Worker(url ?? workerSource, { eval: url === undefined, execArgv: [] });
  const started = new Promise<string | undefined>((resolve) => {
    worker.once("message", () => resolve(undefined));
    worker.on("error", (error) => resolve(error.message));
    worker.on("exit", () => resolve("it exited"));
  });
  worker.unref();
  return {
    assign: (assignment) => worker.postMessage(assignment),
    started,
    stop: () => void worker.terminate(),
  };
}

let inlineUrl: string | undefined;

function startInBrowser(url: string | URL | undefined): Thread {
  inlineUrl ??= URL.createObjectURL(new Blob([workerSource], { type: "text/javascript" }));
  const worker = new Worker(url ?? inlineUrl);
  const started = new Promise<string | undefined>((resolve) => {
    worker.onmessage = () => resolve(undefined);
    worker.onerror = (event) => resolve(event.message ?? "its script was not loaded");
  });
  return {
    assign: (assignment) => worker.postMessage(assignment),
    started,
    stop: () => worker.terminate(),
  };
}
