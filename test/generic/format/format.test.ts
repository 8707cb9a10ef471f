import { describe, expect, test } from "vitest";
import { factor, format, matrix, sparse } from "../../../src/index.js";
import { expectRefusal } from "../../support/checks.js";
import { matrixOf } from "../../support/data.js";

const printed = (value, options?) => `\n${format(value, options)}\n`;

describe("numbers", () => {
  test.each([
    [1 / 3, "0.33333"],
    [-2.5, "-2.5"],
    [1234567.8, "1234568"],
    [100, "100"],
    [9.999999, "10"],
    [0.00012345678, "0.00012346"],
    [1e-5, "1e-5"],
    [-1.5e300, "-1.5e+300"],
    [-0, "0"],
    [NaN, "NaN"],
    [-Infinity, "-Infinity"],
  ])("%d is printed as %s", (value, text) => expect(format(value)).toBe(text));

  test("digits sets the significant digits", () => {
    expect([1, 3, 17].map((digits) => format(Math.PI, { digits }))).toEqual(["3", "3.14", "3.1415926535897931"]);
  });

  test("a p-value keeps its digits down to 1e-300, and is never a bare 0", () => {
    const texts = [0.031249, 1.23456e-299, 1e-310, 0].map((pValue) => format({ pValue }));
    expect(texts).toEqual(["pValue: 0.03125", "pValue: 1.235e-299", "pValue: < 1e-300", "pValue: < 1e-300"]);
  });
});

describe("data", () => {
  test("a matrix has its names, and the points of each column in line", () => {
    const x = matrix({ dose: [1.5, 200, NaN], response: [0.25, -1 / 3, 2e-9] }, { rowNames: ["a", "bb", "c"] });
    expect(printed(x)).toMatchInlineSnapshot(`
      "
           dose  response
      a     1.5   0.25000
      bb  200.0  -0.33333
      c     NaN      2e-9
      "
    `);
  });

  test("a large matrix is cut short, and says by how much", () => {
    const x = matrixOf(2000, 30, (row, col) => row + col);
    expect(printed(x, { maxRows: 2, maxCols: 3 })).toMatchInlineSnapshot(`
      "
           [0]  [1]  [2]
      [0]    0    1    2
      [1]    1    2    3
      … and 1,998 more rows
      … and 27 more columns
      "
    `);
    expect(format(x, { maxRows: Infinity, maxCols: Infinity }).split("\n")).toHaveLength(2001);
  });

  test("a sparse matrix's entries may be in any order, and repeated ones are added", () => {
    const x = { rows: 1, cols: 2, rowPointers: [0, 3], colIndices: [1, 0, 1], values: [2, 7, 3] };
    expect(format(x)).toMatch(/\[0\] +7 +5$/);
  });

  test("a sparse matrix is printed without being written out", () => {
    expect(printed({ ...sparse({ a: [0, 3], b: [1, 0] }), cols: 1e9, colNames: undefined }, { maxCols: 3 }))
      .toMatchInlineSnapshot(`
      "
      Sparse matrix of 2 rows × 1,000,000,000 columns, with 2 stored values

           [0]  [1]  [2]
      [0]    0    1    0
      [1]    3    0    0
      … and 999,999,997 more columns
      "
    `);
  });

  test("a vector runs on over lines, and a factor lists its levels", () => {
    expect(
      printed(
        Float64Array.from({ length: 500 }, (_, i) => i / 8),
        { maxRows: 5 },
      ),
    ).toMatchInlineSnapshot(`
      "
      0.000  0.125  0.250  0.375  0.500  0.625  0.750  0.875  1.000  1.125  1.250
      1.375  1.500  1.625  1.750
      … and 485 more values
      "
    `);
    expect(printed(factor(["low", null, "high"]))).toMatchInlineSnapshot(`
      "
       low  null  high
      Levels: high, low
      "
    `);
  });

  test("records and columns give the same table", () => {
    const records = [
      { gene: "CD3E", score: 12.5, pAdj: 0 },
      { gene: "LYZ", score: -3, pAdj: 0.04 },
    ];
    expect(printed(records)).toMatchInlineSnapshot(`
      "
      gene  score      pAdj
      CD3E   12.5  < 1e-300
      LYZ    -3.0      0.04
      "
    `);
    expect(format({ gene: factor(["CD3E", "LYZ"]), score: [12.5, -3], pAdj: [0, 0.04] })).toBe(format(records));
  });

  test("a table that does not begin with labels has its rows' indices", () => {
    expect(format({ score: [7], gene: ["LYZ"] })).toBe("     score  gene\n[0]      7  LYZ");
  });

  test("control characters in names are spelt out", () => {
    expect(format({ "a\nb": ["\u001b[2J"] })).toBe("a\\u000ab\n\\u001b[2J");
  });

  test("empty and ragged data are printed as they are", () => {
    expect([[], {}, null, [[1, 2], [3]]].map((value) => format(value))).toEqual([
      "(empty)",
      "",
      "null",
      "     [0]  [1]\n[0]    1    2\n[1]    3",
    ]);
  });
});

describe("results", () => {
  test("a kind without a formatter is printed field by field, and then its warnings", () => {
    const result = { kind: "constructor", n: 3, d: [2, 1], u: matrix([[1, 0]]), warnings: ["It did not converge."] };
    expect(printed(result)).toMatchInlineSnapshot(`
      "
      constructor

      n: 3
      d: 2  1
      u:
             [0]  [1]
        [0]    1    0

      Warning: It did not converge.
      "
    `);
  });

  test("an object that holds itself is not followed for ever", () => {
    const cycle = { self: {} };
    cycle.self = cycle;
    expect(format(cycle)).toBe("self: self: self: an object");
  });

  test("a result without its fields, and a promise, are refused", () => {
    expectRefusal(() => format({ kind: "factor" }), "invalid-argument", /not whole/);
    expectRefusal(() => format(Promise.resolve(1)), "invalid-argument", /not awaited/);
  });
});
