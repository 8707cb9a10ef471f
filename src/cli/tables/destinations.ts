// Where --out and --plot write.
import { plainLines } from "../../core/index.js";
import { type Inputs, isStandardOutput, type Output, Saver } from "../../io/index.js";
import { usageError } from "../messages.js";
import { STANDARD_OUTPUT } from "../standard-streams.js";

/** In place of a file's name: standard input or output. */
export const STANDARD = "-";

/** Whether a flag's value means standard output, as `-` and `/dev/stdout` do. */
export function isStandard(path: string | undefined): boolean {
  return path === STANDARD || (path !== undefined && isStandardOutput(path));
}

/** Whether it means standard output or a device, beside which no other file can lie. */
export function namesStream(path: string): boolean {
  return isStandard(path) || /^\/(dev|proc)\/(?!shm\/)/.test(path);
}

/** Writes the pieces of a text for each of the outputs. Those that go to files replace them together. */
export type WriteAll = (texts: Iterable<string | Uint8Array>[], signal: AbortSignal) => Promise<void>;

/** Finds out, before any work, whether each flag's file could be written without harm to an input or to another. */
export async function prepareOutputs(
  outputs: (Output & { place: string })[],
  read: string[] | Inputs,
): Promise<WriteAll> {
  const [printed, second] = outputs.filter(({ place }) => isStandard(place));
  if (second) throw usageError(`${printed.option} takes standard output, so give ${second.option} a file's name.`);
  const files = outputs.filter((output) => output !== printed);
  const saver = await Saver.prepare("eigengene", [...files, STANDARD_OUTPUT], {
    ...(Array.isArray(read) ? { inputs: read.map((path) => (path === STANDARD ? 0 : path)) } : read),
    createFolders: true,
  });
  return async (texts, signal) => {
    const contents = files.map((file) => texts[outputs.indexOf(file)]);
    await saver.save(contents, signal);
    if (!printed) return;
    // A table is data, and stays as it is for a file or a program.
    const text = Array.from(texts[outputs.indexOf(printed)], (piece) => Buffer.from(piece).toString()).join("");
    process.stdout.write(process.stdout.isTTY ? plainLines(text) : text);
  };
}
