// Made-up cells, where an app would fetch its own.
import { createRng, rnorm, rpois } from "eigengene";

const TYPES = [
  { name: "T cells", marker: "CD3D", x: 0, y: 0 },
  { name: "NK cells", marker: "NKG7", x: 4, y: 4 },
  { name: "B cells", marker: "MS4A1", x: 11, y: 3 },
  { name: "Monocytes", marker: "LYZ", x: 8, y: -4 },
];

const rng = createRng(1);
const cells = Array.from({ length: 2000 }, (_, cell) => TYPES[cell % TYPES.length]);

export const embedding = cells.map(({ x, y }) => [x, y].map((mean) => rnorm(1, { mean, rng })[0]));
export const types = cells.map(({ name }) => name);

/** Each gene's expression in each cell. */
export const genes = new Map(
  TYPES.map((type) => [
    type.marker,
    cells.map((cell) => Math.log1p(rpois(1, { lambda: cell === type ? 4 : 0.05, rng })[0])),
  ]),
);
