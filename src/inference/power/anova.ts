// Scheffé (1959), "The analysis of variance", section 2.8, by the noncentral F distribution.
import { readOptions, type Rules } from "../../core/index.js";
import { fQuantile, noncentralFCdf } from "../../distributions/index.js";
import { type PowerOptions, type PowerResult, powerRules, quantity, share, solveDesign } from "./solve.js";

export interface PowerAnovaTestOptions extends PowerOptions {
  /** The number of groups, at least 2. */
  groups?: number | null;
  /** The sample variance of the groups' true means. */
  betweenVar?: number | null;
  /** The variance within each group. */
  withinVar?: number | null;
}

export interface PowerAnovaTestResult extends PowerResult {
  groups: number;
  betweenVar: number;
  withinVar: number;
}

const POWER_ANOVA_TEST_OPTIONS = {
  groups: quantity({ min: 2 }),
  n: quantity({ above: 1 }),
  betweenVar: quantity({ min: 0 }),
  withinVar: quantity({ above: 0 }),
  ...powerRules(),
} satisfies Rules<PowerAnovaTestOptions>;

/**
 * The power of a balanced one-way analysis of variance, or whichever one of the other quantities gives a wanted power,
 * like R's `power.anova.test`.
 *
 * @example
 * powerAnovaTest({ groups: 4, betweenVar: 1, withinVar: 3, power: 0.8 }).n
 */
export function powerAnovaTest(options: PowerAnovaTestOptions): PowerAnovaTestResult {
  const design = solveDesign(
    "powerAnovaTest",
    readOptions("powerAnovaTest", options, POWER_ANOVA_TEST_OPTIONS),
    {
      groups: (x) => 2 + x,
      n: (x) => 1 + x,
      betweenVar: (x, { withinVar }) => x * withinVar,
      withinVar: (x, { betweenVar }) => betweenVar / x,
      sigLevel: share,
    },
    ({ groups, n, betweenVar, withinVar, sigLevel }) => {
      const dfBetween = groups - 1;
      const dfWithin = (n - 1) * groups;
      const critical = fQuantile(sigLevel, dfBetween, dfWithin, false);
      return noncentralFCdf(critical, dfBetween, dfWithin, (dfBetween * n * betweenVar) / withinVar, false);
    },
  );
  const method = "Balanced one-way analysis of variance power calculation";
  return { kind: "power", method, ...design, note: "n is the size of each group." };
}
