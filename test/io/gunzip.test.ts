import { constants, crc32, deflateRawSync, gzipSync } from "node:zlib";
import { afterEach, expect, it } from "vitest";
import { engineInfo, init } from "../../src/index.js";
import { readContent } from "../../src/io/source/content.js";
import { expectRejection } from "../support/checks.js";

afterEach(() => init());

function open(bytes, step = Infinity) {
  async function* read() {
    for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
  }
  return readContent({ caller: "test" }, { name: "a.gz", read });
}

async function gunzip(bytes, step) {
  const pieces = [];
  for await (const piece of open(bytes, step)) pieces.push(piece);
  return Buffer.concat(pieces);
}

/** Bytes that are ever rarer, so that some get the longest codes, with repeats at every kind of distance. */
function content(length) {
  let state = length + 1;
  const next = () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0);
  const bytes = Buffer.alloc(length);
  for (let at = 0; at < length;) {
    const distance = 1 + ((next() >>> 17) >> (next() >>> 28));
    const repeated = distance <= at && next() < 2 ** 28 ? (next() >>> 23) >> (next() >>> 29) : 0;
    for (const end = Math.min(at + repeated, length); at < end; at++) bytes[at] = bytes[at - distance];
    bytes[at++] = 8 * Math.clz32(next()) + (next() >>> 29);
  }
  return bytes;
}

const SETTINGS = [
  {},
  { level: 0 },
  { level: 1, memLevel: 1 },
  { strategy: constants.Z_FIXED },
  { strategy: constants.Z_RLE },
];

it("gives what zlib packed, in every kind of block and at every awkward length", async () => {
  for (const length of [0, 1, 299, 4799, 4800, 4817, 19_203, 32_769, 200_000]) {
    const bytes = content(length);
    for (const settings of SETTINGS) expect((await gunzip(gzipSync(bytes, settings))).equals(bytes)).toBe(true);
  }
});

it("gives the same on another thread, for two files at once that are longer than its buffers", async () => {
  await init({ threads: 2 });
  const bytes = Buffer.alloc(13e6, content(9001));
  const files = [0, 1].map((level) => gunzip(gzipSync(bytes, { level }), 1_000_003));
  for (const inflated of await Promise.all(files)) expect(inflated.equals(bytes)).toBe(true);
});

it("goes on when the threads are replaced meanwhile, and frees its memory when it is left", async () => {
  await init({ threads: 2 });
  const pieces = open(gzipSync(Buffer.alloc(2e6, "ab")));
  for (let step = 0; step < 3; step++) await pieces.next();
  await init({ threads: 1 });
  expect((await pieces.next()).value.length).toBeGreaterThan(0);
  await pieces.return();
  await init({ maxMemory: 2 ** 20 });
  expect(engineInfo().heapBytes).toBeLessThanOrEqual(2 ** 20);
});

it("reads several members with any fields and zeros after them, wherever the chunks are cut", async () => {
  const [header, extra] = [Buffer.of(0x1f, 0x8b, 8, 0x1e, 0, 0, 0, 0, 0, 3, 0x40, 0x9c), Buffer.alloc(40_000, 1)];
  const trailer = new Uint8Array(Uint32Array.of(crc32("two"), 3).buffer);
  const full = [header, extra, Buffer.from("name\0comment\0??"), deflateRawSync("two"), trailer];
  for (const zeros of [0, 1, 5000]) {
    const bytes = Buffer.concat([gzipSync("one "), ...full, gzipSync(""), Buffer.alloc(zeros)]);
    for (const step of [zeros === 1 ? 1 : 999, Infinity]) expect(String(await gunzip(bytes, step))).toBe("one two");
  }
});

it("reads more members than a step can hold, and checks each", async () => {
  const bytes = content(60_000);
  const members = Array.from({ length: 600 }, (_, at) => gzipSync(bytes.subarray(100 * at, 100 * (at + 1))));
  expect((await gunzip(Buffer.concat(members))).equals(bytes)).toBe(true);
  for (const at of [255, 256, 599]) {
    const spoiled = members.with(at, members[at].with(-8, ~members[at].at(-8)));
    await expectRejection(gunzip(Buffer.concat(spoiled)), "invalid-file", /checksum is wrong/);
  }
});

it("refuses a file that is cut off, changed or followed by something else", async () => {
  const whole = gzipSync(content(300));
  const damaged = [Buffer.concat([whole, Buffer.from("junk")])];
  for (let at = 11; at < whole.length; at += 7) {
    const cut = whole.subarray(0, at);
    damaged.push(at % 2 ? cut : Buffer.concat([cut, Buffer.alloc(2)]), whole.with(at, ~whole[at]));
  }
  for (const bytes of damaged)
    await expectRejection(gunzip(bytes), "invalid-file", /a.gz is a truncated or damaged gzip/);
});
