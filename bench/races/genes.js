import { matrixOf, normals, randomMatrix } from "../../test/support/data.js";
import { createRng, differentialExpression, modelMatrix, rnbinom } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";
import { withWebR } from "../webr.js";

const FORMULA = "~ age + weight + group";
const DISPERSION = 0.1;

function sampleTable(rows) {
  const normal = normals(2);
  return Array.from({ length: rows }, (_, row) => ({ age: normal(), weight: normal(), group: row % 2 ? "b" : "a" }));
}

const logValues = randomMatrix(100, sized(20_000));
const patients = sampleTable(logValues.rows);
const design = modelMatrix(FORMULA, patients);
await withWebR({ y: logValues.data, x: design.data }, async (evaluate) => {
  await evaluate(`y <- matrix(y, ${design.rows}, byrow = TRUE); x <- matrix(x, ${design.rows}, byrow = TRUE); 0`);
  await race({
    title: `${counted(logValues.cols)} linear models of ${logValues.rows} samples`,
    headline: true,
    ours: () => differentialExpression(logValues, FORMULA, patients, { method: "lm" }).pValue,
    peers: {
      webR: () =>
        evaluate(`
          fit <- lm.fit(x, y)
          se <- sqrt(colSums(fit$residuals^2) / fit$df.residual * chol2inv(qr.R(fit$qr))[4, 4])
          2 * pt(-abs(fit$coefficients[4, ] / se), fit$df.residual)`),
    },
    agree: (ours, theirs) => nearlyEqual(ours, theirs),
    native: { name: "NumPy", job: "genes", inputs: { x: design, y: logValues } },
  });
});

// None of the peers has a function that fits negative binomial models to many genes.
const rng = createRng(1);
const normal = normals(3);
const genes = Array.from({ length: sized(5000) }, () =>
  rnbinom(50, { size: 1 / DISPERSION, mu: Math.exp(4 + normal()), rng }),
);
const counts = matrixOf(50, genes.length, (row, col) => genes[col][row]);
const libraries = sampleTable(counts.rows);
const given = { method: "negativeBinomial", dispersion: DISPERSION, offset: new Float64Array(counts.rows) };
const fits = `${counted(counts.cols)} negative binomial fits of ${counts.rows} samples`;
await race({
  title: `${fits}, dispersion given`,
  ours: () => differentialExpression(counts, FORMULA, libraries, given),
});
await race({
  title: `${fits}, with offsets and dispersions`,
  ours: () => differentialExpression(counts, FORMULA, libraries, { method: given.method }),
});
