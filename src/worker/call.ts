// The caller's end of one call.
import { packages } from "#generated/worker-catalog";
import {
  type Diagnostic,
  EigengeneError,
  errorFrom,
  inCode,
  nodeModule,
  type ProgressListener,
} from "../core/index.js";
import type { Answer, FromWorker, Request, ToWorker } from "./messages.js";
import { packSources, packTables, takeSupervision } from "./parameters.js";

/** What a call tells the lane that it is in. */
export interface CallEvents {
  /** The caller no longer wants it. */
  onCancel(call: Call, error: unknown): void;
  /** The worker is done with it. */
  onAnswer(call: Call): void;
  onDiagnostics(call: Call, diagnostics: Diagnostic[]): void;
}

export class Call {
  readonly target: Request["target"];
  readonly name: string;
  readonly promise: Promise<unknown>;
  /** The worker's end of the channel. The request waits in it, copied as it was when the call was made. */
  readonly workerPort: MessagePort;
  reject!: (error: unknown) => void;
  private resolve!: (value: unknown) => void;
  private readonly port: MessagePort;
  private readonly events: CallEvents;
  private readonly signal?: AbortSignal;
  /** Fires with `signal`. Node warns of a leak where the many calls that share one all listen to it directly. */
  private readonly ownSignal?: AbortSignal;
  private readonly onProgress?: ProgressListener;
  private cancelled?: { error: unknown };

  constructor(target: Request["target"], name: string, given: unknown[], events: CallEvents) {
    const { signal, onProgress, parameters } = takeSupervision(given);
    this.target = target;
    this.name = name;
    this.events = events;
    this.signal = signal;
    this.onProgress = onProgress;
    if (signal?.aborted) throw this.abortError();
    const packed = parameters.map((parameter) => packSources(packTables(name, parameter)));

    ({ port1: this.port, port2: this.workerPort } = new MessageChannel());
    const supervised = { signal: signal !== undefined, onProgress: onProgress !== undefined };
    const baseUrl = globalThis.document?.baseURI ?? globalThis.location?.href;
    try {
      this.post({ type: "call", target, name, parameters: packed, supervised, baseUrl });
    } catch (cause) {
      this.port.close();
      const remedy = inCode("pass plain data, arrays and files: no function (such as an rng) and no Proxy");
      throw new EigengeneError("invalid-argument", name, "an argument cannot be copied to the worker.", [remedy], {
        cause,
      });
    }
    this.promise = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
    this.port.onmessage = ({ data }: MessageEvent<FromWorker>) => this.receive(data);
    this.port.onmessageerror = () => {
      this.settle({
        type: "exception",
        error: new EigengeneError("out-of-memory", name, "its result could not be received."),
      });
    };
    this.ownSignal = signal && nodeModule ? AbortSignal.any([signal]) : signal;
    this.ownSignal?.addEventListener("abort", this.onAbort);
  }

  /** Asks the worker to stop. If it does, the call fails with `error`. */
  cancel(error: unknown, type: "abort" | "close" = "abort"): void {
    if (this.cancelled) return;
    this.cancelled = { error };
    this.post({ type });
    this.events.onCancel(this, error);
  }

  /** Stops listening to the worker and to the signal. */
  release(): void {
    this.ownSignal?.removeEventListener("abort", this.onAbort);
    this.port.onmessage = null;
    this.port.close();
  }

  private readonly onAbort = (): void => this.cancel(this.abortError());

  private abortError(): EigengeneError {
    return new EigengeneError("aborted", this.name, "stopped by its signal.", [], { cause: this.signal?.reason });
  }

  private post(message: ToWorker): void {
    this.port.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (message.type === "progress") this.report(message.progress);
    else if (message.type === "diagnostics") this.events.onDiagnostics(this, message.diagnostics);
    else if (message.type === "package") void this.supply(message.name);
    else this.settle(message);
  }

  private report(progress: Parameters<ProgressListener>[0]): void {
    try {
      if (!this.cancelled) this.onProgress?.(progress);
    } catch (error) {
      this.reject(error);
      this.cancel(error);
    }
  }

  /** Only the caller's side has a bundler or an address that can find a reader's code. */
  private async supply(name: string): Promise<void> {
    try {
      this.post({ type: "package", name, source: (await packages[name]()).text });
    } catch (error) {
      this.post({ type: "package", name, problem: String(error) });
    }
  }

  private settle(answer: Answer): void {
    if (answer.type === "result") this.resolve(answer.value);
    else if (this.cancelled) this.reject(this.cancelled.error);
    else if (answer.type === "exception") this.reject(answer.error);
    else this.reject(errorFrom(answer.diagnostic, answer.cause && { cause: Object.assign(new Error(), answer.cause) }));
    this.events.onAnswer(this);
  }
}
