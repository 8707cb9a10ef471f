import { EigenvalueDecomposition, Matrix } from "ml-matrix";
import { matrixOf, randomMatrix } from "../../test/support/data.js";
import { eigen } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";
import { withWebR } from "../webr.js";

const ORDER = sized(1000);

const { data } = randomMatrix(ORDER, ORDER);
const a = matrixOf(ORDER, ORDER, (row, col) => data[row * ORDER + col] + data[col * ORDER + row]);
const plain = Matrix.from1DArray(ORDER, ORDER, a.data);

await withWebR({ a: a.data }, async (evaluate) => {
  await evaluate(`dim(a) <- c(${ORDER}, ${ORDER})`);
  await race({
    title: `eigenvectors of ${counted(ORDER)} × ${counted(ORDER)}`,
    headline: true,
    ours: () => eigen(a).values,
    peers: {
      webR: () => evaluate("eigen(a, symmetric = TRUE)$values"),
      "ml-matrix": () => new EigenvalueDecomposition(plain, { assumeSymmetric: true }).realEigenvalues.toReversed(),
    },
    agree: (ours, theirs) => nearlyEqual(ours, theirs),
    native: { name: "NumPy", job: "eigen", inputs: { a } },
  });
});
