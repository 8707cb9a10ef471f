import h5wasm from "h5wasm";
import { expect, it } from "vitest";
import { withScope } from "../../src/engine/index.js";
import { openHdf5 } from "../../src/io/hdf5/store.js";
import { openInPlace } from "../../src/io/source/slices.js";
import { fixture } from "./tiny.js";

const TYPES = [Int8Array, Uint8Array, Int16Array, Uint16Array, Int32Array, Uint32Array, Float32Array, Float64Array];

const open = (bytes) => openHdf5("test", "a.h5", openInPlace("test", { name: "a.h5", origin: bytes }));
const load = (array, start, count) => withScope("test", (scope) => array.load(scope, { start, count })?.download());
const numbers = (Type, length) => Type.from({ length }, (_, at) => ((at * 7919) % 1009) - 100);

async function written(arrays, options = {}) {
  const { FS } = await h5wasm.ready;
  const file = new h5wasm.File("/chunks.h5", "w", options);
  for (const [name, array] of arrays.entries()) file.create_dataset({ name: String(name), ...array });
  file.close();
  const bytes = FS.readFile("/chunks.h5");
  FS.unlink("/chunks.h5");
  return bytes;
}

it.each([{}, { libver: ["v108", "v108"] }])("the kernel decodes any box as the library does: %j", async (options) => {
  const arrays = [
    ...TYPES.map((Type) => ({ data: numbers(Type, 1003), chunks: [7], compression: "gzip" })),
    { data: numbers(Float32Array, 140_000) },
    { data: numbers(Uint8Array, 140_000), chunks: [100_001], compression: "gzip" },
    ...[{}, { chunks: [5, 11] }, { chunks: [300, 1], compression: "gzip" }].map((layout) => ({
      data: numbers(Int32Array, 301 * 250),
      shape: [301, 250],
      ...layout,
    })),
  ];
  const store = await open(await written(arrays, options));
  for (const name of arrays.keys()) {
    const array = await store.get(String(name));
    for (const margin of [0, 3, 100]) {
      const box = [array.shape.map(() => margin), array.shape.map((length) => length - 2 * margin)];
      const [loaded, read] = [load(array, ...box), Float64Array.from(await array.read(...box))];
      expect(Buffer.from(loaded.buffer).equals(Buffer.from(read.buffer))).toBe(true);
    }
  }
  store.close();
});

it("the kernel undoes the shuffle of Cell Ranger's integers", async () => {
  const store = await open(fixture("tenx-v3.h5"));
  const array = await store.get("matrix/indices");
  expect(load(array, [0], array.shape)).toEqual(await array.read([0], array.shape));
  store.close();
});

it("the kernel leaves to the library a damaged chunk, an integer beyond 2^53 and a newer index", async () => {
  const zipped = { data: numbers(Int32Array, 5000), chunks: [5000], compression: "gzip" };
  const damaged = await written([zipped]);
  damaged[damaged.length - 1] ^= 1;
  const huge = await written([{ data: BigInt64Array.of(2n ** 53n + 1n) }]);
  for (const bytes of [damaged, huge, await written([zipped], { libver: "latest" })]) {
    const store = await open(bytes);
    const array = await store.get("0");
    expect(load(array, [0], array.shape)).toBeUndefined();
    store.close();
  }
});
