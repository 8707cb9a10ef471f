import { expect, test } from "vitest";
import { csvPieces } from "../../src/io/table/csv.js";
import { uniforms } from "../support/data.js";

const toCsv = (values, rounded = true) =>
  Buffer.concat([...csvPieces("test", values.length, [["x", values]], { rounded })]).toString();

test("numbers of every size are written as JavaScript prints them, rounded to six decimals", () => {
  const uniform = uniforms(1);
  const edges = [
    0,
    -0,
    1,
    10,
    100.5,
    10.000001,
    99.9999994,
    99.9999996,
    1e-6,
    -4e-7,
    0.9999996,
    999_999_998.9999999,
    1e9,
    2 ** 53,
  ];
  const values = [...edges, ...Array.from({ length: 40_000 }, () => (uniform() - 0.5) * 10 ** (20 * uniform() - 8))];
  expect(toCsv(values).split("\n")).toEqual([
    "x",
    ...values.map((value) => String(Math.abs(value) < 999_999_999 ? Math.round(value * 1e6) / 1e6 : value)),
    "",
  ]);
});

test("text of any length and script is kept, and quoted where it must be", () => {
  const long = "細胞".repeat(100_000);
  expect(toCsv(["a,b", long, "=1"])).toBe(`x\n"a,b"\n${long}\n"'=1"\n`);
  expect(toCsv([])).toBe("x\n");
});

test("floats of any bits get the shortest digits that read back, as in JavaScript", () => {
  const uniform = uniforms(2);
  const anyBits = new Float64Array(Uint32Array.from({ length: 20_000 }, () => uniform() * 2 ** 32).buffer);
  const powersOfTwo = Array.from({ length: 2098 }, (_, at) => 2 ** (at - 1074));
  const round = Array.from({ length: 632 }, (_, at) => ["1", "9.5", "1.234"].map((digits) => +`${digits}e${at - 324}`));
  const values = [...anyBits, ...powersOfTwo, ...round.flat(), Number.MAX_VALUE, 2 ** 53 + 2].filter(Number.isFinite);
  expect(toCsv(values, false)).toBe(`x\n${values.join("\n")}\n`);
});
