# Summaries, distributions, tests and power. Run from the conformance folder: Rscript fresh/calls.R
source("fresh/draw.R")
source("generate/twin.R")
respell <- function(call, drawn) as_js(call, function(e) eval(e, drawn))
default_shape <- shaped
pdf(NULL)

# ---- Summaries

for (fn in expression(sum, mean, median, var, sd, IQR, mad)) draw(js_name(deparse(fn)), .(fn)(x, na.rm = TRUE), x = gaps(values()))
draw("mean-trimmed", mean(x, trim = .(pick(0.1, 0.25, 0.29, 0.5))), x = values(size(2, 120)))
for (type in 1:9) draw(paste0("quantile-", type), quantile(x, p, type = .(type)), x = values(), p = c(0, 1, sample(19, 5) / 20, runif(2)))
draw("rank", rank(x, ties.method = .(pick("average", "min", "max", "first", "last"))), x = values())
draw("ecdf", ecdf_at(x, at), x = gaps(values()), at = c(x[1:2], values(4)))
draw("describe", describe(x), x = gaps(values()))
for (fn in expression(cor, cov)) {
  draw(deparse(fn), .(fn)(x, method = .(pick("pearson", "spearman", "kendall")), use = .(pick("everything", "complete.obs", "pairwise.complete.obs"))),
    n = size(3, 30), x = replicate(size(2, 4), gaps(values(n))))
}
draw("scale", rescale(x, center = .(flip()), scale = .(flip())), x = gaps(cloud(cols = 3)))
draw("normalize", normalize(x, method = "quantile"), x = round(cloud(size(2, 6), size(3, 12))))
draw("histogram", hist(x, breaks = .(pick("Sturges", "Scott", 3, 7, 20, 50)), right = .(flip())), x = gaps(values(size(2, 200))) * pick(1, 100))
draw("density", density(x, bw = .(pick("nrd0", "nrd")), adjust = .(pick(1, 0.5, 2)), n = 8), x = values(), shape = function(d) d[c("x", "bw")])

# ---- Distributions, at quantiles from the middle to far in either tail

chance <- function() pick(round(runif(1, 0.01, 0.99), 2), magnitude(-4, -1), 1 - magnitude(-4, -1))
laws <- alist(
  norm = list(mean = rnorm(1), sd = magnitude(-3, 3)), lnorm = list(meanlog = rnorm(1), sdlog = magnitude(-2, 0.5)),
  t = list(df = magnitude(-0.2, 5)), chisq = list(df = magnitude(-0.5, 5)), f = list(df1 = magnitude(0, 3), df2 = magnitude(0, 4)),
  beta = list(shape1 = magnitude(-0.3, 4), shape2 = magnitude(0.3, 4)), gamma = list(shape = magnitude(-0.7, 5), rate = magnitude(-3, 3)),
  exp = list(rate = magnitude(-3, 3)), logis = list(location = rnorm(1), scale = magnitude(-2, 2)),
  weibull = list(shape = magnitude(-0.5, 1.5), scale = magnitude(-2, 2)), cauchy = list(location = rnorm(1), scale = magnitude(-2, 2)),
  binom = list(size = size(1, 1e6), prob = chance()), pois = list(lambda = magnitude(-3, 6)), geom = list(prob = chance()),
  nbinom = c(size = magnitude(-1, 3), pick(list(mu = magnitude(-1, 4)), list(prob = chance()))),
  hyper = list(m = size(20, 3000), n = size(20, 3000), k = size(1, 40))
)
for (law in names(laws)) {
  fn <- function(prefix) as.name(paste0(prefix, law))
  tails <- function() c(runif(3), 10^-runif(3, 1, 12))
  points <- function(parameters) signif(do.call(paste0("q", law), c(list(tails(), lower.tail = flip()), parameters)), 9)
  draw(paste0("d", law), .(fn("d"))(x, ..(with), log = .(flip())), with = eval(laws[[law]]), x = points(with), abs = 1e-300)
  draw(paste0("p", law), .(fn("p"))(x, ..(with), lower.tail = .(flip()), log.p = .(flip())), with = eval(laws[[law]]), x = points(with), abs = 1e-300)
  # Below one degree of freedom, R's qt is not the inverse of its own pt far in the upper tail.
  draw(paste0("q", law), .(fn("q"))(p, ..(with), lower.tail = .(flip())), with = eval(laws[[law]]), p = tails(), abs = if (law == "f") 1e-11 else 1e-300,
    unless = law == "t" && with$df < 1 && min(p) < 1e-7)
}
# R holds these to an absolute error.
draw("pt-noncentral", pt(x, df = .(magnitude(0, 3)), ncp = .(ncp)), ncp = round(rnorm(1, 0, 5), 2), x = ncp + rnorm(4))
draw("pchisq-noncentral", pchisq(x, df = .(df), ncp = .(ncp)), df = magnitude(0, 2), ncp = magnitude(-1, 3), x = rchisq(4, df, ncp))
draw("pf-noncentral", pf(x, df1 = .(size()), df2 = .(size()), ncp = .(magnitude(-1, 2))), x = rlnorm(4), abs = 1e-8)
draw("ptukey", ptukey(x, nmeans = .(size(2, 20)), df = .(size(5, 500))), x = runif(4, 0, 7), abs = 1e-6)

