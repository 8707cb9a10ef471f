import { columns, counts, frame, labels, normal, series, shuffledLabels } from "../growth/inputs.js";
import * as e from "../library.js";

const LONG = [40, 50_000];
const ITERATED = [60, 5000];
const GENES = [100, 10_000];

const rows = (n) => ({ d: frame(n) });
const groups = (n) => ({ d: frame(10 * n, n) });
const wide = (n) => ({ d: { ...columns(5 * n + 100, n), y: normal(5 * n + 100).map((value) => Number(value > 0)) } });
const repeated = (n) => ({
  d: { y: normal(3 * n), id: labels(3 * n, n), time: series(3 * n, (i) => `t${Math.floor(i / n)}`) },
});
const fixedLevels = (n) => ({ d: { ...frame(5 * n + 100, n), h: shuffledLabels(5 * n + 100, 30) } });
const scored = (n) => ({
  ill: frame(n).ill,
  a: frame(n).x0,
  b: frame(n).x1.map((value, row, x1) => value + (x1[0] * row) / n),
});

/** Twelve samples in two groups, by `n` genes of many means. */
function experiment(n) {
  const means = normal(n, 4).map((value) => Math.exp(5 + value));
  const noise = normal(12 * n, 5);
  const data = counts(12, n).data.map((count, at) =>
    Math.round((count / 20) * means[at % n] * Math.exp(noise[at] / 4)),
  );
  return { x: { rows: 12, cols: n, data }, g: labels(12, 2) };
}

const sumOf = (records, field) =>
  e.sum(
    records.map((record) => Math.abs(record[field])),
    { naRm: true },
  );
const ESTIMATES = {
  key: (fit) => sumOf(fit.coefficients, "stdError"),
  rKey: "sum(coef(result)[, 2])",
  tolerance: 1e-3,
};
const TABLE = { key: ({ table }) => sumOf(table, "statistic"), rKey: "sum(result[['F value']], na.rm = TRUE)" };
const LIMITS = { key: (limits) => sumOf(limits, "lower") + sumOf(limits, "upper"), tolerance: 1e-3 };
const LIKELIHOOD = { key: (fit) => fit.logLik, rKey: "result$logLik", tolerance: 1e-5 };
const COMPARISONS = {
  key: ({ comparisons }) => sumOf(comparisons, "pAdj"),
  rKey: "sum(result$p.value)",
  tolerance: 1e-3,
};
const P_VALUES = { key: ({ pValue }) => e.sum(pValue), rKey: "sum(result)" };
const BY_GENE = "y <- t(x); design <- model.matrix(~ g)";

const LM = { prepare: ({ d }) => ({ fit: e.lm("y ~ x0 + g", d) }), setup: "fit <- lm(y ~ x0 + g, d)" };
const KEPT = {
  prepare: (inputs) => ({ text: e.serialize(LM.prepare(inputs).fit) }),
  setup: `${LM.setup}; text <- serialize(fit, NULL, ascii = TRUE)`,
};
const AOV = { prepare: ({ d }) => ({ fit: e.aov("y ~ g", d) }), setup: "fit <- aov(y ~ g, d)" };
const GLM = {
  prepare: ({ d }) => ({ fit: e.glm("ill ~ x0 + x1", d, { family: "binomial" }) }),
  setup: "fit <- glm(ill ~ x0 + x1, binomial, d)",
};
const MEANS = {
  prepare: ({ d }) => ({ means: e.emmeans(e.lm("y ~ x0 + g", d), "g") }),
  setup: "means <- emmeans::emmeans(lm(y ~ x0 + g, d), 'g')",
};
const CURVES = {
  prepare: ({ ill, a, b }) => ({ a: e.roc(ill, a, { direction: "<" }), b: e.roc(ill, b, { direction: "<" }) }),
  setup: "a <- pROC::roc(ill, a, direction = '<'); b <- pROC::roc(ill, b, direction = '<')",
};

const followed = (n) => {
  const d = frame(n);
  return {
    d: {
      ...d,
      time: d.y.map((value) => Math.ceil(100 * Math.exp(value / 3))),
      status: d.x1.map((value) => Number(value < 0.5)),
    },
  };
};
const dosed = (n) => {
  const dose = Float64Array.from(series(n, (i) => 2 ** (i % 10)));
  return { d: { dose, y: normal(n).map((noise, i) => 3 * noise + 100 / (1 + dose[i] / 20)) } };
};
const SURVIVAL = { setup: "library(survival)" };
const COX = {
  prepare: ({ d }) => ({ fit: e.coxph("Surv(time, status) ~ x0 + g", d) }),
  setup: "library(survival); fit <- coxph(Surv(time, status) ~ x0 + g, d, x = TRUE)",
};

const mixed = (name, sizes, inputs, formula) => [
  name,
  sizes,
  inputs,
  ({ d }) => e.lmer(formula, d),
  `summary(lmerTest::lmer(${formula}, d))`,
  LIKELIHOOD,
];

