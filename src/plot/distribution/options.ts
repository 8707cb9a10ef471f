// The options of the plots that have a band for each group. Apart from their drawing, whose types need Plot's.
import { is, type Labels, type Rule, type Rules } from "../../core/index.js";
import type { DunnResult, PairwiseResult, TestResult } from "../../inference/index.js";
import type { ContrastResult, TukeyResult } from "../../models/index.js";
import { type FacetOptions, type FigureOptions, fittedRules } from "../size.js";

export interface BandOptions extends FigureOptions {
  /** What the values are. */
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

export interface PlotGroupsOptions extends BandOptions, FacetOptions {
  /** A second label for each value. Its levels stand side by side within each group, and have the colours. */
  subgroups?: Labels;
  /** What the groups and the subgroups are. Named as in the model, they also tell which `comparisons` are theirs. */
  groupLabel?: string;
  subgroupLabel?: string;
  /** Each value's subject. Lines join the values of each. */
  pairs?: Labels;
  /** Whether the values lie on a logarithmic axis. Boxes, densities and means are then those of the logarithms. */
  log?: boolean;
  /** Brackets with p-values: a result of `contrast`, `tukeyHSD`, pairwise tests or a test of two groups, or some of its `comparisons`. */
  comparisons?: ContrastResult | TukeyResult | DunnResult | PairwiseResult | TestResult | readonly MarkedComparison[];
  /** Leaves out the brackets whose adjusted p-value is above this, as the legend then says. */
  maxPAdj?: number;
  /** Whether the brackets have stars in place of their p-values. */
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
