import { Matrix as DruidMatrix } from "@saehrimnir/druidjs";
import { Matrix as MlMatrix } from "ml-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { fusedMultiplyAddLimit } from "../fma-limit.js";
import { matmul, toRows } from "../library.js";
import { plainMatmul } from "../plain/gemm.js";
import { nearlyEqual, printFigure, printRow, race } from "../race.js";

const SIZE = 1000;
const [a, b] = [1, 2].map((seed) => randomMatrix(SIZE, SIZE, seed));
const [druidA, druidB] = [a, b].map((x) => DruidMatrix.from(toRows(x)));
const [mlA, mlB] = [a, b].map((x) => new MlMatrix(toRows(x)));
const contest = {
  title: `matmul ${SIZE} × ${SIZE}`,
  ours: () => matmul(a, b).data,
  agree: (ours, theirs) => nearlyEqual(ours, theirs.to1DArray?.() ?? theirs),
  target: 3,
};

const two = await race({
  ...contest,
  peers: { DruidJS: () => druidA.dot(druidB).values, "ml-matrix": () => mlA.mmul(mlB) },
});
const one = await race({ ...contest, threads: 1, peers: { "tuned JavaScript": () => plainMatmul(a, b) } });

const rate = (2 * SIZE ** 3) / one.seconds;
const limit = await fusedMultiplyAddLimit();
printRow("GFLOP/s", `${(rate / 1e9).toFixed(1)}, where the register-only loop does ${(limit / 1e9).toFixed(1)}`);
printFigure("share of that limit", (100 * rate) / limit, { atLeast: 70 }, "%");
printFigure("two threads over one", one.seconds / two.seconds, { atLeast: 1.7 });