# ---- Tests. Where R gives NaN there is an answer or an error.

side <- function() pick("two.sided", "two.sided", "less", "greater")
undefined <- function(test) anyNA(test$p.value) || any(is.infinite(test$statistic))
test <- function(...) eval.parent(substitute(draw(..., unless = undefined(result))))
counts <- function(rows = size(2, 4), cols = size(2, 4), mean = pick(1, 4, 30)) matrix(rpois(rows * cols, mean * rlnorm(rows * cols, 0, 0.5)), rows)
groups_of <- function(x) sample(rep(labels_of(length(x) / 2), 2))

test("tTest-one", t.test(x, mu = .(pick(0, 1)), alternative = .(side()), conf.level = .(level())), x = gaps(values()))
test("tTest-two", t.test(x, y, var.equal = .(flip()), alternative = .(side()), conf.level = .(level())), x = gaps(values()), y = values())
test("tTest-paired", t.test(x, y, paired = TRUE, mu = .(pick(0, 1))), x = gaps(values()), y = gaps(values(length(x))))
test("varTest", var.test(x, y, ratio = .(pick(1, 2)), alternative = .(side()), conf.level = .(level())), x = gaps(values(size(4))), y = values(size(4)), abs = 1e-10)
test("onewayTest", oneway.test(x, g, var.equal = .(flip())), x = values(2 * size(4, 30)), g = groups_of(x))
test("bartlettTest", bartlett.test(x, g), x = values(2 * size(4, 30)), g = groups_of(x))
test("kruskalTest", kruskal.test(x, g), x = gaps(values(size(4))), g = gaps(labels_of(length(x))))
test("friedmanTest", friedman.test(x), x = gaps(round(cloud(size(3, 12), size(2, 5)), pick(0, 3))))
test("wilcoxTest-two", wilcox.test(x, y, mu = .(pick(0, 0, 1)), correct = .(flip()), alternative = .(side()), ..(pick(list(), list(exact = flip())))), x = gaps(values()), y = values())
test("wilcoxTest-one", wilcox.test(x, mu = .(pick(0, 1)), correct = .(flip()), alternative = .(side()), ..(pick(list(), list(exact = flip())))), x = gaps(values()))
test("wilcoxTest-paired", wilcox.test(x, y, paired = TRUE, alternative = .(side())), x = gaps(values()), y = values(length(x)))
test("wilcoxTest-interval", wilcox.test(x, y, conf.int = TRUE, conf.level = .(level()), alternative = .(side())), x = rnorm(size(2, 25)), y = rnorm(size(2, 25)))
test("wilcoxTest-one-interval", wilcox.test(x, conf.int = TRUE, conf.level = .(level()), alternative = .(side())), x = rnorm(size(2, 25)))
test("wilcoxTest-tied-interval", wilcox.test(x, ..(pick(list(), alist(y))), conf.int = TRUE, conf.level = .(level()), correct = .(flip()), alternative = .(side())),
  x = round(rnorm(size(8), 1), 1)[c(1, 1:60)], y = round(rnorm(size(8)), 1), shape = function(t) shaped(t)[c("pValue", "confInt")], abs = 3e-4)
