import { distance_matrix as druidDistances, Matrix as DruidMatrix } from "@saehrimnir/druidjs";
import { euclidean } from "ml-distance-euclidean";
import mlDistances from "ml-distance-matrix";
import { randomMatrix } from "../../test/support/data.js";
import { dist, toRows } from "../library.js";
import { plainDistances } from "../plain/distances.js";
import { counted, nearlyEqual, race, sized } from "../race.js";

const x = randomMatrix(sized(5000), 100);
const rows = toRows(x);
const druidX = DruidMatrix.from(rows);

/** Whether a square matrix, given by its rows, holds these distances above its diagonal. */
function holds(values, square) {
  let at = 0;
  return square.every((row, i) => nearlyEqual(values.subarray(at, (at += row.length - i - 1)), row.slice(i + 1)));
}

await race({
  title: `distances of ${counted(x.rows)} × ${x.cols}`,
  headline: true,
  ours: () => dist(x).values,
  peers: {
    DruidJS: () => [...druidDistances(druidX).iterate_rows()],
    "ml-distance-matrix": () => mlDistances(rows, euclidean),
  },
  plain: () => plainDistances(x),
  agree: (own, theirs) => (theirs.length === x.rows ? holds(own, theirs) : nearlyEqual(own, theirs)),
  native: { name: "SciPy", job: "dist", inputs: { x } },
});
