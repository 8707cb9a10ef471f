# Marginal means, their contrasts, and tests of repeated measures. Run from the conformance folder: Rscript fresh/contrasts.R
source("fresh/draw.R")

# These calls differ too much from R's to be respelled, so each draws its `js` too.
respell <- function(call, drawn) drawn$js
default_shape <- identity
json <- function(x) toJSON(x, auto_unbox = TRUE)

# An unbalanced study, at times with empty cells. Each cage has one level of a.
study <- function(n = size(30, 90), respond = function(eta) signif(exp(eta + rnorm(n, 0, 0.5)), 6)) {
  d <- data.frame(x = round(rnorm(n), 3), z = signif(rlnorm(n, 0, 0.5), 4), a = labels_of(n, size(2, 5)), b = toupper(labels_of(n, size(2, 3))),
    t = sample(3, n, TRUE), w = sample(4, n, TRUE), s = paste0("s", sample(size(6, 12), n, TRUE)))
  d$cage <- paste0(d$a, sample(size(2, 3), n, TRUE))
  d$y <- respond(0.3 * d$x + rnorm(5, 0, 0.4)[factor(d$a)] + rnorm(12, 0, 0.6)[factor(d$s)] + rnorm(12, 0, 0.3)[factor(d$s)] * d$x + rnorm(15, 0, 0.4)[factor(d$cage)])
  d$x <- gaps(d$x)
  d
}
some_terms <- function() paste(c(pick("a + b", "b + a", "a * b", "a * b", "0 + a + b", "a * x + b", "b * factor(t) + a"),
  pick(NULL, "x", "log(z)", "poly(z, 2)", "scale(z):b", "x + I(x^2)", "offset(log(z))")), collapse = " + ")

# A model, as R's call and as ours.
model <- function(fn, formula, family = NULL, weighted = FALSE) {
  r <- sprintf("%s(%s, data = d%s%s)", switch(fn, glmNb = "MASS::glm.nb", lmer = "lmerTest::lmer", fn), formula,
    if (is.null(family)) "" else sprintf(", family = %s, control = list(epsilon = 1e-13, maxit = 100)", family), if (weighted) ", weights = w" else "")
  options <- c(if (!is.null(family)) sprintf('family: "%s"', family), if (weighted) "weights: d.w")
  list(r = str2lang(r), js = sprintf('%s("%s", d, { %s })', fn, formula, toString(options)))
}

# Covariates are at their means even where they have two values, and an estimated dispersion has its degrees of freedom.
marginal <- function(fit, d, factors, by, type) {
  more <- if (inherits(fit, "merMod")) list(lmer.df = "satterthwaite") else if (inherits(fit, "glm") && grepl("quasi|Gamma", fit$family$family)) list(df = fit$df.residual)
  do.call(emmeans::emmeans, c(list(fit, factors, by = by, type = type, cov.keep = character(0)), more))
}
estimates <- function(table) {
  at <- match("SE", names(table))
  limits <- grep("\\.CL$|[LU]CL$", names(table))
  data.frame(estimate = table[[at - 1]], stdError = table$SE, df = replace(table$df, is.na(table$SE), NA), lower = table[[limits[1]]], upper = table[[limits[2]]])
}
means_of <- function(...) list(means = records(estimates(as.data.frame(summary(marginal(...))))))
compared <- function(means, method, adjust) {
  count <- length(means@levels[[1]])
  pairs <- if (method == "control") rbind(1, 2:count) else combn(count, 2)
  weights <- lapply(seq_len(ncol(pairs)), function(k) replace(numeric(count), pairs[, k], c(-1, 1)))
  table <- as.data.frame(summary(emmeans::contrast(means, setNames(weights, seq_along(weights))), infer = TRUE, adjust = if (adjust == "tukey") "none" else adjust))
  rows <- cbind(estimates(table), pAdj = table$p.value)
  # R's Tukey is for its own order of pairs, which has the other sign.
  if (adjust == "tukey") rows <- cbind(rows[1:3], pAdj = as.data.frame(summary(pairs(means)))$p.value)
  list(comparisons = records(rows))
}

