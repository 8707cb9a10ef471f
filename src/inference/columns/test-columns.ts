import {
  checkTextGroups,
  choose,
  diagnosed,
  type Diagnostic,
  EigengeneError,
  errorFrom,
  factor,
  type Frame,
  is,
  isFactor,
  leaveOut,
  type ModelData,
  option,
  readArgument,
  readFactor,
  readModelData,
  readOptions,
  referenceFirst,
  type Rules,
  say,
  set,
  similarLabels,
} from "../../core/index.js";
import { columnNamed, variableNamed } from "../../describe/index.js";
import type { Alternative, TestResult } from "../common/result.js";
import type { DunnComparison } from "../multiple/dunn-test.js";
import type { PAdjustMethod } from "../multiple/p-adjust.js";
import { CALLER } from "./layout.js";
import { columnLayout, CORRELATIONS } from "./layouts.js";
import { type NamedVariable, type Wanted, withCodesAsFactors } from "./roles.js";

export interface TestColumnsOptions {
  /** A column that is taken as groups, whether it holds text or numbers. By default the columns' contents decide. */
  by?: string;
  /** The test to run. By default the first that suits the columns. One that does not suit them is an error. */
  method?: ColumnTestMethod;
  /** Whether each row is one subject, measured in each of the columns. By default false. */
  paired?: boolean;
  /** As in the chosen test. By default `"two.sided"`. */
  alternative?: Alternative;
  /** The level of the chosen test's interval. By default 0.95. */
  confLevel?: number;
  /** For `"t"` and `"wilcox"`: the location or the difference under the null hypothesis. By default 0. */
  mu?: number;
  /** For `"t"` and `"oneway"`: whether the groups share one variance. By default false, which is Welch's test. */
  varEqual?: boolean;
  /** For `"dunn"`, as in `pAdjust`. By default `"holm"`. */
  pAdjustMethod?: PAdjustMethod;
}

export interface ColumnTest extends TestResult {
  /** What was compared, in the names of the columns and their groups, and which group is x. */
  subject: string;
  /** The columns that were tested. */
  values: string[];
  /** The column that was taken as their groups. */
  by?: string;
  /** The method that was used. */
  chosen: ColumnTestMethod;
  /** Every method that suits these columns, the usual one first. */
  methods: ColumnTestMethod[];
  /** Only from `dunn`. */
  comparisons?: DunnComparison[];
}

const INTERVAL = ["alternative", "confLevel"];

/** The options that each method takes. */
const METHODS = {
  t: [...INTERVAL, "mu", "varEqual"],
  wilcox: ["alternative", "mu"],
  var: INTERVAL,
  ks: ["alternative"],
  shapiro: [],
  oneway: ["varEqual"],
  kruskal: [],
  dunn: ["pAdjustMethod"],
  bartlett: [],
  levene: [],
  friedman: [],
  pearson: INTERVAL,
  spearman: ["alternative"],
  kendall: ["alternative"],
  binom: INTERVAL,
  chisq: [],
  fisher: INTERVAL,
  mcnemar: [],
} satisfies Record<string, string[]>;

export type ColumnTestMethod = keyof typeof METHODS;

// The test that is chosen checks the values of its own options.
const OPTIONS = {
  by: is.string().optional(),
  method: is.oneOf(...(Object.keys(METHODS) as ColumnTestMethod[])).optional(),
  paired: is.boolean().or(false),
  alternative: is.data().optional(),
  confLevel: is.data().optional(),
  mu: is.data().optional(),
  varEqual: is.data().optional(),
  pAdjustMethod: is.data().optional(),
} satisfies Rules<TestColumnsOptions>;

/**
 * Runs the usual test for some columns of a data frame, chosen by what they hold: Welch's tests for numbers in groups,
 * a correlation for two columns of numbers, chi-squared or Fisher's test for two of labels. The result is that test's,
 * and says what was compared. Incomplete rows are left out and counted.
 *
 * Identifiers, and measurements that are text such as `99%`, are refused as labels, and so is an option that the test
 * has no use for. Where a table is too large for Fisher's exact test, the p-value is from up to 10,000 seeded random
 * tables, and `method` says so.
 *
 * @example
 * const plants = { weight: [4.2, 5.6, 5.2, 6.3, 5.9, 6.6], group: ["a", "a", "a", "b", "b", "b"] };
 * testColumns(plants, ["weight", "group"], { method: "wilcox" }).pValue
 */
