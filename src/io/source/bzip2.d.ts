// The package's decoder of single blocks, which needs none of Node's streams. It has no types of its own.
declare module "unbzip2-stream/lib/bzip2.js" {
  /** Gives so many bits or, for `null`, goes on to the start of a byte. */
  type Bits = (count: number | null) => number;

  const decoder: {
    /** Gives the size of the blocks, in units of 100,000 bytes. */
    header(bits: Bits): number;
    /** Gives the checksum so far, or `null` where the stream has ended. */
    decompress(
      bits: Bits,
      put: (byte: number) => void,
      work: Int32Array,
      size: number,
      checksum: number,
    ): number | null;
  };
  export default decoder;
}
