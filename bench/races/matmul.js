import { Matrix as DruidMatrix } from "@saehrimnir/druidjs";
import { Matrix as MlMatrix } from "ml-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { matmul, toRows } from "../library.js";
import { plainMatmul } from "../plain/gemm.js";
import { counted, nearlyEqual, race, sized } from "../race.js";

const SIZE = sized(1000);
const [a, b] = [1, 2].map((seed) => randomMatrix(SIZE, SIZE, seed));
const [druidA, druidB] = [a, b].map((x) => DruidMatrix.from(toRows(x)));
const [mlA, mlB] = [a, b].map((x) => new MlMatrix(toRows(x)));

await race({
  title: `product of ${counted(SIZE)} × ${counted(SIZE)}`,
  headline: true,
  ours: () => matmul(a, b).data,
  peers: { DruidJS: () => druidA.dot(druidB).values, "ml-matrix": () => mlA.mmul(mlB) },
  plain: () => plainMatmul(a, b),
  agree: (ours, theirs) => nearlyEqual(ours, theirs.to1DArray?.() ?? theirs),
  native: { name: "NumPy", job: "matmul", inputs: { a, b } },
});
