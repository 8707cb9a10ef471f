import type { Diagnosed } from "../../core/index.js";
import type { Interval } from "../common/result.js";

/** An effect size with its confidence interval. */
export interface EffectSize extends Diagnosed {
  kind: "effectSize";
  method: string;
  estimate: number;
  confInt: Interval;
  confLevel: number;
  /** How many values were left out as missing. */
  omitted: number;
}
