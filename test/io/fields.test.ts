import { describe, expect, it } from "vitest";
import { readTable, writeTable } from "../../src/io.js";
import { readFields } from "../../src/io/table/fields.js";
import { Row } from "../../src/io/table/input/row.js";
import { splitRows } from "../../src/io/table/input/split.js";
import { Notation } from "../../src/io/table/values.js";
import { uniforms } from "../support/data.js";

const uniform = uniforms(5);
const below = (count) => Math.floor(uniform() * count);
const pick = (choices) => choices[below(choices.length)];
const repeated = (most, make) => Array.from({ length: 1 + below(most) }, make);

describe("splitting", () => {
  it.each([",", "\t", " ", "§"])("gives back the fields that %j joined, wherever the text is cut", (delimiter) => {
    const parts = ["a", "1.5", "é", "细", '"', "\n", " ", "\t", ",", "§", "\x01", "a field of over sixteen bytes"];
    const quoted = (field) => (/^[\w.é细]+$/.test(field) ? field : `"${field.replaceAll('"', '""')}"`);
    for (let round = 0; round < 100; round++) {
      const table = repeated(6, () =>
        repeated(12, () =>
          repeated(3, () => pick(parts))
            .slice(below(2))
            .join(""),
        ),
      );
      const text = table.map((fields) => `${fields.map(quoted).join(delimiter)}\n`).join("");
      const bytes = Buffer.from(text.replaceAll("\n", pick(["\n", "\r\n"])));
      const cut = below(bytes.length);
      const first = splitRows("test", [bytes.subarray(0, cut)], delimiter, 1);
      const second = splitRows("test", [first.rest, bytes.subarray(cut)], delimiter, first.line);
      expect([...first.rows, ...second.rows].map(({ fields }) => fields)).toEqual(table);
      expect(second.line).toBe(text.split("\n").length);
    }
  });
});

describe("the numbers that the kernel reads", () => {
  /** Those that it leaves to the host are `undefined`. */
  function read(texts, mark) {
    const rows = [Row.of(1, texts)];
    const { numbers, spellings } = readFields("test", rows, { marks: new Uint8Array(texts.length).fill(mark) });
    const unread = new Set(spellings.columns);
    return Array.from(numbers, (number, col) => (unread.has(col) ? undefined : number));
  }

  it("are correctly rounded, and nearly all there are", () => {
    const floats = new Float64Array(Uint32Array.from({ length: 10_000 }, () => uniform() * 2 ** 32).buffer);
    const texts = [...floats.filter(Number.isFinite)].flatMap((x) => [
      x.toExponential(below(19)),
      (uniform() * 10 ** below(12)).toPrecision(13 + below(7)),
    ]);
    texts.push("9007199254740993.0", "9007199254740995.0", "2.2250738585072011e-308", "1.7976931348623159e308", "-0");
    const numbers = read(texts, 0x2e);
    expect(texts.filter((text, at) => !Object.is(numbers[at] ?? Number(text), Number(text)))).toEqual([]);
    expect(numbers.filter((number) => number === undefined).length).toBeLessThan(texts.length / 100);
  });

  it.each([".", ","] as const)("are those of the notation with %j", (decimal) => {
    const parts = ["0", "7", "12", "12345678", ".", ",", "-", "+", "e", "E-", " ", "NA", "n", "a", "x"];
    const texts = Array.from({ length: 5000 }, () => repeated(5, () => pick(parts)).join(""));
    const notation = new Notation({ decimal });
    const numbers = read(texts, decimal.charCodeAt(0));
    const agrees = (text, at) => numbers[at] === undefined || Object.is(numbers[at], notation.number(text));
    expect(texts.filter((text, at) => !agrees(text, at))).toEqual([]);
  });
});

it("a table of several batches comes back as it was written", async () => {
  const column = (make) => Array.from({ length: 12_000 }, make);
  const table = {
    name: column((_, row) => `name ${row}, "${pick(["é", "two\nlines"])}"`),
    group: column(() => pick(["a", "b", null])),
    count: Float64Array.from(column(() => pick([0, NaN, below(10 ** below(12))]))),
    size: Float64Array.from(column(() => (uniform() - 0.5) * 10 ** (below(60) - 30))),
  };
  expect(await readTable(Buffer.from(await writeTable(table)), { maxRows: 12_000 })).toEqual(table);
});
