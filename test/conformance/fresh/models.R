# Formulas, models and their methods. Run from the conformance folder: Rscript fresh/models.R
source("fresh/draw.R")
source("generate/shapes/models.R")
source("generate/shapes/learn.R")
suppressMessages({ library(car); library(logistf); library(pROC); library(lmerTest) })
invisible(list2env(as.list(converged), globalenv()))
js_names["nipals"] <- "pls"
respell <- function(call, drawn) to_js(if (identical(call$type, "raw")) call[names(call) != "type"] else call)

# R has no likelihood for a weight of 0, rounds the weights of yes-or-no outcomes, and has no word for a null model out of range.
default_shape <- function(x) {
  shape <- without_nulls(public(x))
  if (!inherits(x, "glm")) return(shape)
  if (is.infinite(x$aic) || x$family$family == "binomial" && any(x$prior.weights %% 1 != 0)) shape$aic <- NULL
  if (is.nan(x$null.deviance)) shape$nullDeviance <- NULL
  shape
}
estimable <- function(table) public(table[which(table$Df > 0), ])

# An unbalanced study, often with empty cells and missing values. `respond` draws y from a linear predictor.
study <- function(n = size(8, 60), respond = function(eta) signif(eta + rnorm(n), 6) * pick(1, 1, 1e3, 1e-3)) {
  d <- data.frame(x = round(rnorm(n), 3), z = signif(rlnorm(n, 0, 0.5), 4) * pick(1, 1, 100), a = labels_of(n, size(2, 4)),
    b = toupper(labels_of(n, size(2, 3))), on = runif(n) < 0.5, t = sample(5, n, TRUE), w = sample(pick(1:4, c(0.5, 1.25, 3), c(0, 1, 1, 2)), n, TRUE))
  d$y <- respond(0.5 * d$x + rnorm(4, 0, 0.4)[factor(d$a)])
  d[c("x", "a")] <- lapply(d[c("x", "a")], gaps)
  as_sent(d)
}
formula_of <- function(left, terms, ...) str2lang(paste(left, "~", paste(c(terms, ...), collapse = " + ")))
some_terms <- function(most = 3) sample(c("x", "z", "a", "b", "on", "log(z)", "scale(z)", "poly(z, 2)", "I(x^2)", "a * b", "a * x", "b / z", "x:z", "a:b", "on:b"), size(1, most))
regression <- function(left = "y", most = 3) formula_of(left, some_terms(most), if (flip(0.15)) "0", if (flip(0.2)) "offset(log(t))")
weighted <- function() if (flip(0.3)) alist(weights = d$w) else list()
fresh_rows <- function(d) head(na.omit(d), 4)

# ---- Formulas and least squares

tangle <- function(depth = 3) {
  if (depth == 0 || flip(0.2)) return(pick("a", "b", "on", "x", "log(z)", "poly(z, 2)", "factor(t)"))
  inner <- paste(tangle(depth - 1), pick("+", "+", "*", ":", "/", "-", "%in%"), tangle(depth - 1))
  sprintf(pick("%s", "(%s)", "(%s)", "(%s)^2"), inner)
}
for (coding in c("identity", "sum_contrasts")) {
  coded <- function(call) if (coding == "identity") call else call(coding, call)
  draw(paste0("modelMatrix-", coding), .(coded(call("model.matrix", formula_of("", tangle(), if (flip(0.3)) "0"), quote(d)))), d = study(8), shape = design)
}
linear <- function(terms = regression(), fn = "lm") bquote(.(as.name(fn))(.(terms), d, ..(weighted())), splice = TRUE)
# With hardly any residuals, rounding decides the tests.
least_squares <- function(.name, .r, ..., model = linear(), unless = FALSE, abs = 1e-9) {
  eval.parent(substitute(draw(.name, .r, d = study(), fit = model, ..., tol = 1e-7, abs = abs, unless = df.residual(eval(fit)) < 2 || unless)))
}
least_squares("lm", .(fit))
least_squares("lm-confint", confint(.(fit), level = .(level())), shape = limits)
least_squares("lm-vcov", vcov(.(fit)))
least_squares("lm-influence", diagnostics(.(fit)))
least_squares("lm-predict", predict(.(fit), later, interval = .(pick("confidence", "prediction")), se.fit = TRUE), later = fresh_rows(d), shape = predicted)
least_squares("aov", .(fit), model = linear(fn = "aov"))
least_squares("anova-1", anova(.(fit)))
factorial <- function() formula_of("y", pick("a * b", "a + b + x", "a * x + b", "a * b * on", "a * b + z"))
least_squares("anova-2", Anova(.(fit), type = 2), model = linear(factorial()), shape = estimable)
least_squares("anova-3", Anova(sum_contrasts(.(fit)), type = 3), model = linear(factorial()))
least_squares("anova-nested", anova(lm(y ~ x + a, d), .(fit)), model = quote(lm(y ~ x * a + b, d)))
least_squares("tukeyHSD", TukeyHSD(.(fit), conf.level = .(level())), model = call("aov", formula_of("y", pick("a", "b", "factor(t)")), quote(d)),
  abs = 1e-4 * max(1, sd(d$y)), unless = df.residual(eval(fit)) < 5)
