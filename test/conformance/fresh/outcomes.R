# Survival, the lasso, generalized mixed models, splines and dose-response. Run from the conformance folder: Rscript fresh/outcomes.R
source("fresh/draw.R")
suppressMessages({ library(survival); library(glmnet); library(lme4); library(splines) })

# These calls differ too much from R's to be respelled, so each draws its `js` too.
respell <- function(call, drawn) drawn$js
default_shape <- identity
json <- function(x) toJSON(x, auto_unbox = TRUE, digits = NA)
table_of <- function(estimate, stdError) records(data.frame(estimate = unname(estimate), stdError = unname(stdError)))

# ---- Survival

# A cohort whose times are exact or much tied, with rows that enter late and missing values.
cohort <- function(n = size(25, 300)) {
  d <- data.frame(x = gaps(round(rnorm(n), 3)), z = signif(rlnorm(n, 0, 0.5), 4) * pick(1, 1, 1000), a = labels_of(n, size(2, 4)),
    s = toupper(labels_of(n, size(2, 3))), w = sample(3, n, TRUE))
  event <- rexp(n, exp(0.5 * replace(d$x, is.na(d$x), 0) + rnorm(4, 0, 0.4)[factor(d$a)]))
  end <- rexp(n, pick(0.01, 0.3, 1))
  unit <- pick(4, 20, 1e6)
  d$time <- ceiling(unit * pmin(event, end)) / pick(1, 365.25)
  d$status <- as.integer(event < end)
  d$entry <- d$time * sample(c(0, 0, 0.25, 0.5, 0.75), n, TRUE)
  d
}
follow_up <- function() pick("Surv(time, status)", "Surv(time, status)", "Surv(entry, time, status)", "Surv(time, status == 1)")

curves_of <- function(fit, ...) list(curves = lapply(seq_len(max(length(fit$strata), 1)), function(k) {
  s <- summary(if (is.null(fit$strata)) fit else fit[k])
  list(median = s$table[["median"]], time = I(s$time), atRisk = I(s$n.risk), survival = I(s$surv), stdError = I(s$std.err), lower = I(s$lower), upper = I(s$upper))
}))
draw("survfit", curves_of(survfit(.(as.formula(formula)), d, conf.type = .(type), conf.int = .(coverage))), d = cohort(),
  formula = paste(follow_up(), "~", pick("1", "a", "a + s", "x > 0")), type = pick("log", "log-log", "plain"), coverage = level(),
  js = sprintf('survfit("%s", d, %s)', formula, json(list(confType = type, confLevel = coverage))),
  unless = any(sapply(result$curves, function(curve) length(curve$time) == 0 || sum(curve$survival == 0) > 1)))
draw("survdiff", survdiff(.(as.formula(formula)), d, rho = .(rho)), d = cohort(), rho = pick(0, 0, 1, 0.5),
  formula = paste("Surv(time, status) ~", pick("a", "a + strata(s)", "s + I(x > 0)", "a + strata(s, w)")),
  js = sprintf('survdiff("%s", d, { rho: %s })', formula, rho), shape = function(test) list(statistic = test$chisq, pValue = test$pvalue))

