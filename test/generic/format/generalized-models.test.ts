import { expect, test } from "vitest";
import { anova, firth, format, glm, glmNb, multinom, predict, roc } from "../../../src/index.js";
import { plots } from "../../models/generalized/data.js";

test("a GLM prints what R's summary does", () => {
  expect(format(glm("count ~ x + b", plots, { family: "quasipoisson" }))).toMatchInlineSnapshot(`
    "Generalized linear model: count ~ x + b
    Family: quasipoisson, link: log

    Coefficients:
                 Estimate  Std. Error  t value  Pr(>|t|)
    (Intercept)  1.526457     0.81341  1.87662   0.09331  .
    x            0.075249     0.14988  0.50206    0.6277
    bv           0.698910     1.17764  0.59348    0.5675
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Dispersion: 12.723 (estimated)
    Null deviance: 147.74 on 11 degrees of freedom
    Residual deviance: 105.31 on 9 degrees of freedom
    Converged after 5 iterations"
  `);
});

test("a negative binomial fit adds its theta", () => {
  expect(format(glmNb("count ~ x", plots))).toMatchInlineSnapshot(`
    "Generalized linear model: count ~ x
    Family: negative.binomial, link: log

    Coefficients:
                 Estimate  Std. Error  z value  Pr(>|z|)
    (Intercept)    1.3199    0.539555   2.4462   0.01444  *
    x              0.1708    0.071148   2.4006   0.01637  *
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Dispersion: 1 (fixed)
    Theta: 1.6371, standard error: 0.72868
    Null deviance: 17.567 on 11 degrees of freedom
    Residual deviance: 12.501 on 10 degrees of freedom
    AIC: 88.307
    Converged after 3 iterations"
  `);
});

test("an analysis of deviance is R's table", () => {
  expect(format(anova(glm("count ~ a * b", plots, { family: "poisson" })))).toMatchInlineSnapshot(`
    "Analysis of deviance of count (type 1 tests)

         Df  Deviance  Resid. Df  Resid. Dev   Pr(>Chi)
    a     2    58.497          9      89.239  1.983e-13  ***
    b     1    48.370          8      40.869   3.53e-12  ***
    a:b   2    15.253          6      25.616  0.0004874  ***
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Warning: The counts vary 4.06 times as much as the model allows, so its p-values are too small. Set family to "quasipoisson"."
  `);
});

test("a multinomial fit and its predictions are printed by level", () => {
  const fit = multinom("a ~ count", plots);
  expect(format(fit)).toMatchInlineSnapshot(`
    "Multinomial logistic model: a ~ count
    Baseline level: p

    Coefficients:
                    Estimate  Std. Error  z value  Pr(>|z|)
    q:(Intercept)   2.152371     1.48708   1.4474    0.1478
    q:count        -0.202538     0.14697  -1.3781    0.1682
    r:(Intercept)   1.350412     1.30010   1.0387    0.2989
    r:count        -0.089576     0.07970  -1.1239     0.261

    Residual deviance: 21.346
    AIC: 29.346"
  `);
  expect(format(predict(fit, { count: [1, 20] }))).toMatchInlineSnapshot(`
    "          p         q        r
    q  0.086536  0.608133  0.30533
    p  0.557685  0.083547  0.35877"
  `);
});

test("Firth's fit prints its profile limits", () => {
  expect(format(firth("on ~ x", plots))).toMatchInlineSnapshot(`
    "Firth's logistic model: on ~ x

                 Estimate  Std. Error  Lower 95%  Upper 95%    Chisq  Pr(>Chi)
    (Intercept)  -0.75867     1.15450   -3.32476    1.47307  0.44485    0.5048
    x             0.11672     0.15652   -0.18338    0.46246  0.57550    0.4481

    Limits and tests by the profile penalised likelihood of 12 observations"
  `);
});

test("a ROC curve prints its classes and its area", () => {
  expect(format(roc(plots.on, plots.count))).toMatchInlineSnapshot(`
    "ROC curve: 6 controls (0) < 6 cases (1)

    Area under the curve: 0.69444
    95% confidence interval (DeLong): [0.3696, 1.0000]
    Best threshold (youden): 2.5, with sensitivity 100% and specificity 33.333%"
  `);
});
