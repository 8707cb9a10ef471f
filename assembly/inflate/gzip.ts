// Deutsch (1996), RFC 1952, "GZIP file format specification". A file is any number of members, each a header, a deflate
// stream and a trailer. Some tools pad it with zeros.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { inflate, Inflater, INFLATER_BYTES, Stage, WINDOW } from "./inflate";

/** What a file is at: a part of a member, the gap between two, or a fault. */
export enum Part {
  Gap,
  Header,
  Content,
  Trailer,
  Damaged,
}

/** The two bytes of the signature, and the one method that there is. */
const SIGNATURE: u32 = 0x088b1f;
const HEADER_BYTES = 10;
const TRAILER_BYTES = 8;

/** The optional fields of a header. */
const HEADER_CHECKSUM = 2;
const EXTRA = 4;
const NAME = 8;
const COMMENT = 16;
const UNKNOWN_FIELDS = 0xe0;

/** How far a file has come. All zeros is its start. The host reads the first four fields, and may move `read`. */
@unmanaged
class Progress {
  /** How many bytes of the input are done with, and how many bytes and members the last step gave. */
  read: i32;
  written: i32;
  members: i32;
  part: Part;
  fields: i32;
  skip: i32;
  size: u32;
}

export const GUNZIP_BYTES = offsetof<Progress>() + INFLATER_BYTES;

/** A step ends after so many members. Those of bgzip have 64 KiB each. */
const MOST_MEMBERS = 256;
export const GUNZIP_MEMBER_WORDS = 2 * MOST_MEMBERS;

/** What a step leaves. The host takes its checksums, so that another thread can go on inflating. */
@unmanaged
class Output {
  /** The last `WINDOW` bytes of the step before, then the new ones, and a `MARGIN`. */
  bytes: Pointer<u8>;
  /** For each member that ended: where it did so in `bytes`, and the checksum in its trailer. */
  members: Pointer<u32>;
}


@unmanaged
class GunzipJob {
  /** `GUNZIP_BYTES`, which last from step to step. */
  state: Pointer<i32>;
  /** The bytes up to a `MARGIN` past `inputEnd` must be there: those of the file, unless it has no more. */
  input: Pointer<u8>;
  inputEnd: i32;
  /** Receives about `outputBytes` new bytes. */
  output: Output;
  outputBytes: i32;
  lastOutput: Pointer<u8>;
}

/** One step, which ends with the input or the room for output. */
// eslint-disable-next-line @typescript-eslint/no-unused-vars -- Only a kernel that takes a task can run on another thread.
export function gunzip(job: GunzipJob, task: Task): void {
  const progress = changetype<Progress>(job.state);
  const inflater = changetype<Inflater>(job.state.address + offsetof<Progress>());
  job.output.bytes.copyFrom(job.lastOutput.from(progress.written), WINDOW);
  inflater.at = WINDOW;
  progress.members = 0;
  while (progress.read < job.inputEnd && inflater.at - WINDOW <= job.outputBytes && progress.part != Part.Damaged) {
    const next = job.input.from(progress.read);
    if (progress.part == Part.Gap) readGap(progress, inflater, next);
    else if (progress.part == Part.Header) readField(progress, next);
    else if (progress.part == Part.Content) readContent(job, progress, inflater);
    else if (progress.members < MOST_MEMBERS) readTrailer(progress, next.cast<u32>(), job.output, inflater.at);
    else break;
  }
  progress.written = inflater.at - WINDOW;
}

function readGap(progress: Progress, inflater: Inflater, next: Pointer<u8>): void {
  if (next[0] == 0) {
    progress.read++;
    return;
  }
  const isGzip = (next.cast<u32>()[0] & 0xffffff) == SIGNATURE && !(next[3] & UNKNOWN_FIELDS);
  progress.part = isGzip ? Part.Header : Part.Damaged;
  progress.fields = next[3];
  progress.read += HEADER_BYTES;
  progress.size = 0;
  inflater.stage = Stage.Header;
  inflater.bit = 0;
}

/** A field may be longer than any input, so this takes a byte at a time. */
function readField(progress: Progress, next: Pointer<u8>): void {
  const fields = progress.fields;
  if (progress.skip > 0) {
    progress.skip--;
    progress.read++;
  } else if (fields & EXTRA) {
    progress.fields ^= EXTRA;
    progress.skip = <i32>next.cast<u16>()[0] + 2;
  } else if (fields & (NAME | COMMENT)) {
    if (next[0] == 0) progress.fields ^= fields & NAME ? NAME : COMMENT;
    progress.read++;
  } else {
    if (fields & HEADER_CHECKSUM) progress.read += 2;
    progress.part = Part.Content;
  }
}

function readContent(job: GunzipJob, progress: Progress, inflater: Inflater): void {
  const start = inflater.at;
  inflate(
    inflater,
    job.input.from(progress.read),
    job.inputEnd - progress.read,
    job.output.bytes,
    WINDOW + job.outputBytes,
  );
  progress.size += inflater.at - start;
  progress.read += inflater.bit >> 3;
  inflater.bit &= 7;
  if (inflater.stage == Stage.Damaged) progress.part = Part.Damaged;
  if (inflater.stage != Stage.Finished) return;
  progress.read += <i32>(inflater.bit > 0);
  progress.part = Part.Trailer;
}

function readTrailer(progress: Progress, trailer: Pointer<u32>, output: Output, end: i32): void {
  const member = output.members.from(2 * progress.members++);
  member[0] = end;
  member[1] = trailer[0];
  progress.part = trailer[1] == progress.size ? Part.Gap : Part.Damaged;
  progress.read += TRAILER_BYTES;
}
