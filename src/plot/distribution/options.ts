// The options of the plots that have a band for each group. Apart from their drawing, whose types need Plot's.
import { is, type Labels, type Rule, type Rules } from "../../core/index.js";
import type { DunnResult, PairwiseResult, TestResult } from "../../inference/index.js";
import type { ContrastResult, TukeyResult } from "../../models/index.js";
import { type FacetOptions, type FigureOptions, fittedRules } from "../size.js";

/** What a plot with groups along one axis takes. */
export interface BandOptions extends FigureOptions {
  /** The name of the axis of values. */
  valueLabel?: string;
  /** Whether the values run from left to right. By default they do where the groups' names need the room. */
  horizontal?: boolean;
}

export function bandRules(): ReturnType<typeof fittedRules> & {
  valueLabel: Rule<string | undefined>;
  horizontal: Rule<boolean | undefined>;
} {
  return { ...fittedRules(), valueLabel: is.string().optional(), horizontal: is.boolean().optional() };
}

export type ErrorBars = "ci" | "se" | "sd";

/** `contrast` names two groups, as `"b-a"` or `"b/a"`, and `by` any level within which they are compared. */
export interface MarkedComparison {
  contrast: string;
  by?: string;
  pAdj: number;
}

/** What `plotBox`, `plotViolin`, `plotBeeswarm` and `plotMeans` take. */
export interface PlotGroupsOptions extends BandOptions, FacetOptions {
  /** A second label for each value. Its levels stand side by side within each group, and have the colours. */
  subgroups?: Labels;
  /** The name of the groups' axis. Named as in the model, it also tells which `comparisons` are theirs. */
  groupLabel?: string;
  /** What the legend calls the subgroups. Named as in the model, it also tells which `comparisons` are theirs. */
  subgroupLabel?: string;
  /** Each value's subject. Lines join the values of each, which may have only one in a group. */
  pairs?: Labels;
  /**
   * Whether the values lie on a logarithmic axis, where they must be above 0. Boxes, densities and means are then those
   * of the logarithms. By default, no.
   */
  log?: boolean;
  /**
   * Brackets with adjusted p-values: a result of `contrast`, `tukeyHSD`, `dunnTest`, pairwise tests or a test of two
   * groups, or some of its `comparisons`. The figure runs no test of its own.
   */
  comparisons?: ContrastResult | TukeyResult | DunnResult | PairwiseResult | TestResult | readonly MarkedComparison[];
  /**
   * Leaves out the brackets whose adjusted p-value is above this, as the legend then says. By default 1, which keeps
   * all.
   */
  maxPAdj?: number;
  /** Whether the brackets have stars in place of their p-values, with a key in the legend. By default, no. */
  stars?: boolean;
}

export const GROUPS_OPTIONS = {
  ...bandRules(),
  subgroups: is.data().optional(),
  groupLabel: is.string().optional(),
  subgroupLabel: is.string().optional(),
  pairs: is.data().optional(),
  facets: is.data().optional(),
  log: is.boolean().or(false),
  comparisons: is.data().optional(),
  maxPAdj: is.number({ min: 0, max: 1 }).or(1),
  stars: is.boolean().or(false),
} satisfies Rules<PlotGroupsOptions>;