cox_terms <- function(strata = TRUE) paste(c(sample(c("x", "z", "a", "a * x", "ns(z, 2)", "I(x^2)"), size(1, 2)), if (strata) pick(NULL, NULL, "strata(s)")), collapse = " + ")
# A fit that runs away stops wherever its rule says.
hazards <- function(.name, .r, js, ..., terms = cox_terms(), weighted = flip(0.3), tol = 1e-6) {
  eval.parent(substitute(draw(.name, .r, d = cohort(), formula = paste(follow_up(), "~", terms), ties = pick("efron", "efron", "breslow"), isWeighted = weighted,
    fit = call("coxph", as.formula(formula), quote(d), ties = ties, weights = if (isWeighted) quote(w), eps = 1e-11, iter.max = 50, x = TRUE, model = TRUE),
    own = sprintf('coxph("%s", d, { ties: "%s"%s })', formula, ties, if (isWeighted) ", weights: d.w" else ""), ..., js = js,
    tol = tol, abs = 1e-8, unless = with(eval(fit), iter > 12 || anyNA(coefficients)))))
}
hazards("coxph", .(fit), own, shape = function(fit) list(coefficients = table_of(coef(fit), sqrt(diag(vcov(fit)))), logLik = fit$loglik[2], nullLogLik = fit$loglik[1]))
# R's predictors of two equal rows may differ by rounding, so that it misses their tie.
hazards("coxph-concordance", concordancefit(.(fit)$y, -round(.(fit)$linear.predictors, 10), .(fit)$strata, .(fit)$weights)$concordance, paste0(own, ".concordance"))
hazards("coxph-residuals", I(unname(residuals(.(fit), .(type)))), sprintf('residuals(%s, { type: "%s" })', own, type), type = pick("martingale", "deviance"))
# With late entry, R leaves the weights out of the means about which it predicts.
hazards("coxph-predict", predict(.(fit), later, se.fit = TRUE, reference = "sample"), sprintf("predict(%s, later)", own), later = head(na.omit(d), 4), terms = cox_terms(FALSE),
  weighted = flip(0.3) && !grepl("entry", formula),
  shape = function(p) list(fit = unname(p$fit), se = unname(p$se.fit)))
hazards("coxph-anova", anova(.(fit))[-1, ], sprintf("anova(%s)", own), terms = pick("z + a", "a * z", "a + z + strata(s)"), weighted = FALSE,
  shape = function(table) list(table = records(data.frame(statistic = table$Chisq, df = table$Df))))
hazards("coxph-contrast", as.data.frame(pairs(emmeans::emmeans(.(fit), "a", data = d), adjust = "none", reverse = TRUE))[1, ], sprintf('contrast(emmeans(%s, "a"), "pairwise").comparisons[0]', own),
  terms = pick("z + a", "a * z"), weighted = FALSE, shape = function(row) list(estimate = row$estimate, stdError = row$SE))
hazards("coxZph", cox.zph(.(fit), transform = .(transform))$table, sprintf('coxZph(%s, { transform: "%s" })', own, transform), transform = pick("km", "km", "rank", "identity", "log"), tol = 1e-5,
  shape = function(table) list(table = records(data.frame(statistic = table[, 1], df = table[, 2]))))
hazards("coxph-survfit", survfit(.(fit), later), sprintf("survfit(%s, later).curves[0]", own), later = head(na.omit(d), 1), terms = paste(pick("x", "x + a", "ns(z, 2)"), pick("", "+ strata(s)")),
  shape = function(fit) with(summary(fit), list(time = I(time), survival = I(c(surv)), stdError = I(c(std.err)))), weighted = FALSE)

screened <- function(genes, formula, d) {
  tests <- apply(genes, 2, function(gene) {
    kept <- na.omit(cbind(d[all.vars(formula)], gene))
    fit <- coxph(update(formula, . ~ . + gene), kept, eps = 1e-11)
    c(coef(fit)[["gene"]], sqrt(vcov(fit)["gene", "gene"]), 2 * (fit$loglik[2] - tail(coxph(formula, kept, eps = 1e-11)$loglik, 1)), fit$iter)
  })
  if (any(tests[4, ] > 12)) stop("a fit runs away")
  list(estimate = tests[1, ], stdError = tests[2, ], statistic = tests[3, ])
}
draw("coxScreen", screened(genes, .(as.formula(formula)), d), d = cohort(size(40, 200)), genes = sapply(1:4, function(gene) gaps(values(nrow(d)))),
  formula = paste(follow_up(), "~", pick("1", "x", "a + z", "x + strata(s)")), js = sprintf('coxScreen(genes, "%s", d)', formula), tol = 1e-4, abs = 1e-8)

# ---- The lasso and the elastic net

