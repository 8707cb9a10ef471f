import { expect, test } from "vitest";
import { format, lmer } from "../../../src/index.js";
import { trial } from "../../models/mixed/data.js";

test("a mixed model shows what R's summary does", () => {
  expect(format(lmer("y ~ x + (x | g) + (1 | h)", trial), { digits: 4 })).toMatchInlineSnapshot(`
    "Linear mixed model fit by REML; t-tests use Satterthwaite's method
    Formula: y ~ x + (x | g) + (1 | h)

    REML criterion at convergence: 333.5

    Scaled residuals:
       Min     1Q   Median      3Q   Max
    -2.028  -0.69  0.05522  0.6162  1.66

    Random effects:
    Groups    Name         Variance  Std.Dev.  Corr
    g         (Intercept)   27.3659     5.231
              x              0.3365     0.580  0.38
    h         (Intercept)   65.4136     8.088
    Residual                 6.4907     2.548
    Number of obs: 60, groups: g, 8; h, 4

    Fixed effects:
                 Estimate  Std. Error     df  t value  Pr(>|t|)
    (Intercept)    19.884       4.493  4.390    4.426   0.00928  **
    x               2.283       0.232  6.977    9.840   2.43e-5  ***
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Correlation of fixed effects:
       (Intercept)
    x        0.082"
  `);
});

test("a fit by maximum likelihood shows its criteria, and each grouping once", () => {
  const fit = lmer("y ~ x + offset(w) + (x || g)", trial, { weights: trial.map(({ w }) => w), reml: false });
  expect(format(fit, { digits: 4 })).toMatchInlineSnapshot(`
    "Linear mixed model fit by maximum likelihood; t-tests use Satterthwaite's method
    Formula: y ~ x + offset(w) + (x || g)

      AIC    BIC  logLik  -2*log(L)  df.resid
    445.5  455.9  -217.7      435.5        55

    Scaled residuals:
       Min       1Q    Median      3Q   Max
    -1.743  -0.6889  -0.08932  0.8298  2.05

    Random effects:
    Groups    Name         Variance  Std.Dev.
    g         (Intercept)    20.823    4.5632
    g.1       x               0.493    0.7021
    Residual                115.391   10.7420
    Number of obs: 60, groups: g, 8

    Fixed effects:
                 Estimate  Std. Error     df  t value  Pr(>|t|)
    (Intercept)     17.73      2.4716  10.24    7.172   2.66e-5  ***
    x                2.18      0.4029  10.97    5.409  0.000216  ***
    Signif. codes: 0 '***' 0.001 '**' 0.01 '*' 0.05 '.' 0.1 ' ' 1

    Correlation of fixed effects:
       (Intercept)
    x       -0.504"
  `);
});
