// The worker's program. The build bundles it, with the whole library, into one script.
import * as cells from "../../cells.js";
import { profilesOfDataSet } from "../../cells/index.js";
import {
  EigengeneError,
  nodeModule,
  type Progress,
  type ProgressListener,
  type Supervision,
} from "../../core/index.js";
import * as main from "../../index.js";
import * as io from "../../io.js";
import { setBaseUrl } from "../../io/index.js";
import type { Answer, Assignment, FromWorker, Request, Setup, ToWorker } from "../messages.js";
import { unpackSources } from "../parameters.js";
import type { CellDataSetFields } from "../types.js";
import { buffersOf } from "./buffers.js";
import { receivePackage, setPackageSupplier } from "./packages.js";

type Callable = (...parameters: unknown[]) => unknown;

/** More reports than this would only keep the caller busy. */
const MILLISECONDS_BETWEEN_REPORTS = 50;

/** A data set and its subsets, by number, while they are open. */
const dataSets = new Map<Request["target"], cells.CellDataSet>();
let opened = 0;
let starting: Promise<void> | undefined;

/** Keeps a data set here, and gives what its handle is made of. */
function hold(dataSet: cells.CellDataSet): CellDataSetFields {
  const target = opened++;
  dataSets.set(target, dataSet);
  const { cellNames, geneNames, cellData, embeddings, notes, diagnostics } = dataSet;
  const methods = Object.entries(dataSet).flatMap(([name, field]) => (typeof field === "function" ? name : []));
  return { target, cellNames, geneNames, cellData, embeddings, notes, diagnostics, methods };
}

const library = { ...main, ...io, ...cells };

function ownerOf(target: Request["target"]): object {
  if (target === "library") return library;
  const dataSet = dataSets.get(target) as cells.CellDataSet;
  const profiles = (column: string, options?: Supervision): unknown => profilesOfDataSet(dataSet, column, options);
  return { ...dataSet, profiles };
}

function startEngine({ workerUrl, ...settings }: Setup): Promise<void> {
  // Without its threads the engine gives the same results, and a call that needs it reports any worse failure itself.
  return main.init({ ...settings, workerUrl: workerUrl && new URL("worker-thread.js", workerUrl) }).catch(() => {});
}

function post(port: MessagePort, message: FromWorker, transfer: ArrayBuffer[] = []): void {
  port.postMessage(message, transfer);
}

/** Passes on the start and the end of each step, every layout, and a sample of the rest. */
function reporter(port: MessagePort): ProgressListener {
  let last = { step: "", time: 0 };
  return (progress: Progress) => {
    const { step, done, total, embedding } = progress;
    const time = performance.now();
    if (step === last.step && done < total && !embedding && time - last.time < MILLISECONDS_BETWEEN_REPORTS) return;
    last = { step, time };
    post(port, { type: "progress", progress }, buffersOf(embedding));
  };
}

function invoke({ target, name, supervised, ...request }: Request, port: MessagePort, signal: AbortSignal): unknown {
  const owner = ownerOf(target) as Record<string, Callable>;
  const parameters = request.parameters.map(unpackSources);
  if (!supervised.signal && !supervised.onProgress) return owner[name](...parameters);

  const options = parameters.pop() as Record<string, unknown>;
  if (supervised.onProgress) options.onProgress = reporter(port);
  // Hidden from the check for unknown options, so that only the functions that take a signal see it.
  if (!("signal" in options)) Object.defineProperty(options, "signal", { value: signal });
  const waits = target !== "library" || Reflect.get(owner[name], Symbol.toStringTag) === "AsyncFunction";
  if (waits || Object.keys(options).length > 0) parameters.push(options);
  return owner[name](...parameters);
}

function failure(error: unknown): Answer {
  if (!(error instanceof EigengeneError)) return { type: "exception", error };
  const { diagnostic, cause } = error;
  if (!(cause instanceof Error)) return { type: "refusal", diagnostic };
  // A copy of the error itself would lose a name such as RuntimeError, and some browsers cannot make one.
  return { type: "refusal", diagnostic, cause: { name: cause.name, message: cause.message, stack: cause.stack } };
}

async function answer(request: Request, port: MessagePort, signal: AbortSignal): Promise<void> {
  try {
    await starting;
    setBaseUrl(request.baseUrl);
    let value: unknown;
    try {
      value = await invoke(request, port, signal);
    } finally {
      const dataSet = dataSets.get(request.target);
      if (dataSet) post(port, { type: "diagnostics", diagnostics: dataSet.diagnostics });
      if (request.name === "close") dataSets.delete(request.target);
    }
    const opens = request.name === (request.target === "library" ? "openCells" : "subset");
    // A data set goes on using its fields. Every other result shares no array with anything.
    if (opens) post(port, { type: "result", value: hold(value as cells.CellDataSet) });
    else post(port, { type: "result", value }, buffersOf(value));
  } catch (error) {
    post(port, failure(error));
  }
  port.close();
}

function serve(setup: Setup, port: MessagePort): void {
  starting ??= startEngine(setup);
  setPackageSupplier(setup.workerUrl, (name) => post(port, { type: "package", name }));
  const stopping = new AbortController();
  let target: Request["target"] = "library";
  port.onmessage = ({ data }: MessageEvent<ToWorker>) => {
    if (data.type === "call") ({ target } = data);
    if (data.type === "call") void answer(data, port, stopping.signal);
    else if (data.type === "package") receivePackage(data);
    else if (data.type === "abort") stopping.abort();
    else void dataSets.get(target)?.close();
  };
  port.onmessageerror = () => {
    post(
      port,
      failure(new EigengeneError("out-of-memory", "createWorker", "the worker could not receive the arguments.")),
    );
  };
}

const parent = (nodeModule?.("node:worker_threads").parentPort ?? self) as unknown as MessagePort;

parent.onmessage = ({ data }: MessageEvent<Assignment>): void => serve(data.setup, data.port);
