// Cox's model, the lasso and generalized mixed models against the packages of RSCRIPT, each side with its own defaults.
// Usage: npm run bench -- outcomes[:PART], where a part is "coxph", "coxScreen", "cvGlmnet" or "glmer".
import { matrixOf, normals, randomMatrix, uniforms } from "../../test/support/data.js";
import { coxph, coxScreen, createRng, cvGlmnet, glmer, rpois, sum } from "../library.js";
import { counted, sized } from "../race.js";
import { raceAgainstR, runParts } from "../steps.js";

const draw = (length, entry) => Float64Array.from({ length }, (_, row) => entry(row));
const logistic = (predictor) => 1 / (1 + Math.exp(-predictor));

/** Times in whole days, of which about a third are censored. */
function followUp(predictor) {
  const uniform = uniforms(7);
  const [event, end] = [predictor.map(Math.exp), predictor.map(() => 0.5)].map((rates) =>
    rates.map((rate) => Math.ceil((-1000 * Math.log(uniform())) / rate)),
  );
  return {
    time: event.map((own, row) => Math.min(own, end[row])),
    status: event.map((own, row) => +(own <= end[row])),
  };
}

/** Genes in modules of 20, and a predictor that follows ten of them. */
function expression(rows, cols) {
  const [normal, modules] = [normals(3), randomMatrix(rows, cols / 20, 4)];
  const x = matrixOf(
    rows,
    cols,
    (row, col) => 8 + 0.6 * modules.data[row * modules.cols + Math.floor(col / 20)] + normal(),
  );
  const predictor = draw(rows, (row) => sum(draw(10, (k) => (x.data[row * cols + 40 * k] - 8) / (1 + k / 3))));
  return { x, predictor };
}

const PARTS = {
  async coxph() {
    const [rows, normal] = [sized(100_000), normals(1)];
    const covariates = Array.from({ length: 20 }, () => draw(rows, normal));
    const predictor = draw(rows, (row) => covariates.reduce((total, x, col) => total + x[row] / (2 + col), 0));
    const d = { ...followUp(predictor), ...Object.fromEntries(covariates.map((x, col) => [`x${col}`, x])) };
    const late = { ...d, entry: d.time.map((time, row) => Math.floor((time * (row % 3)) / 4)) };
    for (const [kind, data, response] of [
      ["", d, "Surv(time, status)"],
      [", with late entry", late, "Surv(entry, time, status)"],
    ]) {
      await raceAgainstR({
        work: `coxph of ${counted(rows)} × 20${kind}`,
        ours: () => coxph(`${response} ~ .`, data).logLik,
        r: {
          name: "survival",
          inputs: { d: data },
          call: `survival::coxph(survival::${response} ~ ., d)`,
          key: "result$loglik[2]",
        },
        tolerance: 1e-9,
        target: { atLeast: 2 },
      });
    }
  },

  async coxScreen() {
    const { x, predictor } = expression(500, sized(20_000));
    const d = { ...followUp(predictor), age: draw(500, normals(5)) };
    const each =
      "2 * (survival::coxph.fit(cbind(age, gene), y, NULL, NULL, NULL, control, NULL, 'efron', NULL, FALSE)$loglik[2] - base)";
    await raceAgainstR({
      work: `coxScreen of 500 × ${counted(x.cols)}, beside one covariate`,
      ours: () => sum(coxScreen(x, "Surv(time, status) ~ age", d).statistic),
      r: {
        name: "survival",
        inputs: { x, ...d },
        setup:
          "y <- survival::Surv(time, status); control <- survival::coxph.control(); base <- survival::coxph(y ~ age)$loglik[2]",
        call: `apply(x, 2, function(gene) ${each})`,
        key: "sum(result)",
      },
      tolerance: 1e-6,
    });
  },

  async cvGlmnet() {
    const { x, predictor } = expression(200, sized(20_000));
    const [normal, uniform] = [normals(5), uniforms(6)];
    const folds = draw(x.rows, (row) => 1 + (row % 10));
    const responses = {
      gaussian: predictor.map((mean) => mean + normal()),
      binomial: predictor.map((odds) => Number(uniform() < logistic(2 * odds))),
      cox: followUp(predictor),
    };
    for (const [family, y] of Object.entries(responses)) {
      const response = family === "cox" ? "survival::Surv(y$time, y$status)" : "y";
      await raceAgainstR({
        work: `cvGlmnet of 200 × ${counted(x.cols)}, ${family}`,
        ours: () => Math.min(...cvGlmnet(x, y, { family, folds }).table.map(({ error }) => error)),
        r: {
          name: "glmnet",
          inputs: { x, y, folds },
          call: `glmnet::cv.glmnet(x, ${response}, family = "${family}", foldid = folds)`,
          key: "min(result$cvm)",
        },
        // By default glmnet stops a Cox fit well short of its minimum.
        tolerance: family === "cox" ? 0.03 : 0.01,
        target: { atLeast: 2 },
      });
    }
  },

  async glmer() {
    const [rows, normal, uniform, rng] = [sized(20_000), normals(1), uniforms(2), createRng(3)];
    const [level, slope, ease] = [rows / 20, rows / 20, 50].map((count) => draw(count, normal));
    const [animal, batch] = [level, ease].map(({ length }) => draw(rows, () => Math.floor(uniform() * length)));
    const [x, dose] = [draw(rows, normal), draw(rows, (row) => row % 4)];
    const predictor = animal.map(
      (own, row) => 0.7 * level[own] + (0.5 + 0.3 * slope[own]) * x[row] + 0.3 * ease[batch[row]] + 0.1 * dose[row],
    );
    const ill = predictor.map((odds) => Number(uniform() < logistic(odds)));
    const d = {
      ill,
      count: predictor.map((log) => rpois(1, { lambda: Math.exp(log), rng })[0]),
      x,
      dose,
      animal,
      batch,
    };
    for (const [family, formula] of [
      ["binomial", "ill ~ x + dose + (1 | animal)"],
      ["binomial", "ill ~ x + dose + (1 | animal) + (1 | batch)"],
      ["poisson", "count ~ x + dose + (x | animal)"],
    ]) {
      await raceAgainstR({
        work: `glmer of ${formula}, ${counted(rows)} rows`,
        ours: () => glmer(formula, d, { family }).logLik,
        r: { name: "lme4", inputs: { d }, call: `lme4::glmer(${formula}, d, ${family})`, key: "logLik(result)" },
        tolerance: 1e-5,
        target: { atLeast: 10 },
      });
    }
  },
};

await runParts("outcomes", PARTS);
