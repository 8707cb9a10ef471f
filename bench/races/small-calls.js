import { createHook } from "node:async_hooks";
import jStat from "jstat";
import { PCA } from "ml-pca";
import { randomMatrix } from "../../test/support/data.js";
import { lm, prcomp, toRows } from "../library.js";
import { counted, nearlyEqual, printFigure, printTitle, race } from "../race.js";

/** One call is too short to time, so each run makes this many. */
const CALLS = 1000;

const repeated = (call) => () => Array.from({ length: CALLS }, call).at(-1);

/** Only the first calls of a process can show this, since a race starts the threads itself. */
function threadsStartedBy(run) {
  let started = 0;
  const hook = createHook({ init: (_, type) => void (started += Number(type === "WORKER")) }).enable();
  run();
  hook.disable();
  return started;
}

const x = toRows(randomMatrix(10, 3));
const components = repeated(() => prcomp(x).scores.data);

const observations = toRows(randomMatrix(30, 4));
const [y, a, b, c] = [0, 1, 2, 3].map((col) => observations.map((row) => row[col]));
const design = observations.map(([, ...predictors]) => [1, ...predictors]);
const regression = repeated(() => lm("y ~ a + b + c", { y, a, b, c }).coefficients);

printTitle("small calls");
printFigure("threads started by prcomp", threadsStartedBy(components), { atMost: 0 });
printFigure("threads started by lm", threadsStartedBy(regression), { atMost: 0 });

await race({
  title: `prcomp 10 × 3 with scores, ${counted(CALLS)} calls`,
  ours: components,
  peers: { "ml-pca": repeated(() => new PCA(x).predict(x).to1DArray()) },
  agree: (ours, theirs) => nearlyEqual(ours.map(Math.abs), theirs.map(Math.abs)),
});

await race({
  title: `lm of 30 rows on 3 predictors with its tests, ${counted(CALLS)} calls`,
  ours: regression,
  peers: { jStat: repeated(() => jStat.models.ols(y, design)) },
  agree: (ours, { coef, t }) =>
    nearlyEqual(
      ours.flatMap(({ estimate, stdError }) => [estimate, stdError]),
      coef.flatMap((estimate, k) => [estimate, t.se[k]]),
    ),
});