draw("manova", summary(manova(.(formula_of(pick("cbind(y, w)", "cbind(y, w, t)"), some_terms())), d), test = .(pick("Pillai", "Wilks", "Hotelling-Lawley", "Roy"))), d = study(size(20)))
draw("aov-strata", aov(.(formula_of("y", pick("a * b + Error(s)", "a * b + Error(s / b)", "x + b + Error(s)"))), d), subjects = size(4, 8),
  d = as_sent(transform(expand.grid(b = c("u", "v", "w"), s = letters[1:subjects], r = 1:2), a = c("p", "q")[as.integer(s) %% 2 + 1], x = rnorm(r), y = gaps(rnorm(r)))))

# ---- Generalized linear models

responses <- list(
  gaussian = function(eta) signif(exp(eta / 2 + 1) + rnorm(eta, 0, 0.3), 5),
  binomial = function(eta) rbinom(eta, 1, plogis(eta - 0.5)), poisson = function(eta) rpois(eta, exp(eta) * pick(1, 4, 200)),
  Gamma = function(eta) signif(rgamma(eta, 4) * exp(eta), 5), inverse.gaussian = function(eta) signif(rgamma(eta, 9, 9) * exp(eta / 2), 5)
)
responses[c("quasibinomial", "quasipoisson")] <- responses[c("binomial", "poisson")]
links <- list(gaussian = c("identity", "log", "inverse"), binomial = c("logit", "probit", "cloglog", "log"), quasibinomial = "logit",
  poisson = c("log", "identity", "sqrt"), quasipoisson = "log", Gamma = c("inverse", "log", "identity"), inverse.gaussian = c("1/mu^2", "log"))

# A fit that runs away, or to the edge of its range, stops wherever its rule says.
unsettled <- function(fit) {
  room <- if (grepl("binomial", fit$family$family)) pmin(fitted(fit), 1 - fitted(fit)) else abs(fitted(fit))
  !fit$converged || fit$boundary || min(room) < 1e-5 || df.residual(fit) < 2
}
generalized <- function(.name, .r, ..., family = one_of(names(links)), link = links[[law]][1], terms = regression(most = 2), abs = 1e-5) {
  eval.parent(substitute(draw(.name, .r, law = family, d = study(size(20), responses[[law]]),
    fit = bquote(glm(.(terms), d, family = .(call(law, link)), ..(weighted())), splice = TRUE), ..., tol = 1e-4, abs = abs, unless = unsettled(eval(fit)))))
}
for (kind in names(links)) for (scale in links[[kind]]) generalized(paste("glm", kind, sub("/", "", scale), sep = "-"), .(fit), family = kind, link = scale)
generalized("glm-trials", .(fit), family = pick("binomial", "quasibinomial"), terms = regression("cbind(y + t - 1, 6 - t)"))
generalized("glm-residuals", residuals(.(fit), type = .(pick("deviance", "pearson", "working", "response"))))
generalized("glm-influence", diagnostics(.(fit)))
generalized("glm-predict", predict(.(fit), later, type = .(pick("link", "response")), se.fit = TRUE), later = fresh_rows(d), shape = predicted)
generalized("glm-anova", anova(.(fit)), terms = formula_of("y", some_terms(2)), shape = estimable)
generalized("glm-anova-2", Anova(.(fit), type = 2), family = pick("binomial", "poisson"), terms = factorial(), shape = estimable)
generalized("glm-confint", confint(.(fit), level = .(level())), terms = formula_of("y", pick("x", "x + b", "z + on")), shape = limits)

draw("glmNb", glm.nb(.(regression(most = 2)), d, ..(weighted())), d = study(size(20), function(eta) rnbinom(eta, pick(0.7, 3), mu = 8 * exp(eta))),
  unless = unsettled(result) || result$theta > 100 || !is.null(result$th.warn), tol = 1e-5, abs = 1e-6)
