import { describe, expect, test } from "vitest";
import { drawLayeredNormal } from "../../src/distributions/draw.js";
import { CountSampler } from "../../src/distributions/draw-counts.js";
import { smallUrns } from "../../src/distributions/small-urns.js";
import { createRng, pnorm, sample } from "../../src/index.js";
import { functionsOf } from "./members.js";

const SET = {
  pois: ({ lambda }) => new CountSampler().poisson(lambda),
  binom: ({ size, prob }) => new CountSampler().binomial(size, prob),
  hyper: ({ m, n, k }) => new CountSampler().hypergeometric(m, n, k),
};

const streamOf = (...values) => ({ uniform: () => values.shift() });

describe("rejection", () => {
  const members = [
    ...[20.01, 21, 37.5, 900, 9999].map((lambda) => ["pois", { lambda }]),
    ...[41, 42, 75, 3001].map((size) => ["binom", { size, prob: 0.5 }]),
    ["binom", { size: 101, prob: 0.8 }],
    ["hyper", { m: 41, n: 41, k: 41 }],
    ["hyper", { m: 43, n: 4000, k: 2000 }],
    ["hyper", { m: 900, n: 300, k: 1100 }],
    ["hyper", { m: 5000, n: 7000, k: 3000 }],
  ];

  // A point (across, up) stands for the count that it is mapped to. So a count's chance is the area that is accepted for it.
  test.each(members)("%s %o accepts each count in proportion to its mass, far into both tails", (name, parameters) => {
    const sampler = SET[name](parameters);
    const { d } = functionsOf(name, parameters);
    const countAt = (across, up) => sampler.propose(streamOf(across, up));
    const lastWhere = (holds) => {
      let low = 0;
      for (let step = 0.5; step > 1e-15; step /= 2) if (holds(low + step)) low += step;
      return low;
    };
    const shares = [-4, -2.5, -1.5, -1, 0, 0.7, 1.4, 2, 3.5, 4.4].map((z) => {
      const count = Math.round(sampler.mean + z * sampler.sd);
      const [from, to] = [count, count + 1].map((edge) =>
        lastWhere((across) => {
          const found = countAt(across, 1e-300);
          return found < 0 ? across < 0.5 : found < edge;
        }),
      );
      // Simpson's rule, just inside the count's stretch.
      const heights = [1e-6, 0.25, 0.5, 0.75, 1 - 1e-6].map((at) =>
        lastWhere((up) => countAt(from + at * (to - from), up) >= 0),
      );
      const area = ((to - from) * (heights[0] + 4 * heights[1] + 2 * heights[2] + 4 * heights[3] + heights[4])) / 12;
      return area / d(sampler.origin + sampler.direction * count);
    });
    for (const share of shares) expect(share / shares[0]).toBeCloseTo(1, 3);
  });
});

test.each([
  ["pois", { lambda: 19.5 }],
  ["binom", { size: 40, prob: 0.5 }],
  ["binom", { size: 1e12, prob: 1e-12 }],
  ["hyper", { m: 40, n: 40, k: 40 }],
  ["hyper", { m: 300, n: 1e9, k: 2e7 }],
])("%s %o, with a small mean, inverts the distribution function", (name, parameters) => {
  const chances = [1e-9, 1e-4, 0.3, 0.77, 1 - 1e-4, 1 - 1e-9];
  const sampler = SET[name](parameters);
  expect(chances.map((chance) => sampler.invert(chance))).toEqual([...functionsOf(name, parameters).q(chances)]);
});

test.each([
  ["pois", { lambda: 4 }],
  ["binom", { size: 30, prob: 0.9 }],
  ["hyper", { m: 30, n: 7, k: 20 }],
  ["binom", { size: 900, prob: 0.4 }],
])("r%s %o gives the same draws one at a time as all at once", (name, parameters) => {
  const { r } = functionsOf(name, parameters);
  const rng = createRng(1);
  expect(Float64Array.from({ length: 600 }, () => r(1, { rng })[0])).toEqual(r(600, { rng: createRng(1) }));
});

test("the ziggurat's values are normal, in the body and past the start of its tail", () => {
  const rng = createRng(1);
  const count = 1e6;
  const cuts = [-4, -3.5, -2.5, -1, -0.2, 0, 0.1, 1.5, 3, 3.44, 4];
  const below = cuts.map(() => 0);
  for (let i = 0; i < count; i++) {
    const z = drawLayeredNormal(rng);
    for (let cut = cuts.length - 1; cut >= 0 && z < cuts[cut]; cut--) below[cut]++;
  }
  for (const [cut, chance] of pnorm(cuts).entries()) {
    expect(Math.abs(below[cut] - count * chance)).toBeLessThan(4 * Math.sqrt(count * chance * (1 - chance)));
  }
});

test("every small urn gives only the counts that it can, with the right mean", () => {
  const rng = createRng(1);
  for (let urn = 0; urn < 125; urn++) {
    const [m, n] = [urn % 5, Math.floor(urn / 5) % 5];
    const k = Math.min(2 * Math.floor(urn / 25), m + n);
    const { d, r } = functionsOf("hyper", { m, n, k });
    const draws = r(200, { rng });
    expect(Math.min(...d(draws))).toBeGreaterThan(0);
    expect(Math.abs(draws.reduce((a, b) => a + b) / 200 - (k * m) / (m + n || 1))).toBeLessThan(0.25);
  }
});

test("a weighted draw is the first value whose running total reaches the uniform one", () => {
  const prob = [0, 5, 0, 0, 1e-3, 2, 0, 9, 0];
  const totals = prob.map((_, at) => prob.slice(0, at + 1).reduce((a, b) => a + b));
  for (const chance of [1e-9, 0.2, 0.3125, 0.4, 0.44, 1 - 1e-9]) {
    const [drawn] = sample([...prob.keys()], { size: 1, replace: true, prob, rng: streamOf(chance, 0.5) });
    expect(drawn).toBe(totals.findIndex((total) => total >= chance * totals[8]));
  }
});

test.each([
  [0, 5, 3],
  [4, 4, 8],
  [3, 9, 10],
  [200, 30, 100],
  [3000, 5000, 4000],
])("an urn of %i and %i balls, with %i drawn, gives each count for its share of the uniform values", (m, n, k) => {
  const draw = smallUrns(m + n);
  const slices = 20_000;
  const shares = new Float64Array(k + 1);
  for (let slice = 0; slice < slices; slice++) shares[draw(streamOf((slice + 0.5) / slices), m, n, k)] += 1 / slices;
  const masses = functionsOf("hyper", { m, n, k }).d([...shares.keys()]);
  expect(Math.max(...shares.map((share, count) => Math.abs(share - masses[count])))).toBeLessThan(1.01 / slices);
});
