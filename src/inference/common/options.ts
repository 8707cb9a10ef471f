import { type Rule } from "../../core/index.js";
import * as is from "../../core/rules.js";
import type { Alternative } from "./result.js";

export interface AlternativeOption {
  /**
   * By default `"two.sided"`. `"less"` or `"greater"` says on which side of the null value the parameter lies. That has
   * more power on its side and none on the other, so choose it before seeing the data.
   */
  alternative?: Alternative;
}

export interface ConfLevelOption {
  /** The confidence level of the interval, as a fraction. By default 0.95. A higher one gives a wider interval. */
  confLevel?: number;
}

export function alternativeRule(): Rule<Alternative> {
  return is.oneOf("two.sided", "less", "greater").or("two.sided");
}

export function confLevelRule(): Rule<number> {
  return is.number({ above: 0, below: 1 }).or(0.95);
}
