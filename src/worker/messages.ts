// What a caller and a worker say to each other. Each call has a channel of its own.
import type { Diagnostic, Progress } from "../core/index.js";

export interface Setup {
  threads?: number;
  maxMemory?: number;
  /** Where the worker's script is, if it was given as a file. */
  workerUrl?: string;
}

/** Tells a worker to answer the call that waits in a port. */
export interface Assignment {
  setup: Setup;
  port: MessagePort;
}

export interface Request {
  type: "call";
  /** Whether `name` is a function of the library, or a method of the worker's data set with this number. */
  target: "library" | number;
  name: string;
  parameters: unknown[];
  /** What was taken out of the last parameter, for the worker to put its own in. */
  supervised: { signal: boolean; onProgress: boolean };
  /** The page's address, which a worker made from a Blob does not know. */
  baseUrl?: string;
}

export type ToWorker =
  | Request
  | { type: "abort" }
  /** Closes the call's data set, which stops its running step whether or not that has a signal. */
  | { type: "close" }
  | { type: "package"; name: string; source?: string; problem?: string };

export type Answer =
  | { type: "result"; value: unknown }
  /** An `EigengeneError`, whose class and code would not survive the copy. */
  | { type: "refusal"; diagnostic: Diagnostic; cause?: Pick<Error, "name" | "message" | "stack"> }
  | { type: "exception"; error: unknown };

export type FromWorker =
  | Answer
  | { type: "progress"; progress: Progress }
  | { type: "diagnostics"; diagnostics: Diagnostic[] }
  | { type: "package"; name: string };