outcome_of <- function(x, family) {
  eta <- c(scale(x[, 1] / sd(x[, 1]) - x[, 2] / sd(x[, 2])))
  switch(family, gaussian = signif(eta + rnorm(eta), 6) * pick(1, 100), binomial = rbinom(eta, 1, plogis(1.5 * eta)), poisson = rpois(eta, exp(eta / 2 + 1)),
    cox = data.frame(time = ceiling(pick(5, 1e5) * rexp(eta, exp(eta))), status = rbinom(eta, 1, 0.7)))
}
r_outcome <- function(y) if (is.data.frame(y)) Surv(y$time, y$status) else y
# R drops a penalty at which it does not converge.
exactly <- list(thresh = 1e-14, maxit = 1e6)
penalised <- function(.name, .r, js, ..., ties = pick("breslow", "efron"), stalls = FALSE, tol, abs) {
  eval.parent(substitute(draw(.name, .r, x = cloud(size(40, 120), size(2, 150)), isSparse = flip(0.3), y = outcome_of(x, family), alpha = pick(1, 1, 0.5, 0.1),
    w = if (flip(0.3)) sample(3, nrow(x), TRUE) else rep(1, nrow(x)), factors = if (flip(0.3)) c(pick(0, 3), rep(1, ncol(x) - 1)) else rep(1, ncol(x)), standardize = flip(0.8),
    way = ties, settings = list(family = family, alpha = alpha, standardize = standardize, cox.ties = way),
    lambda = signif(do.call(glmnet, c(list(x, r_outcome(y), weights = w, penalty.factor = factors), settings))$lambda[1] * c(0.9, 0.5, 0.2, 0.1), 6),
    arguments = sprintf("%s, y, { ...%s, weights: w, penaltyFactor: factors", if (isSparse) "sparse(x)" else "x", json(list(family = family, alpha = alpha, standardize = standardize, ties = way, lambda = lambda))),
    ..., js = js, tol = tol, abs = abs, unless = is.list(result) && length(result$lambda) < 4 || stalls)))
}
for (family in c("gaussian", "binomial", "poisson", "cox")) {
  penalised(paste0("glmnet-", family), glmnet(x, r_outcome(y), weights = w, penalty.factor = factors, lambda = .(lambda), control = exactly, ..(settings)), sprintf("glmnet(%s })", arguments),
    shape = function(fit) c(list(coefficients = t(as.matrix(fit$beta)), table = records(data.frame(devianceExplained = fit$dev.ratio))), if (!is.null(fit$a0)) list(intercept = unname(fit$a0))),
    tol = 1e-3, abs = 2e-4 * if (family == "gaussian") sd(y) else 1)
  penalised(paste0("glmnet-first-", family), glmnet(x, r_outcome(y), weights = w, penalty.factor = factors, control = exactly, ..(settings))$lambda[2:4],
    sprintf("glmnet(%s, lambda: undefined }).lambda.slice(1, 4)", arguments), tol = 1e-4, abs = 0)
  # Under Efron's ties, R's deviance of a fold has another origin.
  penalised(paste0("cvGlmnet-", family), cv.glmnet(x, r_outcome(y), weights = w, penalty.factor = factors, lambda = .(lambda), foldid = folds, control = exactly, ..(settings)),
    sprintf("cvGlmnet(%s, folds })", arguments), folds = sample(rep_len(1:5, nrow(x))), ties = "breslow",
    # Where the fit of a fold does not converge, R silently scores that of the penalty before.
    stalls = any(sapply(1:5, function(fold) do.call(glmnet, c(list(x[folds != fold, ], r_outcome(y)[folds != fold],
      weights = w[folds != fold], penalty.factor = factors, lambda = lambda, control = exactly), settings))$jerr != 0)),
    # For survival, our standard error is that of the gain over the empty model.
    shape = function(fit) list(table = records(data.frame(error = fit$cvm, stdError = fit$cvsd)[c(TRUE, !inherits(fit$glmnet.fit, "coxnet"))])), tol = 0.01, abs = 1e-3 * result$cvm[1])
}

# ---- Generalized mixed models