with_stdres <- function(t) c(shaped(t), list(stdres = t$stdres))
test("chisqTest-table", chisq.test(x, correct = .(flip())), x = counts(), shape = with_stdres)
test("chisqTest-shares", chisq.test(x, p = p), x = c(counts(1)), p = proportions(runif(length(x))), shape = with_stdres)
test("fisherTest-2x2", exact_fisher(x, or = .(pick(1, 1, 2.5)), alternative = .(side()), conf.level = .(level())), x = counts(2, 2), tol = 1e-6)
test("fisherTest-larger", exact_fisher(x), x = counts(size(2, 3), size(3, 4), pick(1, 3)), shape = function(t) shaped(t)["pValue"], tol = 1e-6)
test("mcnemarTest", mcnemar.test(x, correct = .(flip())), k = size(2, 4), x = counts(k, k))
test("binomTest", binom.test(.(rbinom(1, n, runif(1))), .(n), p = .(pick(0.5, 0.25, chance())), alternative = .(side()), conf.level = .(level())), n = size(1, 2000))
test("propTest-one", prop.test(.(rbinom(1, n, runif(1))), .(n), p = .(chance()), correct = .(flip()), alternative = .(side()), conf.level = .(level())), n = size(1, 200))
test("propTest-several", prop.test(x, n, correct = .(flip()), alternative = .(side()), ..(pick(list(), list(), alist(p = p)))),
  n = replicate(size(2, 4), size()), x = rbinom(length(n), n, runif(1)), p = runif(length(n)))
for (method in c("pearson", "spearman", "kendall")) {
  test(paste0("corTest-", method), cor.test(x, y, method = .(method), alternative = .(side()), continuity = .(flip()), ..(pick(list(), list(exact = flip())))),
    x = gaps(values(size(4))), y = values(length(x)))
}
test("shapiroTest", shapiro.test(x), x = gaps(values(size(3, 200))), tol = 1e-6)
test("ksTest", ks.test(x, y, alternative = .(side()), ..(pick(list(), list(exact = flip())))), x = gaps(values()), y = values(),
  shape = function(t) shaped(t)[c("statistic", "pValue")], abs = 5e-5) # R cuts its asymptotic series short.
draw("pAdjust", p.adjust(p, method = .(one_of(p.adjust.methods))), p = gaps(round(runif(size())^3, pick(2, 9))))
incomplete <- function(test) !length(test$p.value) || anyNA(test$p.value[lower.tri(test$p.value, diag = TRUE)])
draw("pairwiseTTest", pairwise.t.test(x, g, pool.sd = .(flip()), alternative = .(side()), p.adjust.method = .(one_of(p.adjust.methods))),
  x = gaps(values(2 * size(5, 30))), g = groups_of(x), unless = incomplete(result))
draw("pairwiseWilcoxTest", pairwise.wilcox.test(x, g, alternative = .(side())), x = gaps(values(2 * size(5, 30))), g = groups_of(x), unless = incomplete(result))

# ---- Power: each quantity in turn is the unknown

but_one <- function(...) replace(list(...), sample.int(...length(), 1), list(NULL))
sided <- function() list(alternative = pick("two.sided", "one.sided"), strict = flip())
power <- function(...) eval.parent(substitute(draw(..., tol = 1e-6, abs = 1e-8, unless = max(result$sig.level, result$p2) >= 1 || min(result$p1, 1) < 0 || result$n < 2)))
power("powerTTest", power.t.test(..(but_one(n = size(3, 200), delta = magnitude(-1, 0.3), sd = magnitude(0, 0.3), sig.level = magnitude(-4, -1), power = 0.8)),
  type = .(pick("two.sample", "one.sample", "paired")), ..(sided())))
power("powerPropTest", power.prop.test(..(but_one(n = size(20, 300), p1 = runif(1, 0.2, 0.5), p2 = runif(1, 0.5, 0.7), sig.level = magnitude(-3, -1), power = 0.8)), ..(sided())))
power("powerAnovaTest", power.anova.test(groups = .(size(2, 8)), ..(but_one(n = size(3, 30), between.var = magnitude(-1, 0), within.var = magnitude(0, 1), sig.level = 0.05, power = 0.8))))

write_fresh("calls")