export function testColumns(data: ModelData, columns: readonly string[], options?: TestColumnsOptions): ColumnTest {
  const { by, method, paired, ...rest } = readOptions(CALLER, options, OPTIONS);
  const frame = readModelData(CALLER, "data", data);
  const names = readArgument(CALLER, "columns", columns, is.arrayOf(is.string()));
  const named = names.map((name) => ({ name, values: variableNamed(CALLER, frame, name) }));
  const textDoubts = named.flatMap((column) => doubtsAboutText(frame, column));
  if (by !== undefined) {
    names.push(by);
    named.push({ name: by, values: readFactor(CALLER, "by", columnNamed(CALLER, frame, by)) });
  }
  if (names.length === 0 || new Set(names).size < names.length) {
    throw new EigengeneError("invalid-argument", CALLER, "name at least one column, and none twice.");
  }

  const { variables, doubts } = withCodesAsFactors(named, wantedBy(method, paired));
  const [only] = variables;
  // Of two labels, the share that is tested is that of the one that is not the reference.
  if (names.length === 1 && isFactor(only) && only.levels.length === 2 && !isFactor(frame.columns.get(names[0]))) {
    variables[0] = factor(only, { levels: referenceFirst(only.levels) });
  }
  const { subject, groups, tests } = columnLayout(names, variables, paired);
  const methods = Object.keys(tests) as ColumnTestMethod[];
  const chosen = method ?? methods[0];
  if (!methods.includes(chosen)) {
    const problem = say`${{ method: chosen }} does not suit these columns.`;
    throw new EigengeneError("invalid-option", CALLER, problem, [choose("method", methods)]);
  }
  const given = Object.entries(rest).filter(([, value]) => value !== undefined);
  const unused = given.find(([name]) => !(METHODS[chosen] as string[]).includes(name));
  if (unused) {
    const others = methods.filter((other) => other !== chosen);
    const problem = say`you set ${option(unused[0])}, which ${{ method: chosen }} does not take.`;
    const remedies = [leaveOut(unused[0]), ...(others.length > 0 ? [choose("method", others)] : [])];
    throw new EigengeneError("invalid-option", CALLER, problem, remedies);
  }
  const roles = { values: names.filter((_, at) => at !== groups), ...(groups !== undefined && { by: names[groups] }) };
  try {
    const result = tests[chosen](Object.fromEntries(given));
    // The test's own word about its labels would not name their column.
    const own = result.diagnostics.filter(({ code }) => code !== "similar-labels");
    const twins = named.flatMap(({ name, values }) => (isFactor(values) ? similarLabels(name, values.levels) : []));
    const diagnostics = [...textDoubts, ...twins, ...doubts, ...own];
    return { ...result, ...diagnosed(diagnostics), subject, ...roles, chosen, methods };
  } catch (cause) {
    if (!(cause instanceof EigengeneError) || cause.code === "invalid-option") throw cause;
    // The test knows its data only as x and y.
    throw errorFrom({ ...cause.diagnostic, problem: say`${cause.diagnostic.problem} (Data: ${subject}.)` }, { cause });
  }
}

const OF_COUNTS: unknown[] = ["binom", "chisq", "fisher", "mcnemar"];

function wantedBy(method: ColumnTestMethod | undefined, paired: boolean): Wanted {
  if (CORRELATIONS.some((name) => name === method)) return "correlation";
  if (paired) return "pairs";
  if (OF_COUNTS.includes(method)) return "counts";
  return method === undefined ? "any" : "comparison";
}

function doubtsAboutText(frame: Frame, { name, values }: NamedVariable): Diagnostic[] {
  if (!isFactor(values) || isFactor(frame.columns.get(name))) return [];
  return checkTextGroups(CALLER, name, values, say`if groups are meant, ${set("by", name)} in its place`);
}
