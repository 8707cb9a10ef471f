// Apart from the marks, whose types would make the published declarations need those of d3.
import type { Labels, Numbers } from "../../core/index.js";
import type { AxesOptions } from "../size.js";

/** A result of `differentialExpression` or `testFeatures`, or the same columns from anywhere. Its fields from `method` on only name the axis. */
export interface VolcanoData {
  /** Each feature's effect, such as a log fold change. One without an estimate or a p-value is left out. */
  estimate: Numbers;
  pValue: Numbers;
  /**
   * By default Benjamini and Hochberg's. A feature that has none was too weak to test, and is left out unless `labels`
   * names it.
   */
  pAdj?: Numbers;
  /** The features' names. By default their indices. */
  feature?: readonly string[];
  /** What a point is called in place of its `feature`, where it has an entry. `labels` takes either. */
  symbol?: Labels;
  method?: string;
  effect?: string;
  group?: Labels;
  shrunkenEstimate?: Numbers;
  levels?: readonly string[];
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
