// The matrix product against what the processor can do.
import { randomMatrix } from "../../test/support/data.js";
import { fusedMultiplyAddLimit } from "../fma-limit.js";
import { init, matmul } from "../library.js";
import { measure, printTitle, recordFigure, sized } from "../race.js";

const SIZE = sized(1000);
const [a, b] = [1, 2].map((seed) => randomMatrix(SIZE, SIZE, seed));

async function secondsOn(threads) {
  await init({ threads });
  return (await measure(() => matmul(a, b))).seconds;
}

printTitle(`matmul ${SIZE} × ${SIZE}, against the processor`);
const [one, two] = [await secondsOn(1), await secondsOn(2)];
const rate = (2 * SIZE ** 3) / one;
const limit = await fusedMultiplyAddLimit();
recordFigure(`product of ${SIZE} × ${SIZE} on one thread`, rate / 1e9, undefined, " GFLOP/s");
recordFigure("a register-only loop of fused multiply-adds", limit / 1e9, undefined, " GFLOP/s");
recordFigure("the product's share of that", (100 * rate) / limit, { atLeast: 70 }, "%");
recordFigure("times faster on two threads than on one", one / two, { atLeast: 1.7 });
