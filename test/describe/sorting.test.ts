import { expect, test } from "vitest";
import { orderOf, sortPartly } from "../../src/describe/numerics/sorting.js";
import { uniforms } from "../support/data.js";

const uniform = uniforms(1);
const PATTERNS = {
  random: uniform,
  tied: () => [-Infinity, 0, 0, 1, Infinity][Math.floor(5 * uniform())],
  "signed zeros and tiny": () => [-0, 0, 5e-324, -5e-324, -1e-310][Math.floor(5 * uniform())],
  "close, of either sign": () => (uniform() < 0.5 ? -1 : 1) * (1e9 + 1000 * uniform()),
  "widely scattered": () => (uniform() - 0.5) * 10 ** (600 * uniform() - 300),
  constant: () => 3,
  falling: (i) => -i,
  "rising, then falling": (i, n) => Math.min(i, n - i),
};
const samples = (pattern) =>
  [0, 1, 12, 49, 50, 97, 4300].map((n) => Float64Array.from({ length: n }, (_, i) => PATTERNS[pattern](i, n)));

test.each(Object.keys(PATTERNS))("the order of %s values is that of a stable sort, without the missing", (pattern) => {
  for (const sample of samples(pattern)) {
    const values = sample.map((value, i) => (i % 50 === 20 ? NaN : value));
    const present = [...values.keys()].filter((i) => !Number.isNaN(values[i]));
    expect([...orderOf(values).order]).toEqual(present.sort((a, b) => values[a] - values[b] || 0));
  }
});

test.each(Object.keys(PATTERNS))("a partial sort of %s values settles the places asked for", (pattern) => {
  for (const values of samples(pattern).slice(1)) {
    const sorted = values.toSorted();
    const places = [0.5, 0, 0.999, 0.3].map((share) => Math.floor(share * values.length));
    sortPartly(values, places);
    expect(places.map((place) => values[place] + 0)).toEqual(places.map((place) => sorted[place] + 0));
    expect(values.sort()).toEqual(sorted);
  }
});
