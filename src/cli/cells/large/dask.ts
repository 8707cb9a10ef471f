// This side of python/adapter.py, which hands orders to a Dask cluster and says when each has been carried out.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { version } from "#generated/version";
import { type AsyncSteps, EigengeneError, fact, option, say, set, type Words } from "../../../core/index.js";
import { packagePath } from "../../package-files.js";
import type { WorkerFault, Order } from "./worker.js";

export interface DaskOptions {
  scheduler: string;
  /** The Python that has Dask. */
  python?: string;
}

/** The adapter's word on the order with this `id`. The id 0 is of the connection: it is made, or later lost. */
type Answer = { id: number; worker?: string } & (
  WorkerFault | { fault: "no-scheduler" | "no-worker" } | { fault?: never }
);

/** How long a wait goes without the pause in which an interrupt is heard. */
const NAP_MILLISECONDS = 100;

/** How long the adapter has to cancel its tasks. */
const CLOSING_MILLISECONDS = 20_000;

/** A script that stands for Python may print lines of its own. */
const ANSWER_START = "eigengene ";

/** Enough for the last line of a traceback. */
const LOG_CHARACTERS = 2000;

export class Dask {
  private readonly options: DaskOptions;
  private readonly adapter;
  private readonly answers = new Map<number, Answer>();
  private readonly exited: Promise<void>;
  /** Why the adapter has ended, if it has. */
  private ending: string | undefined;
  private wake: (() => void) | undefined;
  private orders = 0;

  constructor(options: DaskOptions) {
    this.options = options;
    // In a group of its own, it is spared the user's Ctrl-C, and lives to cancel the tasks.
    this.adapter = spawn(options.python ?? "python3", [packagePath("python/adapter.py")], { detached: true });
    let log = "";
    this.adapter.stderr.on("data", (text) => (log = (log + String(text)).slice(-LOG_CHARACTERS)));
    this.exited = new Promise((resolve) => {
      this.adapter.on("error", (error) => (log = error.message));
      this.adapter.on("close", (status, signal) => {
        this.ending = signal ?? (log.trim().split("\n").at(-1) || `exit status ${status}`);
        resolve();
      });
    });
    // That it has ended is told by the wait for its answer.
    this.adapter.stdin.on("error", () => undefined);
    createInterface(this.adapter.stdout).on("line", (line) => {
      if (!line.startsWith(ANSWER_START)) return;
      const answer = JSON.parse(line.slice(ANSWER_START.length)) as Answer;
      this.answers.set(answer.id, answer);
      this.wake?.();
    });
    this.send({ scheduler: options.scheduler, version, script: packagePath("build/node/cli/main.js") });
  }

  connected(): AsyncSteps<void> {
    return this.finish(0);
  }

  /** An order with `inputs` goes to every worker, and a task to one. */
  submit(order: Order): number {
    this.send({ id: ++this.orders, order });
    return this.orders;
  }

  async *finish(id: number): AsyncSteps<void> {
    while (!this.answers.has(id) && !this.answers.has(0)) {
      if (this.ending !== undefined) throw this.endingError();
      await Promise.race([new Promise<void>((resolve) => (this.wake = resolve)), setTimeout(NAP_MILLISECONDS)]);
      yield { step: "wait", done: 0, total: 1 };
    }
    const answer = (this.answers.get(id) ?? this.answers.get(0)) as Answer;
    this.answers.delete(answer.id);
    if (answer.fault) throw new EigengeneError("engine-failure", "cells", ...this.wordsFor(answer));
  }

  /** Cancels what is left, and ends the workers' processes. */
  async close(): Promise<void> {
    this.adapter.stdin.end();
    // One that has had no order may still be waiting for the cluster.
    if (this.orders > 0) await Promise.race([this.exited, setTimeout(CLOSING_MILLISECONDS, undefined, { ref: false })]);
    this.adapter.kill("SIGKILL");
  }

  private send(message: object): void {
    this.adapter.stdin.write(`${JSON.stringify(message)}\n`);
  }

  private endingError(): EigengeneError {
    if (this.orders > 0) {
      const problem = say`the Python process that speaks to Dask has ended (${this.ending as string}).`;
      return new EigengeneError("engine-failure", "cells", problem);
    }
    const problem = say`${option("scheduler")} needs Python with Dask, but ${{ python: this.options.python ?? "python3" }} failed (${this.ending as string}).`;
    const remedies = ["install dask and distributed there", say`${set("python")} to the one that the cluster runs on`];
    return new EigengeneError("engine-failure", "cells", problem, remedies);
  }

  private wordsFor(answer: Answer): [problem: Words, remedies: Words[]] {
    const worker = answer.worker ? say`the worker ${{ worker: answer.worker }}` : "a worker";
    const scheduler = say`the scheduler at ${{ scheduler: this.options.scheduler }}`;
    const install = `install eigengene ${version} there, and put it on that PATH`;
    switch (answer.fault) {
      case "no-scheduler":
        return [
          say`${scheduler} does not answer.`,
          ["check that it runs, and that its address is as in tcp://host:8786"],
        ];
      case "no-worker":
        return [say`${scheduler} has had no worker for ten minutes.`, ["start some"]];
      case "no-node":
        return [
          say`${worker} has no node on its PATH.`,
          ["install Node there, or load its module before the worker starts"],
        ];
      case "no-package":
        return [say`${worker} has no eigengene on its PATH, and cannot see this one.`, [install]];
      case "version":
        return [say`${worker} has eigengene ${{ found: answer.found }}, but this is ${version}.`, [install]];
      case "unreadable":
      case "unwritable": {
        const file = fact("file", answer.path, JSON.stringify(answer.path));
        const problem = say`${worker} cannot ${answer.fault === "unreadable" ? "read" : "write to"} ${file}.`;
        return [problem, ["keep the data and --out where all machines have them under the same path"]];
      }
      default:
        return [say`a task failed on ${worker} (${(answer as { reason: string }).reason}).`, ["see the cluster's log"]];
    }
  }
}
