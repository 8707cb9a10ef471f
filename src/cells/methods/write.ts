import { is, readArgument, readOptions, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import { type AnnDataWriter, h5adWriter } from "../../io/index.js";
import { contentsOf } from "../saved/contents.js";
import type { Session } from "./session.js";

function write(
  session: Session,
  caller: string,
  path: string | undefined,
  settings: Supervision,
): Promise<Blob | undefined> {
  const { runner, queue, read, spilling } = session;
  return queue.add(caller, settings, async (supervision) => {
    const writeFile = await h5adWriter(caller, path, read);
    const { study } = runner;
    return writeFile(study.source, await contentsOf(caller, study, supervision), { ...spilling, ...supervision });
  });
}

export function saveMethod(session: Session): {
  (path: string, options?: Supervision): Promise<undefined>;
  (path?: undefined, options?: Supervision): Promise<Blob>;
} {
  async function save(path: unknown, options: unknown): Promise<Blob | undefined> {
    const place = readArgument("save", "path", path, is.string().optional());
    return write(session, "save", place, readOptions("save", options, SUPERVISION_OPTIONS));
  }
  return save as ReturnType<typeof saveMethod>;
}

export function writeH5adMethod(session: Session): AnnDataWriter["writeH5ad"] {
  async function writeH5ad(options: unknown): Promise<Blob | undefined> {
    const rules = { path: is.string().optional(), ...SUPERVISION_OPTIONS };
    const { path, ...settings } = readOptions("writeH5ad", options, rules);
    return write(session, "writeH5ad", path, settings);
  }
  return writeH5ad as AnnDataWriter["writeH5ad"];
}
