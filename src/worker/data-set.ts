// The caller's handle on a data set that stays in a worker of its own.
import { diagnosed } from "../core/index.js";
import { Lane } from "./lane.js";
import type { Setup } from "./messages.js";
import type { CellDataSetFields, WorkerCellDataSet } from "./types.js";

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

  function method<Result>(name: string, waitsOnlyFor?: string): (...parameters: unknown[]) => Promise<Result> {
    return (...parameters) => lane.call("dataSet", name, parameters, waitsOnlyFor) as Promise<Result>;
  }
  let closing: Promise<void> | undefined;
  async function close(): Promise<void> {
    await (closing ??= lane.closeDataSet());
    lanes.delete(lane);
  }
  const { methods, ...own } = fields;
  return {
    ...(Object.fromEntries(methods.map((name) => [name, method(name)])) as unknown as WorkerCellDataSet),
    ...own,
    get diagnostics() {
      return lane.diagnostics;
    },
    get warnings() {
      return diagnosed(lane.diagnostics).warnings;
    },
    expression: method("expression", "filter"),
    close,
    [Symbol.asyncDispose]: close,
  };
}
