import { agnes } from "ml-hclust";
import { randomMatrix } from "../../test/support/data.js";
import { dist, distMatrix, hclust, toRows } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";
import { withWebR } from "../webr.js";

const x = randomMatrix(sized(5000), 100);
const d = dist(x);
const averageHeights = (distances) => hclust(distances, { method: "average" }).height;
const agree = (own, theirs) => nearlyEqual(own, theirs);

await withWebR({ x: x.data }, async (evaluate) => {
  await evaluate(`d <- dist(matrix(x, ${x.rows}, byrow = TRUE)); 0`);
  await race({
    title: `tree of ${counted(x.rows)} rows, average linkage`,
    headline: true,
    ours: () => averageHeights(d),
    peers: { webR: () => evaluate('hclust(d, "average")$height') },
    agree,
    native: { name: "SciPy", job: "hclust", inputs: { d: d.values } },
  });
});

// ml-hclust takes cubic time, so it gets fewer rows.
const few = dist(randomMatrix(sized(1000), 100));
const square = toRows(distMatrix(few));
const heightsUnder = ({ isLeaf, height, children }) => (isLeaf ? [] : [height, ...children.flatMap(heightsUnder)]);
await race({
  title: `tree of ${counted(square.length)} rows, average linkage, against cubic time`,
  ours: () => averageHeights(few),
  peers: {
    "ml-hclust": () => heightsUnder(agnes(square, { method: "average", isDistanceMatrix: true })).sort((a, b) => a - b),
  },
  agree,
});