// prettier-ignore
export const CASES = [
  ["modelMatrix", LONG, rows, ({ d }) => e.modelMatrix("~ x0 * g", d), "model.matrix(~ x0 * g, d)"],
  ["lm", LONG, rows, ({ d }) => e.lm("y ~ x0 * g + x1", d), "summary(lm(y ~ x0 * g + x1, d))", ESTIMATES],
  ["lm/columns", [5, 300], wide, ({ d }) => e.lm("y ~ .", d), "summary(lm(y ~ ., d))", ESTIMATES],
  ["aov", [4, 200], groups, ({ d }) => e.aov("y ~ g", d), "summary(aov(y ~ g, d))[[1]]", TABLE],
  ["aov/strata", [8, 150], repeated, ({ d }) => e.aov("y ~ time + Error(id/time)", d), "summary(aov(y ~ time + Error(id/time), d))[[2]][[1]]", TABLE],
  ["anova", LONG, rows, ({ fit }) => e.anova(fit), "anova(fit)", { ...LM, ...TABLE }],
  ["anova/type-2", LONG, rows, ({ fit }) => e.anova(fit, { type: 2 }), "car::Anova(fit)", { ...LM, ...TABLE }],
  ["anova/glm", ITERATED, rows, ({ fit }) => e.anova(fit), "anova(fit)", { ...GLM, key: ({ table }) => sumOf(table, "deviance"), rKey: "sum(result$Deviance, na.rm = TRUE)" }],
  ["manova", LONG, rows, ({ d }) => e.manova("cbind(y, x0, x1) ~ g", d).table[0].statistic, "summary(manova(cbind(y, x0, x1) ~ g, d))$stats[1, 2]"],
  ["confint", LONG, rows, ({ fit }) => e.confint(fit), "confint(fit)", { ...LM, ...LIMITS }],
  ["confint/glm", ITERATED, rows, ({ fit }) => e.confint(fit), "confint(fit)", { ...GLM, ...LIMITS }],
  ["vcov", LONG, rows, ({ fit }) => e.vcov(fit), "vcov(fit)", LM],
  ["residuals", LONG, rows, ({ fit }) => e.residuals(fit), "residuals(fit)", LM],
  ["residuals/glm", LONG, rows, ({ fit }) => e.residuals(fit), "residuals(fit)", GLM],
  ["influence", LONG, rows, ({ fit }) => e.influence(fit).studentized, "parts <- lm.influence(fit, FALSE); cooks.distance(fit, parts); rstandard(fit, parts); rstudent(fit, parts)", LM],
  ["predict", LONG, rows, ({ fit, d }) => e.predict(fit, d).se, "predict(fit, d, se.fit = TRUE)$se.fit", LM],
  ["tidy", [4, 200], groups, ({ fit }) => e.tidy(fit).estimate, "broom::tidy(fit)$estimate", LM],
  ["format", [4, 200], groups, ({ fit }) => e.format(fit), "capture.output(summary(fit))", { ...LM, key: (text) => Number(text.includes("x0")), rKey: "any(grepl('x0', result))" }],
  ["serialize", LONG, rows, ({ fit }) => e.serialize(fit), "serialize(fit, NULL, ascii = TRUE)", { ...LM, key: (text) => e.revive(text).sigma, rKey: "sigma(unserialize(result))" }],
  ["revive", LONG, rows, ({ text }) => e.revive(text), "unserialize(text)", { ...KEPT, key: (fit) => fit.sigma, rKey: "sigma(result)" }],
  ["tukeyHSD", [4, 40], groups, ({ fit }) => e.tukeyHSD(fit), "TukeyHSD(fit)", { ...AOV, ...COMPARISONS, rKey: "sum(result$g[, 4])" }],
  ["emmeans", [4, 200], groups, ({ fit }) => e.emmeans(fit, "g"), "summary(emmeans::emmeans(fit, 'g'))", { ...LM, key: ({ means }) => sumOf(means, "stdError"), rKey: "sum(result$SE)" }],
  ["contrast", [4, 40], groups, ({ means }) => e.contrast(means), "summary(pairs(means), infer = TRUE)", { ...MEANS, ...COMPARISONS }],
  ["contrast/dunnett", [4, 10], groups, ({ means }) => e.contrast(means, "control"), "summary(emmeans::contrast(means, 'trt.vs.ctrl', adjust = 'mvt'), infer = TRUE)", { ...MEANS, ...COMPARISONS, tolerance: 0.02 }],
  ["glm", LONG, rows, ({ d }) => e.glm("count ~ x0 + g", d, { family: "poisson" }), "summary(glm(count ~ x0 + g, poisson, d))", ESTIMATES],
  ["glm/columns", [5, 200], wide, ({ d }) => e.glm("y ~ .", d, { family: "binomial" }), "summary(glm(y ~ ., binomial, d))", ESTIMATES],
  ["glmNb", ITERATED, rows, ({ d }) => e.glmNb("count ~ x1", d), "summary(MASS::glm.nb(count ~ x1, d))", ESTIMATES],
  ["multinom", ITERATED, rows, ({ d }) => e.multinom("g ~ y + x0", d).deviance, "summary(nnet::multinom(g ~ y + x0, d))$deviance", { tolerance: 1e-4 }],
  ["firth", ITERATED, rows, ({ d }) => e.firth("ill ~ x0 + x1", d).coefficients, "logistf::logistf(ill ~ x0 + x1, d)", { ...LIMITS, rKey: "sum(abs(c(result$ci.lower, result$ci.upper)))" }],
  ["firth/columns", [5, 30], wide, ({ d }) => e.firth("y ~ .", d).coefficients, "logistf::logistf(y ~ ., d)", { ...LIMITS, rKey: "sum(abs(c(result$ci.lower, result$ci.upper)))" }],
  ["nls", LONG, rows, ({ d }) => e.nls("count ~ a * exp(b * x0)", d, { start: { a: 3, b: 0.4 } }), "summary(nls(count ~ a * exp(b * x0), d, list(a = 3, b = 0.4)))", ESTIMATES],
  mixed("lmer", [10, 1000], groups, "y ~ x0 + (1 | g)"),
  mixed("lmer/slopes", [10, 500], groups, "y ~ x1 + (x0 | g)"),
  mixed("lmer/crossed", [10, 200], groups, "y ~ x0 + (1 | g) + (1 | h)"),
  mixed("lmer/fixed-levels", [5, 150], fixedLevels, "y ~ x0 + g + (1 | h)"),
  ["glmer", [10, 200], groups, ({ d }) => e.glmer("count ~ x0 + (1 | g)", d, { family: "poisson" }).coefficients[1].estimate, "lme4::fixef(lme4::glmer(count ~ x0 + (1 | g), d, poisson))[2]", { tolerance: 1e-3 }],
  ["survfit", LONG, followed, ({ d }) => e.survfit("Surv(time, status) ~ g", d).curves.map(({ survival }) => e.sum(survival)), "sum(with(survfit(Surv(time, status) ~ g, d), surv[n.event > 0]))", SURVIVAL],
  ["survdiff", LONG, followed, ({ d }) => e.survdiff("Surv(time, status) ~ g", d).statistic, "survdiff(Surv(time, status) ~ g, d)$chisq", SURVIVAL],
  ["coxph", LONG, followed, ({ d }) => e.coxph("Surv(time, status) ~ x0 + g", d).logLik, "summary(coxph(Surv(time, status) ~ x0 + g, d))$loglik[2]", SURVIVAL],
  ["coxZph", LONG, followed, ({ fit }) => e.coxZph(fit).table.at(-1).statistic, "cox.zph(fit)$table[3, 1]", { ...COX, tolerance: 1e-4 }],
  ["doseResponse", [30, 5000], dosed, ({ d }) => e.doseResponse("y ~ dose", d).curves[0].ec50, "coef(summary(drc::drm(y ~ dose, data = d, fct = drc::LL.4())))[4, 1]", { tolerance: 0.01 }],
  ["roc", LONG, scored, ({ ill, a }) => e.roc(ill, a).confInt[1], "pROC::roc(ill, a, ci = TRUE)$ci[3]", { tolerance: 0.05 }],
  ["rocTest", LONG, scored, ({ a, b }) => Math.abs(e.rocTest(a, b).statistic), "pROC::roc.test(a, b)$statistic", CURVES],
  ["differentialExpression", GENES, experiment, ({ x, g }) => e.differentialExpression(x, "~ g", { g }, { values: "logarithms", normalize: false }), "fit <- limma::eBayes(limma::lmFit(y, design), trend = TRUE); limma::topTable(fit, 2, Inf)$P.Value", { ...P_VALUES, prepare: ({ x }) => ({ x: { ...x, data: x.data.map(Math.log1p) } }), setup: `x <- log1p(x); ${BY_GENE}`, tolerance: 0.02 }],
  ["differentialExpression/counts", [100, 2000], experiment, ({ x, g }) => e.differentialExpression(x, "~ g", { g }), "study <- edgeR::estimateDisp(edgeR::calcNormFactors(edgeR::DGEList(y)), design); edgeR::glmQLFTest(edgeR::glmQLFit(study, design))$table$PValue", { ...P_VALUES, setup: BY_GENE, tolerance: 0.02 }],
  ["filterByExpr", GENES, experiment, ({ x, g }) => e.filterByExpr(x, "~ g", { g }), "edgeR::filterByExpr(y, design)", { setup: BY_GENE }],
  ["logExpression", GENES, experiment, ({ x, g }) => e.logExpression(x, "~ g", { g }), "edgeR::cpm(edgeR::calcNormFactors(edgeR::DGEList(y)), log = TRUE)", { setup: BY_GENE, tolerance: 0.01 }],
];

export const UNRACED = { "R has no such function": ["checkSamples"], "it is in the race of outcomes": ["coxScreen"] };
