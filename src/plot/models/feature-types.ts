// Apart from the marks, whose types would make the published declarations need those of d3.
import type { Numbers } from "../../core/index.js";
import type { AxesOptions } from "../size.js";

/** A result of `differentialExpression`, or the same columns from anywhere. Its other fields only name the axis. */
export interface VolcanoData {
  /** Each feature's effect, such as a log fold change. One without an estimate or a p-value is left out. */
  estimate: Numbers;
  pValue: Numbers;
  /** By default Benjamini and Hochberg's. */
  pAdj?: Numbers;
  /** The features' names. By default their indices. */
  feature?: readonly string[];
  method?: string;
  values?: string;
  coefficient?: string;
  comparison?: string;
  testedDf?: number | Numbers;
}

export interface PlotVolcanoOptions extends AxesOptions {
  /**
   * The largest adjusted p-value of a coloured point. By default 0.05. A higher one colours more, and more of them
   * falsely.
   */
  fdr?: number;
  /** The least size of a coloured point's estimate. By default 0. */
  minEffect?: number;
  /**
   * How many of the coloured points to name, the most significant first, or which features. By default 12. A name with
   * no room is left out.
   */
  labels?: number | readonly string[];
}
