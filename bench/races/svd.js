import { Matrix, SingularValueDecomposition } from "ml-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { svd } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";
import { withWebR } from "../webr.js";

const ROWS = sized(2000);
const COLS = sized(500);

const a = randomMatrix(ROWS, COLS);
const plain = Matrix.from1DArray(ROWS, COLS, a.data);

await withWebR({ a: a.data }, async (evaluate) => {
  await evaluate(`a <- matrix(a, ${ROWS}, ${COLS}, byrow = TRUE); 0`);
  await race({
    title: `SVD of ${counted(ROWS)} × ${COLS}, with vectors`,
    headline: true,
    ours: () => svd(a).d,
    peers: {
      webR: () => evaluate("svd(a)$d"),
      "ml-matrix": () => new SingularValueDecomposition(plain).diagonal,
    },
    agree: (ours, theirs) => nearlyEqual(ours, theirs),
    native: { name: "NumPy", job: "svd", inputs: { a } },
  });
});