# Where a predictor is in the thousands, R's pseudo-inverse drops a direction of the Hessian, and its errors are too small.
draw("multinom", multinom(.(formula_of("a", pick("x", "y + on", "x + b"))), d, ..(weighted())), d = study(size(40)),
  unless = max(abs(coef(result))) > 6 || "y" %in% result$vcoefnames && sd(d$y, na.rm = TRUE) > 500, tol = 1e-3, abs = 1e-4)
draw("firth", logistf(.(formula_of("y", pick("x", "x + b", "a + log(z)", "on * x"))), d), d = study(size(25), responses$binomial), tol = 1e-5, abs = 1e-6)
# Where the medians tie, pROC takes the cases to be higher, whatever the area.
draw("roc", roc(y, x, ..(pick(list(), list(direction = "<"), list(direction = ">")))), x = gaps(values(size(8))), y = rbinom(x, 1, 0.4),
  unless = min(lengths(result[c("cases", "controls")])) < 2 || median(result$cases) == median(result$controls) && result$auc < 0.5, abs = 1e-9)
draw("rocTest", roc.test(roc(y, u, direction = "<"), roc(y, v, direction = "<"), alternative = .(pick("two.sided", "less"))),
  u = gaps(values(size(10))), v = gaps(values(length(u))), y = rbinom(u, 1, 0.4), unless = anyNA(result$p.value))

# ---- Mixed models and curves

grouped <- function(n = size(40, 90)) {
  d <- transform(study(n), g = factor(labels_of(n, size(5, 9))), h = factor(labels_of(n, size(3, 4))))
  transform(d, y = signif(y / sd(y) + 2 * rnorm(9)[g] + rnorm(9)[g] * replace(x, is.na(x), 0) + 2 * rnorm(4)[h] + rnorm(36)[g:h], 6), w = w + 0.5)
}
for (random in c("(1 | g)", "(x | g)", "(1 | g) + (0 + x | g)", "(1 | g) + (1 | h)", "(1 | h / g)")) {
  draw(paste0("lmer-", gsub("[ /]", "", random)), lmer(.(formula_of("y", pick("x", "x + b", "on * x", "x + offset(t)"), random)), d, REML = .(flip()), ..(weighted())),
    d = grouped(), unless = isSingular(result, 1e-2), tol = 1e-3, abs = 1e-5)
}
for (curve in alist(p * z / (q + z), p * exp(-z / q), p * z^q, p / (1 + exp(q - z)))) {
  draw(paste0("nls-", gsub("[ /]", "", deparse(curve))), nls(y ~ .(curve), d, start = list(p = 4, q = 1.5), ..(weighted())),
    z = signif(runif(size(6), 0.1, 6), 3), d = data.frame(z = gaps(z), w = sample(0:3, length(z), TRUE), y = signif(eval(curve, list(p = 5, q = 2, z = z)) + rnorm(z, 0, 0.2), 5)), tol = 1e-5, abs = 1e-8)
}

# ---- Classifiers and latent models

classes <- function(n = size(20, 50), k = size(2, 4)) factor(sample(c(rep(letters[1:k], 3), labels_of(n - 3 * k, k))))
features <- function(y, cols = size(2, 6)) as_sent(cloud(length(y), cols) + round(outer(as.integer(y), rnorm(cols)), 2))
learner <- function(.name, .r, ...) eval.parent(substitute(draw(.name, .r, y = classes(), x = features(y), ...)))
learner("lda", lda(x, y))
learner("lda-predict", predict(lda(x, y), x), shape = function(p) posterior(p$posterior))
# e1071 puts 0.001 for a density that underflows, so the classes are too large to be that narrow.
draw("naiveBayes", predict(naiveBayes(mixed, y, laplace = .(pick(0, 1))), mixed, type = "raw"),
  y = factor(sample(rep(letters[1:3], c(8, 12, size(8))))), mixed = as_sent(data.frame(features(y), u = gaps(rnorm(y)), a = gaps(labels_of(length(y))))), shape = posterior)
learner("svm", predict(svm(x, y, kernel = .(pick("radial", "linear", "polynomial")), cost = .(pick(0.1, 1, 10)), tolerance = 1e-7), x),
  shape = function(p) list(classes = p))
learner("pls", nipals(x, amount, ncomp = .(size(1, 2)), scale = .(flip())), amount = x[[1]] + values(length(y)))
draw("factanal", factanal(x, factors = .(k), rotation = .(pick("varimax", "promax", "none"))), k = size(1, 2),
  x = signif(matrix(rnorm(60 * k), 60) %*% matrix(runif(6 * k, -1.5, 1.5), k) + rnorm(360), 4), unless = min(result$uniquenesses) < 0.02, tol = 1e-3, abs = 1e-3)

write_fresh("models")
