// Cohen (1988), "Statistical power analysis for the behavioral sciences", by the noncentral t distribution.
import { is, readOptions, type Rules } from "../../core/index.js";
import { noncentralTCdf, tQuantile } from "../../distributions/index.js";
import {
  type PowerResult,
  powerRules,
  quantity,
  share,
  type SidedPowerOptions,
  sideRules,
  solveDesign,
} from "./solve.js";

export interface PowerTTestOptions extends SidedPowerOptions {
  /** The true difference in means. */
  delta?: number | null;
  /** The standard deviation, of the differences if paired. By default 1; pass `null` to solve for it. */
  sd?: number | null;
  /** The design: two independent groups (the default), one sample, or pairs. */
  type?: "two.sample" | "one.sample" | "paired";
}

export interface PowerTTestResult extends PowerResult {
  delta: number;
  sd: number;
  type: keyof typeof TYPES;
  strict: boolean;
}

const POWER_T_TEST_OPTIONS = {
  n: quantity({ above: 1 }),
  delta: quantity(),
  sd: quantity({ above: 0 }).or(1),
  ...powerRules(),
  type: is.oneOf("two.sample", "one.sample", "paired").or("two.sample"),
  ...sideRules(),
} satisfies Rules<PowerTTestOptions>;

const TYPES = {
  "two.sample": { samples: 2, title: "Two-sample", note: "n is the size of each group." },
  "one.sample": { samples: 1, title: "One-sample", note: "n is the size of the sample." },
  paired: { samples: 1, title: "Paired", note: "n is the number of pairs, and sd is that of their differences." },
};

/**
 * The power of a t-test, or whichever one of `n`, `delta`, `sd` and `sigLevel` gives a wanted power, like R's
 * `power.t.test`.
 *
 * @example
 * powerTTest({ delta: 0.5, power: 0.9 }).n
 */
export function powerTTest(options: PowerTTestOptions): PowerTTestResult {
  const { type, alternative, strict, ...given } = readOptions("powerTTest", options, POWER_T_TEST_OPTIONS);
  const { samples, title, note } = TYPES[type];
  const isTwoSided = alternative === "two.sided";
  if (isTwoSided && given.delta !== null) given.delta = Math.abs(given.delta);

  const design = solveDesign(
    "powerTTest",
    given,
    { n: (x) => 1 + x, delta: (x, { sd }) => x * sd, sd: (x, { delta }) => Math.abs(delta) / x, sigLevel: share },
    ({ n, delta, sd, sigLevel }) => {
      const df = (n - 1) * samples;
      const ncp = (Math.sqrt(n / samples) * delta) / sd;
      const critical = tQuantile(isTwoSided ? sigLevel / 2 : sigLevel, df, false);
      const wrongSide = strict && isTwoSided ? noncentralTCdf(-critical, df, ncp) : 0;
      return noncentralTCdf(critical, df, ncp, false) + wrongSide;
    },
  );
  return { kind: "power", method: `${title} t test power calculation`, ...design, type, alternative, strict, note };
}
