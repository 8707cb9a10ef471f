// Distribution functions over a million values. jStat stops its series early, so it is held to five digits.
import jStat from "jstat";
import { createRng, pchisq, pt, qnorm, rchisq, rt, runif } from "../library.js";
import { counted, nearlyEqual, race, sized } from "../race.js";

const COUNT = sized(1e6);
const rng = createRng(1);

async function raceJstat(title, values, ours, theirs) {
  await race({
    title: `${title}, ${counted(COUNT)} values`,
    ours: () => ours(values),
    peers: { jStat: () => values.map(theirs) },
    agree: (a, b) => nearlyEqual(a, b, 1e-5),
  });
}

for (const df of [10, 300]) {
  await raceJstat(
    `pt, df ${df}`,
    rt(COUNT, { df, rng }),
    (q) => pt(q, { df }),
    (q) => jStat.studentt.cdf(q, df),
  );
}
for (const df of [1, 4, 50]) {
  await raceJstat(
    `pchisq, df ${df}`,
    rchisq(COUNT, { df, rng }),
    (q) => pchisq(q, { df }),
    (q) => jStat.chisquare.cdf(q, df),
  );
}
await raceJstat("qnorm", runif(COUNT, { rng }), qnorm, (p) => jStat.normal.inv(p, 0, 1));
