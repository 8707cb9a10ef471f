// Cumming and Finch (2001), "A primer on the understanding, use, and calculation of confidence intervals that are based
// on central and noncentral distributions".
import { diagnosed, type Numbers, option, readOptions, type Rules, say } from "../../core/index.js";
import { findRootFrom, noncentralTCdf } from "../../distributions/index.js";
import { type ConfLevelOption, confLevelRule } from "../common/options.js";
import { constantData, readTestSample, requireCount } from "../common/samples.js";
import { tailArea } from "../common/sides.js";
import { lacksSpread, pool, sampleSummary } from "../means/summary.js";
import type { EffectSize } from "./result.js";

const COHENS_D_OPTIONS = { confLevel: confLevelRule() } satisfies Rules<ConfLevelOption>;

/** The error allowed in a limit, in standard errors. */
const TOLERANCE = 1e-12;

/**
 * The mean of `x` less that of `y`, over their pooled standard deviation. The interval is exact for normal samples, by
 * the noncentral t. Missing values are left out. It needs three values in all, and two constant samples are an error.
 *
 * @example
 * cohensD([5.1, 4.9, 6.2, 5.8], [4.1, 4.5, 3.9, 4.8]).estimate
 */
export function cohensD(x: Numbers, y: Numbers, options?: ConfLevelOption): EffectSize {
  const { confLevel } = readOptions("cohensD", options, COHENS_D_OPTIONS);
  const samples = [
    readTestSample("cohensD", "x", x, { atLeast: 1 }),
    readTestSample("cohensD", "y", y, { atLeast: 1 }),
  ];
  const [first, second] = samples.map(({ values }) => sampleSummary(values));
  requireCount("cohensD", "x with y", first.n + second.n, 3, "non-missing value");
  const { sd, df } = pool([first, second]);
  const scale = Math.sqrt(1 / first.n + 1 / second.n);
  if (lacksSpread(sd * scale, first.mean, second.mean)) {
    throw constantData("cohensD", say`${option("x")} and ${option("y")} are both`);
  }

  // Each limit is the noncentrality that leaves the observed t just in one of its tails.
  const estimate = (first.mean - second.mean) / sd;
  const t = estimate / scale;
  const area = tailArea("two.sided", confLevel);
  const spread = Math.hypot(1, t / Math.sqrt(2 * df));
  const limit = (excess: (ncp: number) => number): number =>
    scale * findRootFrom(excess, t, spread, TOLERANCE * spread);
  return {
    kind: "effectSize",
    method: "Cohen's d",
    estimate,
    confInt: [
      limit((ncp) => noncentralTCdf(t, df, ncp, false) - area),
      limit((ncp) => area - noncentralTCdf(t, df, ncp)),
    ],
    confLevel,
    omitted: samples[0].omitted + samples[1].omitted,
    ...diagnosed(),
  };
}
