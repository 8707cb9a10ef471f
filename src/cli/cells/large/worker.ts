// `eigengene worker`: the process that the Python adapter starts for each slot of a Dask worker. It answers each line of
// JSON on its standard input with one on its standard output, and ends with that input.
import { accessSync, constants } from "node:fs";
import { createInterface } from "node:readline";
import type { Command } from "commander";
import { type AsyncSteps, EigengeneError, runStepsAsync, type Steps } from "../../../core/index.js";
import { init } from "../../../engine/index.js";
import { Parcels } from "./parcels.js";
import { CheckpointStore } from "./store.js";
import { outcomeName, type ClusterTask, type TaskOutcome, TASKS, type Worker } from "./tasks.js";

/** Paths are as the user gave them, and so may be relative to the `directory` of the command. */
export type Order = { directory: string; folder: string } & ({ task: string } | { inputs: string[] });

/** Why a worker could not carry an order out. */
export type WorkerFault =
  | { fault: "no-node" | "no-package" }
  | { fault: "version"; found: string }
  | { fault: "unreadable" | "unwritable"; path: string }
  | { fault: "failed"; reason: string };

/** An adapter that was killed cannot end its workers. A live one starts them again. */
const IDLE_MILLISECONDS = 5 * 60_000;

export function addWorkerCommand(program: Command): void {
  program.command("worker", { hidden: true }).action(serve);
}

async function serve(): Promise<void> {
  // Dask has a slot for each core.
  await init({ threads: 1 });
  let idleness: NodeJS.Timeout | undefined;
  for await (const line of createInterface(process.stdin)) {
    clearTimeout(idleness);
    const answer = await carryOut(JSON.parse(line) as Order).catch((error: Error): WorkerFault => ({
      fault: "failed",
      reason: error.message,
    }));
    console.log(JSON.stringify(answer ?? {}));
    idleness = setTimeout(() => process.exit(), IDLE_MILLISECONDS).unref();
  }
}

function allows(path: string, mode: number): boolean {
  try {
    accessSync(path, mode);
    return true;
  } catch {
    return false;
  }
}

async function carryOut(order: Order): Promise<WorkerFault | undefined> {
  // Absolute paths do without it.
  if (allows(order.directory, constants.X_OK)) process.chdir(order.directory);
  const path = "inputs" in order ? order.inputs.find((input) => !allows(input, constants.R_OK)) : undefined;
  if (path !== undefined) return { fault: "unreadable", path };
  if (!allows(order.folder, constants.W_OK)) return { fault: "unwritable", path: order.folder };
  if ("task" in order) await perform(new CheckpointStore(order.folder), order.task);
  return undefined;
}

/** The tasks of a pass come one after another, and what they share may be a whole sketch. */
let latest: { name: string; value: unknown } | undefined;

async function perform(store: CheckpointStore, name: string): Promise<void> {
  try {
    const { caller, kind, shared, input } = new Parcels(store).read(name) as ClusterTask;
    if (latest?.name !== shared) latest = { name: shared, value: new Parcels(store).read(shared) };
    const start = TASKS[kind] as (
      worker: Worker,
      shared: unknown,
      input: unknown,
    ) => Steps<unknown> | AsyncSteps<unknown>;
    const outcome = await runStepsAsync(caller, start({ caller, store }, latest.value, input)).then(
      (value): TaskOutcome => ({ value }),
      (error: unknown): TaskOutcome => {
        if (error instanceof EigengeneError) return { error: error.diagnostic };
        throw error;
      },
    );
    new Parcels(store).write(outcomeName(name), outcome);
  } finally {
    store.close();
  }
}
