import { correlation, Matrix as MlMatrix } from "ml-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { colVars, cor, toRows } from "../library.js";
import { nearlyEqual, race } from "../race.js";

const x = randomMatrix(5000, 500);
const mlX = new MlMatrix(toRows(x));

await race({
  title: "colVars 5000 × 500",
  ours: () => colVars(x),
  peers: { "ml-matrix": () => mlX.variance("column") },
  agree: (own, theirs) => nearlyEqual(own, theirs),
});

await race({
  title: "cor 5000 × 500",
  ours: () => cor(x).data,
  peers: { "ml-matrix": () => correlation(mlX).to1DArray() },
  agree: (own, theirs) => nearlyEqual(own, theirs),
});
