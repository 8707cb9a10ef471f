import { uniforms } from "../../test/support/data.js";
import { pAdjust } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";
import { withWebR } from "../webr.js";

const uniform = uniforms(1);

/** R's time for Hommel's method is quadratic, so that race is shorter. */
const RACES = [
  { method: "BH", length: sized(1e6) },
  { method: "hommel", length: sized(5000) },
];

for (const { method, length } of RACES) {
  const p = Float64Array.from({ length }, () => uniform() ** 4);
  await withWebR({ p }, (evaluate) =>
    race({
      title: `pAdjust by ${method}, ${counted(length)} p-values`,
      ours: () => pAdjust(p, { method }).subarray(0, 100),
      peers: { webR: () => evaluate(`p.adjust(p, "${method}")[1:100]`) },
      agree: (ours, theirs) => nearlyEqual(ours, theirs),
    }),
  );
}
