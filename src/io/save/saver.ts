// The one way in which the library and the commands write files.
import { EigengeneError, fact, leaveOut, nodeModule, say, type Words } from "../../core/index.js";
import { type Destination, destinationOf, isStream, Obstacle, requireWritable } from "./destination.js";
import { type Inputs, isInput } from "./inputs.js";
import { isSameFile, node, statsOf } from "./node.js";
import { Replacement } from "./replacement.js";
import { createStaging, removeStaging, removeAbandoned } from "./staging.js";
import { writeStream } from "./stream.js";

/** A file's content. It comes in pieces, between which an interrupt can arrive. No piece may overwrite an earlier one. */
export type Content = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

export interface Output {
  /** A path or a `file:` URL, or an open descriptor. */
  place: string | number;
  /** What chose it, for messages: an option of the library, or in plain words a flag. */
  option: Words;
}

export interface SaverOptions extends Inputs {
  /** Whether a missing folder is made. By default it is refused. */
  createFolders?: boolean;
}

/** Replaces a set of files together, once all are whole. They keep their modes, owners and links. */
export class Saver {
  private readonly caller: string;
  private readonly outputs: readonly Output[];
  private readonly options: SaverOptions;

  private constructor(caller: string, outputs: readonly Output[], options: SaverOptions) {
    this.caller = caller;
    this.outputs = outputs;
    this.options = options;
  }

  /** Refuses, before any long work, outputs that cannot be written, or would overwrite an input or each other. */
  static async prepare(caller: string, outputs: readonly Output[], options: SaverOptions = {}): Promise<Saver> {
    if (!nodeModule) {
      const remedy = say`${leaveOut("path")} to get the file's content`;
      throw new EigengeneError("invalid-option", caller, "only Node can write to a path.", [remedy]);
    }
    const saver = new Saver(caller, outputs, options);
    await saver.findDestinations();
    return saver;
  }

  /**
   * Writes each content to the output with its index, in their order, and removes the `stale` files. An output without
   * a content is one that the caller writes itself. After a failure or an abort, every file is as it was.
   */
  async save(contents: readonly Content[], signal?: AbortSignal, stale: readonly string[] = []): Promise<void> {
    // Again, since the work may have taken hours.
    const destinations = await this.findDestinations();
    const replacement = new Replacement();
    const staged = new Map<number, string>();
    let current = this.outputs[0];
    try {
      for (const [at, content] of contents.entries()) {
        current = this.outputs[at];
        if (isStream(destinations[at])) await writeStream(destinations[at], content, signal);
        else staged.set(at, await replacement.stage(destinations[at], content, signal));
      }
      signal?.throwIfAborted();
      for (const path of stale) {
        current = { ...current, place: path };
        replacement.remove(path);
      }
      for (const [at, file] of staged) {
        current = this.outputs[at];
        replacement.moveIn(file, destinations[at].path);
      }
    } catch (error) {
      replacement.undo(this.caller);
      if (!signal?.aborted) throw this.explain(current, error);
      throw new EigengeneError("aborted", this.caller, "stopped by its signal.", [], { cause: signal.reason });
    }
    replacement.finish();
  }

  private async findDestinations(): Promise<Destination[]> {
    const destinations: Destination[] = [];
    for (const output of this.outputs) {
      try {
        const destination = destinationOf(output.place);
        if (await isInput(destination.existing, this.options)) throw new Obstacle("that would overwrite the input");
        const twin = destinations.findIndex((other) => collide(other, destination));
        if (twin >= 0) throw new Obstacle(`it is the same file as ${outputName(this.outputs[twin])}`);
        requireWritable(destination);
        if (!isStream(destination)) this.prepareFolder(node("node:path").dirname(destination.path));
        destinations.push(destination);
      } catch (error) {
        throw this.explain(output, error);
      }
    }
    return destinations;
  }

  /** Clears away what killed runs left, and tries whether the folder takes a file. */
  private prepareFolder(folder: string): void {
    if (statsOf(folder)) {
      removeAbandoned(folder);
      return removeStaging(createStaging(folder));
    }
    const parent = node("node:path").dirname(folder);
    if (!this.options.createFolders || parent === folder) throw new Obstacle("its folder does not exist");
    this.prepareFolder(parent);
  }

  /** An error of the file system in plain words. Any other stays as it is. */
  private explain(output: Output, cause: unknown): unknown {
    const { errno = 0, message } = Object(cause) as NodeJS.ErrnoException;
    const reason = cause instanceof Obstacle ? message : describeError(errno);
    if (!reason) return cause;
    const problem = say`${fact("file", output.place, outputName(output))} cannot be written (${fact("reason", reason, reason)}).`;
    const remedies = ["put that right", say`choose another ${output.option}`];
    return new EigengeneError("file-access", this.caller, problem, remedies, { cause });
  }
}

function describeError(errno: number): string | undefined {
  if (errno === 0) return undefined;
  // Node has no words for this one.
  if (errno === -node("node:os").constants.errno.EDQUOT) return "disk quota exceeded";
  return node("node:util").getSystemErrorMap().get(errno)?.[1] ?? `system error ${-errno}`;
}

function outputName({ place }: Output): string {
  return place === 1 ? "standard output" : JSON.stringify(place);
}

/** A device such as `/dev/null` or a terminal can take any number of outputs. */
function collide(a: Destination, b: Destination): boolean {
  if (!a.existing) return a.path === b.path;
  const isNamedPipe = a.existing.isFIFO() && a.descriptor === undefined && b.descriptor === undefined;
  return isSameFile(a.existing, b.existing) && (a.existing.isFile() || isNamedPipe);
}
