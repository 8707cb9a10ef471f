// The code in which counts are kept: two bytes for a usual count, and no loss for any other value.
//
// An entry's position is its gene, with its cell's place in the block above that. The first byte is the step from the
// previous position, or JUMP and then the position. The second is the count, or a tag and then the value. Code that
// starts with a jump can be read by itself, or be appended to other code.
import { Pointer } from "../support/pointer";

/** src/io/counts/block.ts has these three numbers too. */
export const CELL_BITS = 9;
export const GENE_BITS = 22;
export const LONGEST_ENTRY = 14;

export const BLOCK_CELLS = 1 << CELL_BITS;
export const GENE_MASK = (1 << GENE_BITS) - 1;

/** As the previous position, this makes the next entry a jump. */
export const NOWHERE = -256;

const JUMP: u8 = 0;
const LONGEST_STEP: u32 = 255;
const FLOAT32: u8 = 254;
const FLOAT64: u8 = 255;

/** Writes an entry at `at`, and returns where the next one goes. */
@inline
export function encode(code: Pointer<u8>, at: i32, previous: i32, position: i32, value: f64): i32 {
  if (<u32>(position - previous - 1) < LONGEST_STEP) {
    code[at++] = <u8>(position - previous);
  } else {
    code[at] = JUMP;
    code.from(at + 1).cast<i32>()[0] = position;
    at += 5;
  }
  if (value >= 0.0 && value < <f64>FLOAT32 && value == floor(value)) {
    code[at++] = <u8>value;
  } else if (<f64>(<f32>value) == value) {
    code[at] = FLOAT32;
    code.from(at + 1).cast<f32>()[0] = <f32>value;
    at += 5;
  } else {
    code[at] = FLOAT64;
    code.from(at + 1).cast<f64>()[0] = value;
    at += 9;
  }
  return at;
}

/** Reads `length` bytes of code, keeping the bits of each position that are in `mask`. Returns the number of entries. */
export function decode(code: Pointer<u8>, length: i32, mask: i32, positions: Pointer<i32>, values: Pointer<f64>): i32 {
  let count = 0;
  let position = 0;
  for (let at = 0; at < length; count++) {
    const step = code[at++];
    if (step != JUMP) {
      position += step;
    } else {
      position = code.from(at).cast<i32>()[0] & mask;
      at += 4;
    }
    positions[count] = position;

    const tag = code[at++];
    if (tag < FLOAT32) {
      values[count] = <f64>(<i32>tag);
    } else if (tag == FLOAT32) {
      values[count] = <f64>code.from(at).cast<f32>()[0];
      at += 4;
    } else {
      values[count] = code.from(at).cast<f64>()[0];
      at += 8;
    }
  }
  return count;
}

/** The counts of consecutive cells, each cell's genes rising: the host's `BlockView`. */
@unmanaged
export class Block {
  /** Cell `i` has the code from `starts[i]` up to `starts[i + 1]`. */
  starts: Pointer<i32>;
  code: Pointer<u8>;

  /** Reads a cell's genes and values, and returns how many there are. */
  @inline
  read(cell: i32, genes: Pointer<i32>, values: Pointer<f64>): i32 {
    const start = this.starts[cell];
    return decode(this.code.from(start), this.starts[cell + 1] - start, GENE_MASK, genes, values);
  }
}
