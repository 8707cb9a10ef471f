// zarrita, imported when first needed.
import type * as Zarr from "zarrita";
import { downloaded } from "../../core/index.js";

/** Where the header of a Blosc frame gives the frame's length. */
const BLOSC_LENGTH_OFFSET = 12;

let isGuarded = false;

export async function loadZarrita(): Promise<typeof Zarr> {
  const zarr = await downloaded("Zarr", import("zarrita"));
  if (isGuarded) return zarr;
  isGuarded = true;
  for (const [name, load] of zarr.registry) zarr.registry.set(name, () => downloaded(name, load()));
  for (const name of ["blosc", "numcodecs.blosc"]) guardBlosc(zarr.registry, name);
  return zarr;
}

/** Blosc believes its header, so it decodes a chunk that was cut off with whatever follows it in memory. */
function guardBlosc(registry: typeof Zarr.registry, name: string): void {
  const load = registry.get(name);
  if (!load) return;
  registry.set(name, async () => {
    const Blosc = await load();
    return {
      fromConfig(configuration, metadata) {
        const codec = Blosc.fromConfig(configuration, metadata);
        const decode = codec.decode.bind(codec);
        codec.decode = (bytes: Uint8Array) => {
          const header = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
          if (header.getUint32(BLOSC_LENGTH_OFFSET, true) > bytes.length) throw new Error("a chunk is cut off");
          return decode(bytes);
        };
        return codec;
      },
    };
  });
}
