// Lends an analysis its checkpoints and its cluster, and clears up after it.
import { sep } from "node:path";
import { runPhases, type Workplace } from "../../../cells/index.js";
import { type AsyncSteps, EigengeneError, plainText, type Supervision, wordsOf } from "../../../core/index.js";
import { type Inputs, placesRead } from "../../../io/index.js";
import { oneLine } from "../../messages.js";
import { CheckpointFolder, CHECKPOINTS_NAME, keyOfRun } from "./checkpoints.js";
import { onCluster } from "./cluster.js";
import { Dask, type DaskOptions } from "./dask.js";

export const CLUSTER_TITLES = { connect: "Reaching the workers" };

/** The same command would end in the same error, so its checkpoints are of no use. */
const RECURRING = ["invalid-option", "degenerate-data"];

interface Request extends Partial<DaskOptions>, Supervision {
  out: string;
  read: Inputs;
  /** All else that the results depend on. */
  options: object;
}

/** `work` prepares the workplace once it has found nothing wrong with its options. */
export async function withWorkplace<Result>(
  { out, read, options, scheduler, python, ...supervision }: Request,
  work: (prepare: () => Promise<Workplace>) => Promise<Result>,
): Promise<Result> {
  const inputs = (await placesRead("cells", read)).filter((place) => !String(place).includes(CHECKPOINTS_NAME + sep));
  const checkpoints = new CheckpointFolder(out, keyOfRun(inputs, options));
  const { store } = checkpoints;
  const shown = plainText(store.folder);
  let dask: Dask | undefined;
  let isUnderWay = false;

  async function* connect(cluster: Dask): AsyncSteps<void> {
    yield* cluster.connected();
    checkpoints.begin();
    const paths = inputs.filter((place) => typeof place === "string");
    yield* cluster.finish(cluster.submit({ directory: process.cwd(), folder: store.folder, inputs: paths }));
  }
  async function prepare(): Promise<Workplace> {
    if (checkpoints.isResumed) console.error(`Resuming from the checkpoints in ${shown}`);
    if (scheduler !== undefined) {
      dask = new Dask({ scheduler, python });
      await runPhases("cells", "connect", undefined, connect(dask), supervision);
    }
    isUnderWay = true;
    return { checkpoints, ...(dask && onCluster(dask, store)) };
  }
  function clearUp(action: () => void): void {
    try {
      action();
    } catch (error) {
      if (!(error instanceof EigengeneError)) throw error;
      console.error(`warning: ${oneLine(wordsOf(error.diagnostic.problem))}`);
    }
  }

  try {
    const result = await work(prepare).finally(() => dask?.close());
    clearUp(() => checkpoints.remove());
    return result;
  } catch (error) {
    // A batch system ends a job with another signal, and may start it again.
    const isCancelled = dask !== undefined && supervision.signal?.reason === "SIGINT";
    const wouldRecur = error instanceof EigengeneError && RECURRING.includes(error.code);
    if (isUnderWay && checkpoints.isInUse && (isCancelled || wouldRecur)) clearUp(() => checkpoints.remove());
    if (checkpoints.hasSteps) console.error(`The same command will resume from the checkpoints in ${shown}`);
    clearUp(() => checkpoints.close());
    throw error;
  }
}
