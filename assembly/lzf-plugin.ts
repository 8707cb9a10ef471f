// h5py's LZF filter, for decoding, as a plugin that h5wasm's HDF5 library loads. It is a module of its own, which
// works in that library's memory. An LZF stream is a series of literal runs and of references to earlier output.

@external("env", "malloc")
declare function allocate(bytes: usize): usize;


@external("env", "free")
declare function release(address: usize): void;

/** The loader sets this to the address of the function `decodeLzf`. */
@external("GOT.func", "decodeLzf")
declare let decodeLzfAddress: usize;

/** `H5Z_class2_t`. */
@unmanaged
class FilterClass {
  version: i32;
  id: i32;
  encodes: i32;
  decodes: i32;
  name: usize;
  canApply: usize;
  setLocal: usize;
  filter: usize;
}

const LZF_FILTER_ID = 32000;
const FILTER_PLUGIN = 0;
const LONGEST_OUTPUT: usize = 1 << 30;

/** A control byte below this starts a literal run. In any other, the top three bits are a reference's length. */
const FIRST_REFERENCE: usize = 32;
const LENGTH_CONTINUES: usize = 7;

export function H5PLget_plugin_type(): i32 {
  return FILTER_PLUGIN;
}

export function H5PLget_plugin_info(): usize {
  const address = allocate(offsetof<FilterClass>());
  memory.fill(address, 0, offsetof<FilterClass>());
  const description = changetype<FilterClass>(address);
  description.version = 1;
  description.id = LZF_FILTER_ID;
  description.decodes = 1;
  description.filter = decodeLzfAddress;
  return address;
}

/** An `H5Z_func_t`: replaces the buffer at `bufferAt` and returns its new length, or 0 if the stream is not valid. */
export function decodeLzf(
  _flags: u32,
  count: usize,
  settings: usize,
  length: usize,
  sizeAt: usize,
  bufferAt: usize,
): usize {
  const input = load<usize>(bufferAt);
  const size = expand(input, input + length, 0);
  // h5py records the size of a chunk as its third setting. HDF5 would fill a shorter one from whatever lies beyond.
  const least: usize = count > 2 ? load<u32>(settings, 8) : 1;
  const output: usize = size > 0 && size >= least ? allocate(size) : 0;
  if (output == 0) return 0;
  expand(input, input + length, output);
  release(input);
  store<usize>(bufferAt, output);
  store<usize>(sizeAt, size);
  return size;
}

/** Returns the length of the output, or 0 if the stream is not valid. With an `output` of 0 it only measures. */
function expand(input: usize, end: usize, output: usize): usize {
  let size: usize = 0;
  while (input < end) {
    const control = <usize>load<u8>(input++);
    let length = control + 1;
    let source = input;
    if (control < FIRST_REFERENCE) {
      input += length;
    } else {
      length = control >> 5;
      if (length == LENGTH_CONTINUES) length += <usize>load<u8>(input++);
      length += 2;
      const distance = ((control % FIRST_REFERENCE) << 8) + <usize>load<u8>(input++) + 1;
      if (distance > size) return 0;
      source = output + size - distance;
    }
    if (input > end || size > LONGEST_OUTPUT) return 0;
    // Byte by byte, since a reference may overlap what it writes.
    if (output != 0) for (let at: usize = 0; at < length; at++) store<u8>(output + size + at, load<u8>(source + at));
    size += length;
  }
  return size;
}
