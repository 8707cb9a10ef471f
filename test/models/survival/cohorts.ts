import { normals, series, uniforms } from "../../support/data.js";

/** Times with many ties, of which a third are censored. Most rows enter late, and x raises the hazard. */
export function cohort(rows, seed = 1) {
  const [normal, uniform] = [normals(seed), uniforms(seed + 100)];
  const [x, z] = [series(rows, normal), series(rows, normal)];
  const time = x.map((value) => Math.ceil((-8 * Math.log(uniform())) / Math.exp(value / 2)));
  return {
    time,
    status: series(rows, () => Number(uniform() < 2 / 3)),
    entry: time.map((own) => Math.floor(own * uniform() * 0.9)),
    x,
    z,
    g: series(rows, (row) => "abc"[row % 3]),
  };
}

/** The log partial likelihood, straight from its definition. */
export function slowLogLik({ entry, time, status }, predictor, { strata = time.map(() => 0), isEfron = true } = {}) {
  const rows = [...time.keys()];
  const moments = new Map(rows.filter((row) => status[row]).map((row) => [`${strata[row]} ${time[row]}`, row]));
  let sum = 0;
  for (const first of moments.values()) {
    const [now, stratum] = [time[first], strata[first]];
    const atRisk = rows.filter((row) => strata[row] === stratum && time[row] >= now && !(entry?.[row] >= now));
    const tied = atRisk.filter((row) => status[row] && time[row] === now);
    const shift = Math.max(...atRisk.map((row) => predictor[row]));
    const total = (some) => some.reduce((risk, row) => risk + Math.exp(predictor[row] - shift), 0);
    tied.forEach((row, gone) => {
      sum += predictor[row] - shift - Math.log(total(atRisk) - (isEfron ? gone / tied.length : 0) * total(tied));
    });
  }
  return sum;
}
