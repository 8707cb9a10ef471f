import type { Interval } from "../common/result.js";

/** An effect size with its confidence interval. */
export interface EffectSize {
  kind: "effectSize";
  method: string;
  estimate: number;
  confInt: Interval;
  confLevel: number;
  omitted: number;
  warnings: string[];
}
