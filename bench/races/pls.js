import { PLS } from "ml-pls";
import { randomMatrix } from "../../test/support/data.js";
import { cor, plsda, toRows } from "../library.js";
import { counted, race, sized } from "../race.js";

const [ROWS, COLS, NCOMP] = [200, sized(2000), 3];
const PERMUTATIONS = sized(1000);

// Two classes that differ a little in every tenth column.
const y = Array.from({ length: ROWS }, (_, row) => row % 2);
const x = toRows(randomMatrix(ROWS, COLS)).map((row, i) => row.map((value, j) => value + (j % 10 ? 0 : y[i] / 2)));
const responses = y.map((value) => [value]);

// plsda always cross-validates its fit too, which ml-pls cannot.
const title = `PLS-DA of ${ROWS} × ${counted(COLS)}`;
await race({
  title: `${title}, which only eigengene cross-validates`,
  ours: () => toRows(plsda(x, y, { ncomp: NCOMP }).scores).map((scores) => scores.at(-1)),
  peers: {
    "ml-pls": () => {
      const model = new PLS({ latentVectors: NCOMP });
      model.train(x, responses);
      return model.T.getColumn(NCOMP - 1);
    },
  },
  agree: (own, theirs) => Math.abs(cor(own, theirs)) > 1 - 1e-6,
});

await race({
  title: `${title}, with ${counted(PERMUTATIONS)} permutations`,
  ours: () => plsda(x, y, { ncomp: NCOMP, permutations: PERMUTATIONS }),
});
