// Ten times the groups should take about ten times as long, whether they are nested or crossed with a few others.
import { normals, uniforms } from "../../test/support/data.js";
import { lmer } from "../library.js";
import { counted, measure, printFigure, race, sized } from "../race.js";

const ROWS_PER_PUPIL = 10;
const PUPILS_PER_CLASS = 20;
const ITEMS = 200;

function scores(pupils) {
  const [normal, uniform] = [normals(1), uniforms(2)];
  const draw = (length, entry) => Float64Array.from({ length }, (_, i) => entry(i));
  const [ability, growth, teaching, ease] = [pupils, pupils, pupils, ITEMS].map((count) => draw(count, normal));
  const rows = pupils * ROWS_PER_PUPIL;
  const pupil = draw(rows, () => Math.floor(uniform() * pupils));
  const room = pupil.map((index) => Math.floor(index / PUPILS_PER_CLASS));
  const item = draw(rows, () => Math.floor(uniform() * ITEMS));
  const x = draw(rows, normal);
  const y = pupil.map((p, i) => ability[p] + growth[p] * x[i] + teaching[room[i]] + ease[item[i]] + normal());
  return { y, x, pupil, room, item };
}

const [few, many] = [1000, 10_000].map(sized).map(scores);
for (const formula of ["y ~ x + (x | pupil)", "y ~ x + (1 | room/pupil)", "y ~ x + (1 | pupil) + (1 | item)"]) {
  const title = `lmer of ${formula}, ${counted(many.y.length)} rows`;
  const { onAllThreads } = await race({ title, ours: () => lmer(formula, many) });
  const { seconds } = await measure(() => lmer(formula, few));
  printFigure("times as long as a tenth of them", onAllThreads / seconds, { atMost: 15 });
}