marginals <- function(name, ..., tol, unless = FALSE) {
  shared <- substitute(alist(..., by = pick(NULL, NULL, "b"), type = pick("link", "response"),
    means = sprintf('emmeans(%s, "a", %s)', fit$js, json(c(list(type = type), if (!is.null(by)) list(by = by))))))
  unless <- substitute(unless)
  run <- function(kind, r, more, ...) eval(as.call(c(quote(draw), paste0(kind, "-", name), r, eval(shared), more, list(...))))
  run("emmeans", quote(means_of(.(fit$r), d, "a", .(by), .(type))), alist(js = means), tol = tol, abs = tol, unless = unless)
  # With an empty cell, R counts the means of a family otherwise. It gives no ratios of y + 1.
  # It may also miss that a mean is not determined, and give a difference of 1e13.
  unless <- bquote(.(unless) || anyNA(unlist(result)) || any(abs(sapply(result$comparisons, `[[`, "stdError")) > 1e9) || type == "response" && grepl("log(y + 1)", fit$js, fixed = TRUE))
  comparing <- quote(compared(marginal(.(fit$r), d, "a", .(by), .(type)), .(method), .(adjust)))
  js <- alist(js = sprintf('contrast(%s, "%s", { adjust: "%s" })', means, method, adjust))
  run("pairs", comparing, c(alist(method = "pairwise", adjust = pick("tukey", "tukey", "sidak", "holm", "bonferroni", "none")), js), tol = max(tol, 1e-5), abs = max(tol, 1e-5), unless = unless)
  # R's multivariate t is random and good to about three digits, and takes one whole df for a family.
  run("dunnett", comparing, c(alist(method = "control", adjust = "mvt"), js), tol = 0.02, abs = 0.005, unless = bquote(.(unless) || .(name) == "lmer" && min(sapply(result$comparisons, `[[`, "df")) < 30))
}
marginals("lm", d = study(), fit = model("lm", paste(pick("y", "log(y)", "log2(y)", "sqrt(y)", "log(y + 1)"), "~", some_terms()), weighted = flip(0.3)), tol = 1e-7)
marginals("nested", d = study(90), fit = model("lm", pick("y ~ a + cage + b", "y ~ b + a / cage", "y ~ a * b + cage + x")), tol = 1e-7)
marginals("counts", d = study(respond = function(eta) rpois(length(eta), exp(eta + 2))), fit = model("glm", paste("y ~", some_terms()), pick("poisson", "quasipoisson")), tol = 1e-5)
marginals("binomial", d = study(200, function(eta) rbinom(200, 1, plogis(eta))), fit = model("glm", paste("y ~", some_terms()), "binomial"), tol = 1e-5, unless = max(abs(coef(eval(fit$r))), na.rm = TRUE) > 10)
# Near the pole of the inverse link, a limit magnifies the last digits of the fit.
marginals("Gamma", d = study(), fit = model("glm", "y ~ a + b", "Gamma"), tol = 1e-5, unless = max(abs(unlist(result)), na.rm = TRUE) > 1000)
marginals("glmNb", d = study(90, function(eta) rpois(90, exp(eta + 2))), fit = model("glmNb", paste("y ~", some_terms())), tol = 1e-3)
mixed <- function() model("lmer", paste("log(y) ~", some_terms(), pick("+ (1 | s)", "+ (1 | s)", "+ (1 | s) + (1 | cage)", "+ (x | s)")))
# On the boundary, Satterthwaite's method hangs on how the variances are parametrised.
marginals("lmer", d = study(size(60, 120)), fit = mixed(), tol = 2e-3, unless = lme4::isSingular(eval(fit$r), 0.02))

f_tests <- function(a) list(table = records(data.frame(numDf = a$NumDF, denDf = a$DenDF, statistic = a$`F value`, pValue = a$`Pr(>F)`)))
# For type 2, lmerTest does not take a factor to be contained in its interaction with a slope.
draw("anova-lmer", f_tests(anova(.(fit$r), type = .(type))), d = study(size(60, 120)), fit = mixed(), type = pick(1, 2, 3, 3),
  js = sprintf("anova(%s, { type: %d })", fit$js, type), tol = 2e-3, abs = 1e-5,
  unless = lme4::isSingular(eval(fit$r), 0.02) || anyNA(lme4::fixef(eval(fit$r), add.dropped = TRUE)) || grepl("0 +", fit$js, fixed = TRUE) || type == 2 && grepl("a \\* x|\\):b", fit$js))

# Subjects in two groups, each measured at every a and b, with errors that are far from spherical.
repeated <- function(subjects = size(14, 24), k = size(3, 4)) {
  d <- expand.grid(a = letters[1:k], b = c("U", "V", "W"), s = seq_len(subjects), stringsAsFactors = FALSE)
  d$g <- ifelse(d$s <= subjects / 3, "p", "q")
  d$y <- signif(c(matrix(rnorm(9 * k^2), 3 * k) %*% matrix(rnorm(3 * k * subjects), 3 * k)) + rnorm(subjects)[d$s], 6)
  d
}
spherical <- function(d) {
  within <- unique(d[c("a", "b")])
  wide <- matrix(d$y, ncol = nrow(within), byrow = TRUE)
  g <- factor(d$g[!duplicated(d$s)])
  s <- summary(car::Anova(lm(wide ~ g), idata = data.frame(lapply(within, factor)), idesign = ~ a * b), multivariate = FALSE)
  terms <- c("g:a", "g:b", "g:a:b")
  records(data.frame(statistic = s$sphericity.tests[terms, 1], pValue = s$sphericity.tests[terms, 2], greenhouseGeisser = s$pval.adjustments[terms, 1],
    pGreenhouseGeisser = s$pval.adjustments[terms, 2], huynhFeldt = pmin(s$pval.adjustments[terms, 3], 1), pHuynhFeldt = s$pval.adjustments[terms, 4]))
}
strata <- 'aov("y ~ g * a * b + Error(s / (a * b))", d)'
# The second term of Mauchly's p-value is Anderson's, from which R's differs a little.
draw("sphericity", spherical(d), d = repeated(), js = paste0(strata, '.sphericity.filter(({ term }) => term.includes("g"))'), tol = 1e-7, abs = 1e-3)
stratified <- function(d) {
  old <- options(contrasts = c("contr.sum", "contr.poly"))
  on.exit(options(old))
  d <- data.frame(lapply(d[c("a", "b", "s", "g")], factor), y = d$y)
  do.call(aov, list(y ~ g * a * b + Error(s / (a * b)), d))
}
draw("contrast-strata", compared(emmeans::emmeans(stratified(d), .(factors), by = .(by)), "pairwise", "holm"), d = transform(repeated(pick(6, 8, 12)), g = ifelse(s %% 2 == 0, "p", "q")),
  factors = pick("a", "g"), by = pick(NULL, "b"), js = sprintf('contrast(emmeans(%s, "%s", { by: %s }), "pairwise", { adjust: "holm" })', strata, factors, json(as.list(by))), tol = 1e-7)

write_fresh("contrasts")
