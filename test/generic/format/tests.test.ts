import { expect, test } from "vitest";
import {
  chisqTest,
  cohensD,
  fisherTest,
  format,
  ksTest,
  oddsRatio,
  pairwiseTTest,
  pnorm,
  powerTTest,
  tTest,
  varTest,
  wilcoxTest,
} from "../../../src/index.js";

const before = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
const after = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
const counts = [
  [23, 7],
  [5, 15],
];

test("a test prints its statistic, hypothesis, interval and estimates", () => {
  expect(format(tTest(before, after))).toMatchInlineSnapshot(`
    "Welch Two Sample t-test

    t = -1.8608, df = 17.776, p-value = 0.07939
    Alternative hypothesis: true difference in means is not equal to 0
    95% confidence interval: [-3.36548, 0.20548]
    Estimates: mean of x = 0.75, mean of y = 2.33"
  `);
});

test("an F test prints both degrees of freedom, and what was omitted", () => {
  expect(format(varTest([...before, NaN], after, { alternative: "less" }))).toMatchInlineSnapshot(`
    "F test to compare two variances

    F = 0.79834, num df = 9, denom df = 9, p-value = 0.3714
    Alternative hypothesis: true ratio of variances is less than 1
    95% confidence interval: [0.0000, 2.5378]
    Estimate: ratio of variances = 0.79834
    1 observation omitted as incomplete"
  `);
});

test("a test prints only the parts that it has", () => {
  expect(format(fisherTest(counts))).toMatchInlineSnapshot(`
    "Fisher's Exact Test for Count Data

    p-value = 0.0004576
    Alternative hypothesis: true odds ratio is not equal to 1
    95% confidence interval: [2.2536, 46.0948]
    Estimate: odds ratio = 9.3141"
  `);
  expect(
    format(
      chisqTest([
        [3, 1],
        [1, 3],
      ]),
    ),
  ).toMatchInlineSnapshot(`
    "Pearson's Chi-squared test with Yates' continuity correction

    X-squared = 0.5, df = 1, p-value = 0.4795

    Warning: An expected count is below 5, so the chi-squared approximation may be poor."
  `);
  expect(format(wilcoxTest(before, after))).toMatchInlineSnapshot(`
    "Wilcoxon rank sum test with continuity correction

    W = 25.5, p-value = 0.06933
    Alternative hypothesis: true location shift is not equal to 0

    Warning: There are ties, so the test is approximate and not exact."
  `);
  const sample = [0.61, 0.29, 0.06, 0.59, -1.73, -0.74, 0.51, -0.56, 0.39, 1.64];
  expect(format(ksTest(sample, pnorm, { alternative: "less" }))).toMatchInlineSnapshot(`
    "Exact one-sample Kolmogorov-Smirnov test

    D^- = 0.22392, p-value = 0.3197
    Alternative hypothesis: true difference in distribution functions is less than 0"
  `);
});

test("pairwise tests print their lower triangle", () => {
  const values = [1.1, 2.3, 3.2, 4.8, 5.1, 2.5, 2.9, 4.9, 5.2, 7.1, 4.4, 6.1, 5.8, 9.3, 8];
  expect(format(pairwiseTTest(values, [..."aaaaabbbbbccccc"]))).toMatchInlineSnapshot(`
    "Pairwise comparisons by t tests with pooled SD

             a       b
    b   0.3128
    c  0.03617  0.1634

    P-value adjustment: holm"
  `);
});

test("a power calculation prints its design", () => {
  expect(format(powerTTest({ delta: 0.5, power: 0.9 }))).toMatchInlineSnapshot(`
    "Two-sample t test power calculation

              n = 85.031
          delta = 0.5
             sd = 1
       sigLevel = 0.05
          power = 0.9
    alternative = two.sided

    n is the size of each group."
  `);
});

test("an effect size prints its interval", () => {
  expect(format(cohensD(before, after))).toMatchInlineSnapshot(`
    "Cohen's d = -0.83218
    95% confidence interval: [-1.73882, 0.09545]"
  `);
  expect(format(oddsRatio(counts))).toMatchInlineSnapshot(`
    "Odds ratio = 9.8571
    95% confidence interval: [2.6354, 36.8685]"
  `);
});
