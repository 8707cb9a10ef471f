// The caller's handle on a data set that stays in a worker of its own.
import { diagnosed, isRecord } from "../core/index.js";
import { Lane } from "./lane.js";
import type { Setup } from "./messages.js";
import type { CellDataSetFields, WorkerCellDataSet } from "./types.js";

type Method = (...parameters: unknown[]) => Promise<unknown>;

/** For each handle, the call that gives what labelling needs of it as a reference. */
const PROFILES = new WeakMap<object, Method>();

/** Opens a data set in a new lane, which is in `lanes` for as long as its worker lives. */
export async function openDataSet(setup: Setup, lanes: Set<Lane>, parameters: unknown[]): Promise<WorkerCellDataSet> {
  const lane = new Lane(setup);
  lanes.add(lane);
  let fields: CellDataSetFields;
  try {
    fields = (await lane.call("library", "openCells", parameters)) as CellDataSetFields;
  } catch (error) {
    lane.end("aborted", "the data set could not be opened.");
    lanes.delete(lane);
    throw error;
  }
  lane.holdsDataSet = true;
  return handleOf(lane, lanes, fields);
}

function handleOf(lane: Lane, lanes: Set<Lane>, fields: CellDataSetFields): WorkerCellDataSet {
  const { target, methods, diagnostics, ...own } = fields;
  lane.open.add(target);
  lane.diagnostics.set(target, diagnostics);

  /** Set while a call waits for its reference. The later ones then wait here too, and so keep their order. */
  let waiting: Promise<unknown> | undefined;
  function inTurn(start: (value?: unknown) => Promise<unknown>, wanted?: Promise<unknown>): Promise<unknown> {
    if (!waiting && !wanted) return start();
    const ready = Promise.allSettled([waiting, wanted]).then(() => wanted);
    const result = ready.then(start);
    const pass = (): void => {
      if (waiting === started) waiting = undefined;
    };
    const started: Promise<void> = ready.then(pass, pass);
    waiting = started;
    return result;
  }
  function method(name: string, waitsOnlyFor?: string): Method {
    return (...parameters) => inTurn(() => lane.call(target, name, parameters, waitsOnlyFor));
  }

  /** A data set cannot be posted, so one that is the reference sends the profiles of its types instead. */
  function annotate(...parameters: unknown[]): Promise<unknown> {
    const [name, labels, ...rest] = parameters;
    const fetchProfiles = isRecord(labels) && PROFILES.get(labels.reference as object);
    if (!fetchProfiles) return method("annotate")(...parameters);
    const { signal } = { ...(rest[0] as object), ...labels };
    return inTurn(
      (reference) => lane.call(target, "annotate", [name, { ...labels, reference }, ...rest]),
      fetchProfiles(labels.column ?? name, { signal }),
    );
  }

  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    await (closing ??= lane.closeDataSet(target));
    if (lane.open.size === 0) lanes.delete(lane);
  }
  const handle = {
    ...Object.fromEntries(methods.map((name) => [name, method(name)])),
    ...own,
    get diagnostics() {
      return lane.diagnostics.get(target);
    },
    get warnings() {
      return diagnosed(lane.diagnostics.get(target)).warnings;
    },
    annotate,
    expression: method("expression", "filter"),
    subset: async (...parameters: unknown[]) =>
      handleOf(lane, lanes, (await method("subset")(...parameters)) as CellDataSetFields),
    close,
    [Symbol.asyncDispose]: close,
  };
  PROFILES.set(handle, method("profiles"));
  return handle as unknown as WorkerCellDataSet;
}
