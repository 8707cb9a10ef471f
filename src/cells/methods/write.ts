import { is, readOptions, SUPERVISION_OPTIONS } from "../../core/index.js";
import { type AnnDataWriter, h5adWriter } from "../../io/index.js";
import type { Session } from "./session.js";

export function writeH5adMethod({ runner, queue, read }: Session): AnnDataWriter["writeH5ad"] {
  async function writeH5ad(options: unknown): Promise<Blob | undefined> {
    const { path, ...settings } = readOptions("writeH5ad", options, {
      path: is.string().optional(),
      ...SUPERVISION_OPTIONS,
    });
    return queue.add("writeH5ad", settings, async (supervision) => {
      const write = await h5adWriter(path, read);
      return write(runner.study.source, runner.study.selection(), supervision);
    });
  }
  return writeH5ad as AnnDataWriter["writeH5ad"];
}
