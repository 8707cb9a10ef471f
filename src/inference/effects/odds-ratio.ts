// Woolf (1955), "On estimating the relation between blood group and disease", with Haldane's (1956) halves for zeros.
import { diagnosed, type MatrixLike, readOptions, type Rules, warning } from "../../core/index.js";
import { normalQuantile } from "../../distributions/index.js";
import { type ConfLevelOption, confLevelRule } from "../common/options.js";
import { tailArea } from "../common/sides.js";
import { marginsOf, readContingency, requireNoneEmpty, wrongShape } from "../counts/tables.js";
import type { EffectSize } from "./result.js";

const ODDS_RATIO_OPTIONS = { confLevel: confLevelRule() } satisfies Rules<ConfLevelOption>;

/**
 * The sample odds ratio of a 2 × 2 table of counts, with Woolf's interval, which is normal on the log scale. If a cell
 * is 0, a half is added to all four, with a warning. An empty row or column is an error. For small counts, `fisherTest`
 * has an exact interval.
 *
 * @example
 * oddsRatio([[23, 7], [5, 15]]).confInt
 */
export function oddsRatio(table: MatrixLike, options?: ConfLevelOption): EffectSize {
  const { confLevel } = readOptions("oddsRatio", options, ODDS_RATIO_OPTIONS);
  const counts = readContingency("oddsRatio", table);
  if (counts.rows !== 2 || counts.cols !== 2) throw wrongShape("oddsRatio", counts, "2 × 2");
  requireNoneEmpty("oddsRatio", counts, marginsOf(counts), "so there are no odds to compare. Each needs at least one.");
  const hasZero = counts.data.includes(0);
  const [a, b, c, d] = counts.data.map((count) => (hasZero ? count + 0.5 : count));

  const estimate = (a / b) * (d / c);
  const z = normalQuantile(tailArea("two.sided", confLevel), false);
  const factor = Math.exp(z * Math.sqrt(1 / a + 1 / b + 1 / c + 1 / d));
  return {
    kind: "effectSize",
    method: "Odds ratio",
    estimate,
    confInt: factor < Infinity ? [estimate / factor, estimate * factor] : [0, Infinity],
    confLevel,
    omitted: 0,
    ...diagnosed(hasZero ? [warning("zero-cell", "A cell is zero, so 0.5 was added to all four.")] : []),
  };
}
