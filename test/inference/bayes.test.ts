import { describe, expect, test } from "vitest";
import { cor, mcmc, posteriorBeta, posteriorGamma, posteriorNormal } from "../../src/index.js";
import { mixingOf } from "../../src/inference/bayes/diagnostics.js";
import { expectRefusal } from "../support/checks.js";
import { normals } from "../support/data.js";

describe("conjugate posteriors", () => {
  test("updating twice is updating once with all the data", () => {
    const prior = { sd: 2, priorMean: 1, priorSd: 3 };
    const first = posteriorNormal([4, 6], prior);
    const second = posteriorNormal([9], { sd: 2, priorMean: first.mean, priorSd: first.sd });
    const together = posteriorNormal([4, 6, 9], prior);
    expect(second.mean).toBeCloseTo(together.mean, 13);
    expect(second.sd).toBeCloseTo(together.sd, 13);
  });

  test("the default priors are flat", () => {
    expect(posteriorNormal([1, 2, null, 3, 6], { sd: 4 })).toMatchObject({ mean: 3, sd: 2, n: 4, omitted: 1 });
    expect(posteriorBeta(0, 0, { level: 0.5 }).credibleInterval).toEqual([
      expect.closeTo(0.25, 12),
      expect.closeTo(0.75, 12),
    ]);
    expect(posteriorGamma([1, 2])).toMatchObject({ shape: 4, rate: 2, mean: 2, sd: 1 });
  });

  test("impossible data are refused", () => {
    expectRefusal(() => posteriorBeta(5, 4), "invalid-argument", /successes .* at most 4/);
    expectRefusal(() => posteriorGamma([null, 1, 2.5]), "invalid-argument", /counts\[2\]/);
    expectRefusal(() => posteriorNormal([1]), "invalid-option", /sd must be/);
  });
});

describe("mcmc", () => {
  const normal = ([x]) => (-x * x) / 2;

  test("it learns scales 13 orders apart and a correlation of 0.999999, from a far start", () => {
    const r = 0.999999;
    const logDensity = ([x, y]) => {
      const [a, b] = [(x - 5e6) / 1e6, (y - 1e-3) / 1e-7];
      return -(a * a - 2 * r * a * b + b * b) / (2 * (1 - r * r));
    };
    const { mean, sd, draws, effectiveSize, warnings } = mcmc(logDensity, [0, 0]);
    const errors = [
      (mean[0] - 5e6) / 1e6,
      (mean[1] - 1e-3) / 1e-7,
      sd[0] / 1e6 - 1,
      sd[1] / 1e-7 - 1,
      (1 - cor(draws).data[1]) / (1 - r) - 1,
    ];
    expect(Math.max(...errors.map(Math.abs))).toBeLessThan(0.1);
    expect(Math.min(...effectiveSize)).toBeGreaterThan(2000);
    expect(warnings).toEqual([]);
  });

  test("it agrees with a conjugate posterior, and says where the density was NaN", () => {
    const exact = posteriorBeta(2, 20);
    const { mean, credibleInterval, warnings } = mcmc(([p]) => 2 * Math.log(p) + 18 * Math.log(1 - p), [0.5], {
      draws: 3000,
    });
    expect([mean[0], ...credibleInterval[0]]).toEqual(
      [exact.mean, ...exact.credibleInterval].map((value) => expect.closeTo(value, 1.8)),
    );
    expect(warnings).toEqual([expect.stringMatching(/was NaN/)]);
  });

  test("chains in different modes are warned of", () => {
    const { warnings } = mcmc(([x]) => -8 * (Math.abs(x) - 8) ** 2, { mu: [-8, 8] }, { draws: 200, warmup: 200 });
    expect(warnings).toEqual([expect.stringMatching(/not mixed.*"mu"/), expect.stringMatching(/effective size/)]);
  });

  test("a seed repeats the draws, and progress reaches its total", () => {
    const reports = [];
    const options = { draws: 10, warmup: 77, chains: 2 };
    expect(mcmc(normal, [0], { ...options, onProgress: (report) => reports.push(report) })).toEqual(
      mcmc(normal, [0], options),
    );
    expect(reports.at(-1)).toEqual({ step: "mcmc", done: 174, total: 174 });
  });

  test("what is no distribution is refused, not run for ever", () => {
    expectRefusal(() => mcmc(normal, [0, 0]), "no-convergence", /does not fall off along parameter 1/);
    expectRefusal(() => mcmc(() => -Infinity, [0]), "invalid-argument", /at the start, \[0\]/);
    expectRefusal(() => mcmc(() => undefined, [0]), "invalid-argument", /returned undefined/);
    expectRefusal(() => mcmc(normal, [0], { names: ["a", "b"] }), "shape-mismatch", /names has 2/);
  });
});

describe("diagnostics", () => {
  test.each([
    [0, 4000],
    [0.8, 20000],
    [0.997, 100000],
  ])("the effective size at autocorrelation %d is the theory's", (phi, n) => {
    const noise = normals(3);
    let state = 0;
    const draws = Float64Array.from({ length: n }, () => (state = phi * state + noise()));
    expect(mixingOf(draws, 2).effectiveSize / ((n * (1 - phi)) / (1 + phi))).toBeCloseTo(1, 0.3);
  });

  test("R-hat sees a drift within one chain, and chains that differ only in spread", () => {
    const noise = normals(1);
    const rHat = (chains, draw) =>
      mixingOf(
        Float64Array.from({ length: 2000 }, (_, i) => draw(i)),
        chains,
      ).rHat;
    expect(rHat(2, noise)).toBeLessThan(1.01);
    expect(rHat(1, (i) => noise() + i / 1000)).toBeGreaterThan(1.1);
    expect(rHat(2, (i) => noise() * (i < 1000 ? 1 : 3))).toBeGreaterThan(1.1);
  });
});
