import { expect, test } from "vitest";
import { anova, aov, format, lm, manova, nls, predict, tukeyHSD } from "../../../src/index.js";
import { toy } from "../../models/data.js";

test("a linear model shows what R's summary does", () => {
  expect(format(lm("y ~ a + x + I(2 * x)", { ...toy, x: toy.x.with(0, NaN) }))).toMatchInlineSnapshot(`
    "Linear model: y ~ a + x + I(2 * x)

    Residuals:
        Min        1Q     Median       3Q     Max
    -1.4579  -0.52237  -0.017105  0.61118  1.3553

    Coefficients:
                 Estimate  Std. Error   t value  Pr(>|t|)
    (Intercept)   0.60526     1.07361   0.56376    0.5905
    aq            0.52237     0.87756   0.59525    0.5704
    ar            1.60789     0.88390   1.81909    0.1117
    x             1.12105     0.11034  10.15964  1.927e-5  ***
    I(2 * x)          NaN         NaN       NaN       NaN
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Residual standard error: 1.145 on 7 degrees of freedom
    Multiple R-squared: 0.93673, Adjusted R-squared: 0.90962
    F-statistic: 34.547 on 3 and 7 DF, p-value = 0.0001446
    1 observation omitted as incomplete

    Warning: Not estimated, because earlier columns of the design determine them: I(2 * x)."
  `);
});

test("an analysis of variance leaves the residuals' test blank", () => {
  expect(format(aov("y ~ x + a", toy))).toMatchInlineSnapshot(`
    "Analysis of variance: y ~ x + a

               Df    Sum Sq   Mean Sq   F value    Pr(>F)
    x           1  165.4157  165.4157  129.0152  3.255e-6  ***
    a           2    3.7839    1.8919    1.4756    0.2848
    Residuals   8   10.2571    1.2821
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
  `);
  expect(format(anova(lm("y ~ x + a", toy), { type: 2 }))).toMatch(/^Analysis of variance of y \(type 2 tests\)/);
});

test("each stratum has its own table", () => {
  expect(format(aov("y ~ x + Error(a)", toy))).toMatchInlineSnapshot(`
    "Analysis of variance: y ~ x + Error(a)

    Error: a
               Df  Sum Sq  Mean Sq  F value  Pr(>F)
    x           1  3.3800   3.3800  0.91806  0.5136
    Residuals   1  3.6817   3.6817

    Error: Within
               Df   Sum Sq   Mean Sq  F value    Pr(>F)
    x           1  162.138  162.1379   126.46  3.511e-6  ***
    Residuals   8   10.257    1.2821
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1"
  `);
});

test("Tukey's comparisons stand under their term", () => {
  expect(format(tukeyHSD(aov("y ~ a", toy)))).toMatchInlineSnapshot(`
    "Tukey multiple comparisons of means, 95% family-wise confidence level

    a     diff    lower    upper   p adj
    q-p  1.300  -7.3406   9.9406  0.9083
    r-p  1.825  -6.8156  10.4656  0.8289
    r-q  0.525  -8.1156   9.1656  0.9843"
  `);
});

test("a multivariate table names its statistic", () => {
  expect(format(manova("cbind(y, z) ~ a", toy, { test: "Wilks" }))).toMatchInlineSnapshot(`
    "Multivariate analysis of variance: cbind(y, z) ~ a

               Df    Wilks  approx F  num Df  den Df  Pr(>F)
    a           2  0.85278   0.33153       4      16  0.8527
    Residuals   9"
  `);
});

test("a curve shows its parameters", () => {
  expect(format(nls("y ~ p * x^q", toy, { start: { p: 1, q: 1 } }))).toMatchInlineSnapshot(`
    "Nonlinear model: y ~ p * x^q

    Coefficients:
       Estimate  Std. Error  t value   Pr(>|t|)
    p   2.07678    0.442181   4.6967  0.0008458  ***
    q   0.77867    0.098164   7.9324   1.268e-5  ***
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Residual standard error: 1.2483 on 10 degrees of freedom
    Converged after 11 steps"
  `);
});

test("predictions are a table", () => {
  expect(format(predict(lm("y ~ x", toy), { x: [2, 20] }, { interval: "confidence" }))).toMatchInlineSnapshot(`
    "    fit      se    lower   upper
     3.8768  0.5620   2.6246   5.129
    23.2362  1.3808  20.1597  26.313"
  `);
});
