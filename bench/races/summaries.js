import { correlation, Matrix as MlMatrix } from "ml-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { colVars, cor, toRows } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";

const x = randomMatrix(sized(5000), 500);
const mlX = new MlMatrix(toRows(x));

await race({
  title: `colVars of ${counted(x.rows)} × ${x.cols}`,
  ours: () => colVars(x),
  peers: { "ml-matrix": () => mlX.variance("column") },
  agree: (own, theirs) => nearlyEqual(own, theirs),
});

await race({
  title: `cor of ${counted(x.rows)} × ${x.cols}`,
  ours: () => cor(x).data,
  peers: { "ml-matrix": () => correlation(mlX).to1DArray() },
  agree: (own, theirs) => nearlyEqual(own, theirs),
});
