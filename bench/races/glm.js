import { matrixOf, normals, uniforms } from "../../test/support/data.js";
import { glm, init } from "../library.js";
import { plainIrlsStep } from "../plain/irls.js";
import { counted, measure, nearlyEqual, race, recordPlain, sized } from "../race.js";
import { withWebR } from "../webr.js";

const ROWS = sized(200_000);
const COLS = 20;

const [normal, uniform] = [normals(1), uniforms(2)];
const columns = Array.from({ length: COLS }, () => Float64Array.from({ length: ROWS }, normal));
const effects = columns.map(() => 0.3 * normal());
const y = Float64Array.from({ length: ROWS }, (_, row) => {
  const predictor = columns.reduce((sum, column, k) => sum + effects[k] * column[row], -0.5);
  return Number(uniform() < 1 / (1 + Math.exp(-predictor)));
});
const data = { y, ...Object.fromEntries(columns.map((column, k) => [`x${k}`, column])) };

const fit = (options) => glm("y ~ .", data, { family: "binomial", ...options });
const estimatesOf = ({ coefficients }) => coefficients.map(({ estimate }) => estimate);

await withWebR(data, async (evaluate) => {
  await evaluate(`d <- data.frame(${Object.keys(data)}); 0`);
  await race({
    title: `logistic regression of ${counted(ROWS)} × ${COLS}`,
    headline: true,
    ours: () => estimatesOf(fit()),
    peers: { webR: () => evaluate("coef(glm(y ~ ., binomial, d))") },
    agree: (own, theirs) => nearlyEqual(own, theirs, 1e-6),
    native: {
      name: "scikit-learn",
      job: "glm",
      inputs: { x: matrixOf(ROWS, COLS, (row, col) => columns[col][row]), y },
    },
  });
});

/** The shortest time between two iterations of a fit: a pass over the rows, and the solution of its equations. */
function secondsForAStep() {
  let [shortest, previous] = [Infinity, -Infinity];
  const onProgress = ({ step }) => {
    if (step !== "iterations") return;
    const now = performance.now();
    [shortest, previous] = [Math.min(shortest, now - previous), now];
  };
  for (let run = 0; run < 10; run++) fit({ onProgress });
  return shortest / 1000;
}

await init({ threads: 1 });
const own = secondsForAStep();
const optimum = fit();
const design = [new Float64Array(ROWS).fill(1), ...columns];
const plain = await measure(() => plainIrlsStep(design, y, estimatesOf(optimum)));
if (!nearlyEqual([optimum.deviance], [plain.result.deviance]))
  throw new Error("plain JavaScript gives another deviance");
recordPlain(`an IRLS step of ${counted(ROWS)} × ${COLS}`, own, plain.seconds);
