// The checksum of gzip, zip and Parquet. Each function takes that of the bytes before these as `previous`.
import * as kernels from "#generated/kernels";
import { CRC_SCRATCH_BYTES } from "#generated/kernels";
import { type Scope, type Span, withScope } from "../../engine/index.js";

/** So much is in the engine at a time. */
const PIECE_BYTES = 2 ** 18;

export function crc32InEngine(scope: Scope, bytes: Span<Uint8Array>, previous: number): number {
  return scope.nested((temporary) => {
    const scratch = temporary.reserve(Uint8Array, CRC_SCRATCH_BYTES);
    return temporary.call(kernels.crc32, { bytes, length: bytes.length, previous, scratch }) >>> 0;
  });
}

export function crc32(caller: string, bytes: Uint8Array, previous = 0): number {
  let checksum = previous;
  for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
    const piece = bytes.subarray(at, at + PIECE_BYTES);
    checksum = withScope(caller, (scope) => crc32InEngine(scope, scope.upload(Uint8Array, piece), checksum));
  }
  return checksum;
}
