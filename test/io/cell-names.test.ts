import fc from "fast-check";
import { expect, test } from "vitest";
import {
  areDistinct,
  areSameNames,
  joinNames,
  keepNames,
  listNames,
  packNames,
  pickNames,
} from "../../src/io/counts/cell-names.js";

test("packed names are the list that they were made of, through joining, keeping and picking", () => {
  const names = fc.array(fc.string({ unit: "binary", maxLength: 3 }));
  fc.assert(
    fc.property(names, names, (first, second) => {
      const [all, packed] = [[...first, ...second], joinNames(packNames(first), packNames(second))];
      const even = all.filter((_, at) => at % 2 === 0);
      const kept = keepNames(
        packed,
        Uint8Array.from(all.keys(), (at) => 1 - (at % 2)),
        even.length,
      );
      expect([listNames(packed), listNames(kept)]).toEqual([all, even]);
      expect(listNames(pickNames(kept, [...even.keys()].slice(1)))).toEqual(even.slice(1));
      expect(areSameNames(packed, even)).toBe(all.length < 2);
      expect(areDistinct(packed)).toBe(new Set(all).size === all.length);
    }),
    { seed: 1 },
  );
});

test("many barcodes that differ in a letter are told apart, and one that comes twice is found", () => {
  const barcodes = Array.from({ length: 4 ** 9 }, (_, at) => `${at.toString(4).padStart(16, "A")}-1`);
  expect(listNames(packNames(barcodes))[4 ** 9 - 1]).toBe(barcodes.at(-1));
  expect([areDistinct(barcodes), areDistinct([...barcodes, barcodes[5000]])]).toEqual([true, false]);
});
