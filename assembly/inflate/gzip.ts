// Deutsch (1996), RFC 1952, "GZIP file format specification". A file is any number of members, each a header, a deflate
// stream and a trailer. Some tools pad it with zeros.
import { Pointer } from "../support/pointer";
import { Task } from "../support/task";
import { crc32, CRC_SCRATCH_BYTES } from "./checksums";
import { inflate, Inflater, INFLATER_BYTES, Stage, WINDOW } from "./inflate";

/** What a file is at: a part of a member, the gap between two, or a fault. */
export enum Part {
  Gap,
  Header,
  Content,
  Trailer,
  Damaged,
  WrongChecksum,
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

/** How far a file has come. All zeros is its start. The host reads the first three fields, and may move `read`. */
@unmanaged
class Progress {
  /** How many bytes of the input are done with, and how many the last step gave. */
  read: i32;
  written: i32;
  part: Part;
  fields: i32;
  skip: i32;
  checksum: u32;
  size: u32;
}

export const GUNZIP_BYTES = offsetof<Progress>() + INFLATER_BYTES;
export const GUNZIP_SCRATCH_BYTES = CRC_SCRATCH_BYTES;


@unmanaged
class GunzipJob {
  /** `GUNZIP_BYTES`, which last from step to step. */
  state: Pointer<i32>;
  /** The bytes up to a `MARGIN` past `inputEnd` must be there: those of the file, unless it has no more. */
  input: Pointer<u8>;
  inputEnd: i32;
  /** It takes the last `WINDOW` bytes of the step before, then about `outputBytes` new ones, and has a `MARGIN`. */
  output: Pointer<u8>;
  outputBytes: i32;
  lastOutput: Pointer<u8>;
}

/** One step, which ends with the input or the room for output. */
export function gunzip(job: GunzipJob, task: Task): void {
  const progress = changetype<Progress>(job.state);
  const inflater = changetype<Inflater>(job.state.address + offsetof<Progress>());
  job.output.copyFrom(job.lastOutput.from(progress.written), WINDOW);
  inflater.at = WINDOW;
  while (progress.read < job.inputEnd && inflater.at - WINDOW <= job.outputBytes && progress.part < Part.Damaged) {
    const next = job.input.from(progress.read);
    if (progress.part == Part.Gap) readGap(progress, inflater, next);
    else if (progress.part == Part.Header) readField(progress, next);
    else if (progress.part == Part.Content) readContent(job, progress, inflater, task.scratch);
    else readTrailer(progress, next.cast<u32>());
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
  progress.checksum = 0;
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

function readContent(job: GunzipJob, progress: Progress, inflater: Inflater, scratch: Pointer<u8>): void {
  const start = inflater.at;
  inflate(inflater, job.input.from(progress.read), job.inputEnd - progress.read, job.output, WINDOW + job.outputBytes);
  progress.checksum = crc32(progress.checksum, job.output.from(start), inflater.at - start, scratch);
  progress.size += inflater.at - start;
  progress.read += inflater.bit >> 3;
  inflater.bit &= 7;
  if (inflater.stage == Stage.Damaged) progress.part = Part.Damaged;
  if (inflater.stage != Stage.Finished) return;
  progress.read += <i32>(inflater.bit > 0);
  progress.part = Part.Trailer;
}

function readTrailer(progress: Progress, next: Pointer<u32>): void {
  progress.part = next[0] == progress.checksum && next[1] == progress.size ? Part.Gap : Part.WrongChecksum;
  progress.read += TRAILER_BYTES;
}