herd <- function(family, n = size(80, 400)) {
  d <- data.frame(x = round(rnorm(n), 3), a = labels_of(n, size(2, 3)), g = paste0("g", sample(size(8, 30), n, TRUE)), h = paste0("h", sample(size(5, 12), n, TRUE)), t = sample(4, n, TRUE))
  eta <- 0.4 * d$x + rnorm(30, 0, pick(0.3, 1))[factor(d$g)] + rnorm(30, 0, 0.5)[factor(d$g)] * d$x + rnorm(12, 0, 0.5)[factor(d$h)]
  d$y <- if (family == "poisson") rpois(n, d$t * exp(eta)) else rbinom(n, d$t, plogis(eta))
  d$row <- seq_len(n)
  d
}
tightly <- glmerControl("bobyqa", tolPwrss = 1e-13, calc.derivs = TRUE, optCtrl = list(rhoend = 1e-10))
generalized <- function(.name, .r, js, ...) {
  eval.parent(substitute(draw(.name, .r, family = pick("binomial", "poisson"), d = herd(family),
    formula = paste(if (family == "poisson") pick("y ~ offset(log(t)) +", "y ~ (1 | row) +") else pick("cbind(y, t - y) ~", "y > 1 ~"), pick("x", "x + a", "a * x"), "+",
      pick("(1 | g)", "(1 | g) + (1 | h)", "(x | g)", "(x || g)", "(1 | h/a)")),
    fit = call("glmer", as.formula(formula), quote(d), family, control = quote(tightly)), own = sprintf('glmer("%s", d, { family: "%s" })', formula, family), ..., js = js,
    # At a variance of 0, R's Hessian is of one side only. Elsewhere its finite differences are now and then far off.
    tol = 5e-3, abs = 1e-3, unless = (function(own) isSingular(own, 0.02) ||
      any(abs(log(diag(as.matrix(vcov(own))) / diag(chol2inv(getME(own, "RX"))))) > 0.5))(eval(fit)))))
}
generalized("glmer", .(fit), own, shape = function(fit) list(coefficients = table_of(fixef(fit), sqrt(diag(as.matrix(vcov(fit))))), logLik = c(logLik(fit)), fitted = unname(fitted(fit)),
  randomEffects = records(data.frame(sd = unname(unlist(lapply(VarCorr(fit), attr, "stddev")))))))
generalized("glmer-predict", unname(predict(.(fit), later, type = .(type))), sprintf('predict(%s, later, { type: "%s" }).fit', own, type), later = head(d, 4), type = pick("link", "response"))
generalized("glmer-residuals", unname(residuals(.(fit), .(type))), sprintf('residuals(%s, { type: "%s" })', own, type), type = pick("deviance", "pearson", "response"))

# ---- Splines and dose-response

draw("ns", { fit <- lm(.(as.formula(formula)), d); list(coefficients = table_of(coef(fit), sqrt(diag(vcov(fit)))), beyond = unname(predict(fit, later))) },
  d = data.frame(x = gaps(signif(rlnorm(40, 0, 0.7), 5) * pick(1, 1e4)), y = rnorm(40)), later = data.frame(x = range(d$x, na.rm = TRUE) * c(0.5, 2)),
  formula = sprintf("y ~ ns(x, %s)", pick(size(1, 7), sprintf("knots = c(%s)", toString(signif(quantile(d$x, c(0.3, 0.6), na.rm = TRUE), 3))))),
  js = sprintf('((fit) => ({ ...fit, beyond: predict(fit, later).fit }))(lm("%s", d))', formula), tol = 1e-7, abs = 1e-9)

# R gets the true values to start from, and a tiny dose in the place of 0.
logistic <- function(d, truth) {
  fit <- nls(y ~ bottom + (top - bottom) / (1 + exp(hill * (middle - log(dose + 1e-200)))), d, truth, nls.control(500, 1e-7))
  with(as.list(coef(fit)), {
    reach <- qt(0.975, df.residual(fit)) * sqrt(vcov(fit)["middle", "middle"])
    list(ec50 = exp(middle), lower = exp(middle - reach), upper = exp(middle + reach), hill = hill, bottom = bottom, top = top)
  })
}
draw("doseResponse", logistic(d, .(truth)), unit = magnitude(-9, 3), span = magnitude(-2, 5),
  low = span * rnorm(1), truth = list(bottom = low, top = low + span, middle = log(unit) + runif(1, -1, 1), hill = pick(-1, 1) * runif(1, 0.8, 1.4)),
  dose = rep(c(if (flip()) 0, signif(unit * 3^(-4:4), 4)), size(1, 4)),
  d = data.frame(dose, y = signif(with(truth, bottom + span / (1 + exp(hill * (middle - log(dose)))) + rnorm(dose, 0, 0.03 * span)), 6)),
  js = 'doseResponse("y ~ dose", d).curves[0]', tol = 1e-4, abs = 0)

write_fresh("outcomes")
