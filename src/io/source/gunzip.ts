// Inflates gzip in the engine's memory, each step on another thread while the caller works on the step before.
// The platforms' own inflaters leave every byte as garbage, and a browser's refuses a file of several members.
import * as kernels from "#generated/kernels";
import { GUNZIP_BYTES, GUNZIP_MEMBER_WORDS, GzipPart, INFLATE_MARGIN, INFLATE_WINDOW } from "#generated/kernels";
import type { Scope, Span } from "../../engine/index.js";
import { crc32InEngine } from "./crc32.js";

/** What a step gives. It starts small and doubles, since many files are small or are opened only for their first bytes. */
const FIRST_STEP_BYTES = 2 ** 15;
export const STEP_BYTES = 2 ** 22;

const WORK_PER_BYTE = 5;

/** V8 copies to and from shared memory a byte at a time, unless both addresses are alike modulo this. */
const WORD_BYTES = 8;

/** The bytes of a file that have not been inflated yet. */
class GzipInput {
  readonly bytes: Span<Uint8Array>;
  filled = 0;
  isWhole = false;
  private readonly chunks: AsyncIterator<Uint8Array>;
  private waiting: Uint8Array = new Uint8Array(0);

  constructor(scope: Scope, chunks: AsyncIterator<Uint8Array>) {
    this.bytes = scope.reserve(Uint8Array, 2 * STEP_BYTES + INFLATE_MARGIN);
    this.chunks = chunks;
  }

  /** As far as the kernel may go. */
  get end(): number {
    return this.isWhole ? this.filled : this.filled - INFLATE_MARGIN;
  }

  /** This only adds, so a step may be running. */
  async fillTo(end: number): Promise<void> {
    while (this.filled < end && !this.isWhole) {
      const part = this.waiting.subarray(0, end - this.filled);
      this.bytes.view.set(part, this.filled);
      this.filled += part.length;
      this.waiting = this.waiting.subarray(part.length);
      if (this.filled === end) return;
      const { done, value } = await this.chunks.next();
      if (done) this.bytes.view.fill(0, this.filled, this.filled + INFLATE_MARGIN);
      else this.waiting = value;
      this.isWhole = done === true;
    }
  }

  /** Makes room, once a step's worth has been read. Returns where the byte at `read` is now. */
  dropRead(read: number): number {
    if (read < STEP_BYTES || this.isWhole) return read;
    const dropped = read - (read % WORD_BYTES);
    this.bytes.view.copyWithin(0, dropped, this.filled);
    this.filled -= dropped;
    return read - dropped;
  }
}

/** What a step gave. */
interface InflatedStep {
  output: { bytes: Span<Uint8Array>; members: Span<Uint32Array> };
  written: number;
  members: number;
}

/** What takes each step in turn, and gives its bytes if the members that ended in it have the right checksums. */
function checker(scope: Scope): (step: InflatedStep) => Span<Uint8Array> {
  let checksum = 0;
  return ({ output, written, members }) => {
    let start = INFLATE_WINDOW;
    for (let member = 0; member < members; member++) {
      const [end, expected] = output.members.view.subarray(2 * member);
      if (crc32InEngine(scope, output.bytes.part(start, end), checksum) !== expected) {
        throw new Error("its checksum is wrong");
      }
      [start, checksum] = [end, 0];
    }
    checksum = crc32InEngine(scope, output.bytes.part(start, INFLATE_WINDOW + written), checksum);
    return output.bytes.part(INFLATE_WINDOW, INFLATE_WINDOW + written);
  };
}

/** The content of a gzip file. Each piece lasts until the next is asked for. A fault in the file is a plain `Error`. */
export async function* gunzip(scope: Scope, chunks: AsyncIterator<Uint8Array>): AsyncGenerator<Span<Uint8Array>> {
  const input = new GzipInput(scope, chunks);
  const state = scope.allocate(Int32Array, GUNZIP_BYTES / Int32Array.BYTES_PER_ELEMENT);
  const outputs = [0, 1].map(() => ({
    bytes: scope.reserve(Uint8Array, INFLATE_WINDOW + STEP_BYTES + INFLATE_MARGIN),
    members: scope.reserve(Uint32Array, GUNZIP_MEMBER_WORDS),
  }));
  // Damaged data may reach back before their start, and must find nothing of an earlier call there.
  outputs[1].bytes.view.fill(0, 0, INFLATE_WINDOW);
  const checked = checker(scope);
  let last: InflatedStep = { output: outputs[1], written: 0, members: 0 };
  await input.fillTo(FIRST_STEP_BYTES);

  for (let outputBytes = FIRST_STEP_BYTES; ; outputBytes = Math.min(2 * outputBytes, STEP_BYTES)) {
    const [output, { bytes: lastOutput }] = outputs;
    const [start] = state.view;
    const job = { state, input: input.bytes, inputEnd: input.end, output, outputBytes, lastOutput };
    const finish = scope.start(kernels.gunzip, job, { work: WORK_PER_BYTE * outputBytes });
    try {
      const inflated = checked(last);
      if (inflated.length > 0) yield inflated;
      await input.fillTo(start - (start % WORD_BYTES) + outputBytes);
    } finally {
      finish();
    }

    const [read, written, members, part] = state.view;
    const isAtEnd = input.isWhole && read === input.filled;
    if (read > input.filled) throw new Error("it ends too soon");
    if (part === GzipPart.Damaged) throw new Error("it has invalid data");
    if (isAtEnd && part !== GzipPart.Gap) throw new Error("it ends too soon");
    last = { output, written, members };
    if (isAtEnd) return yield checked(last);
    state.view[0] = input.dropRead(read);
    outputs.reverse();
  }
}
