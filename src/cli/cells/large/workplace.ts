// Lends an analysis its checkpoints and its cluster, and clears up after it.
import { sep } from "node:path";
import { runPhases, type Workplace } from "../../../cells/index.js";
import { type AsyncSteps, plainText, type Supervision } from "../../../core/index.js";
import { type Inputs, placesRead } from "../../../io/index.js";
import { CheckpointFolder, CHECKPOINTS_NAME, keyOf } from "./checkpoints.js";
import { onCluster } from "./cluster.js";
import { Dask, type DaskOptions } from "./dask.js";

export const CLUSTER_TITLES = { connect: "Reaching the workers" };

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
  const checkpoints = new CheckpointFolder(out, keyOf(inputs, options));
  const { store } = checkpoints;
  const shown = plainText(store.folder);
  let dask: Dask | undefined;

  async function* connect(cluster: Dask): AsyncSteps<void> {
    yield* cluster.connected();
    checkpoints.begin();
    const paths = inputs.filter((place) => typeof place === "string");
    yield* cluster.finish(cluster.submit({ directory: process.cwd(), folder: store.folder, inputs: paths }));
  }
  async function prepare(): Promise<Workplace> {
    if (checkpoints.isResumed) console.error(`Resuming from the checkpoints in ${shown}`);
    if (scheduler === undefined) return { checkpoints };
    dask = new Dask({ scheduler, python });
    await runPhases("cells", "connect", undefined, connect(dask), supervision);
    return { checkpoints, ...onCluster(dask, store) };
  }

  try {
    const result = await work(prepare).finally(() => dask?.close());
    checkpoints.remove();
    return result;
  } catch (error) {
    // A batch system ends a job with another signal, and may start it again.
    if (dask && supervision.signal?.reason === "SIGINT") checkpoints.remove();
    if (checkpoints.hasSteps) console.error(`The same command will resume from the checkpoints in ${shown}`);
    checkpoints.close();
    throw error;
  }
}
