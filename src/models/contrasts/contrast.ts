// Comparisons between marginal means: in pairs, with a control, or by weights.
import {
  callByKind,
  choose,
  countOf,
  diagnosed,
  type Diagnosed,
  EigengeneError,
  is,
  isRecord,
  leaveOut,
  type Numbers,
  option,
  type ProgressListener,
  readArgument,
  readOptions,
  readVector,
  requireWhole,
  type Rules,
  runSteps,
  say,
  set,
  show,
  showNumber,
} from "../../core/index.js";
import { sumOf } from "../../describe/index.js";
import type { MarginalMeans } from "./emmeans.js";
import {
  type Adjustment,
  difference,
  MOST_PAIRED,
  pairsOf,
  testFamily,
  tooManyMeans,
  untestedWarnings,
  type Weighting,
} from "./family.js";
import { toResponse } from "./scale.js";

/** A weight for each mean in its order, or for some of them by their labels. */
export type ContrastWeights = Numbers | Record<string, number>;

/**
 * What is compared.
 *
 * - `"pairwise"`: each mean with each before it, as `b-a`.
 * - `"control"`: each mean with the control's.
 * - `{ name: weights }`: a weighted sum of the means for each name.
 */
export type ContrastMethod = "pairwise" | "control" | Record<string, ContrastWeights>;

export interface ContrastOptions {
  /** The label that `"control"` compares the others with. By default one such as "ctrl" or "WT", or else the first. */
  control?: string | number;
  /**
   * How p-values and intervals allow for the number of comparisons in each level of `by`. By default `"tukey"` for
   * pairs, `"dunnett"` for a control and `"none"` for weights. The first two use the comparisons' correlations, and so
   * have more power than `"sidak"` or `"bonferroni"`. The other methods of `pAdjust` take Bonferroni's intervals.
   */
  adjust?: Adjustment;
  /**
   * The confidence that all the intervals hold together, or with `adjust: "none"` that each does. By default that of
   * the means.
   */
  level?: number;
  /**
   * With `"response"`, a log scale gives ratios and a logit odds ratios, where the weights sum to 0. Anything else
   * stays a difference on the scale of the link. By default that of the means.
   */
  type?: "link" | "response";
  /** Called for each family, and within a long one. */
  onProgress?: ProgressListener;
}

export interface Comparison {
  /** `"b-a"` for the mean of b less that of a, `"b/a"` for their ratio, or the name of some weights. */
  contrast: string;
  /** The level of `by`, where the means have one. */
  by?: string;
  estimate: number;
  stdError: number;
  df: number;
  /** t or z, on the scale of the link. */
  statistic: number;
  /** For this comparison alone. */
  pValue: number;
  /** The p-value that allows for the whole family. */
  pAdj: number;
  lower: number;
  upper: number;
}

export interface ContrastResult extends Diagnosed {
  kind: "contrast";
  /** What is compared and how, as lines of text. */
  description: string[];
  /** The factors of the means. */
  factors: string[];
  by: string[];
  /** What each estimate is. */
  measure: "difference" | "ratio" | "odds ratio";
  adjust: Adjustment;
  level: number;
  comparisons: Comparison[];
}

const CONTRAST_OPTIONS = {
  control: is.either(is.string(), is.number()).optional(),
  adjust: is
    .oneOf("tukey", "dunnett", "mvt", "sidak", "bonferroni", "holm", "hochberg", "hommel", "BH", "BY", "fdr", "none")
    .optional(),
  level: is.number({ above: 0, below: 1 }).optional(),
  type: is.oneOf("link", "response").optional(),
  onProgress: is.progress(),
} satisfies Rules<ContrastOptions>;

const METHOD = is.either(
  is.oneOf("pairwise", "control"),
  is.satisfying(
    "weights by name, such as { trend: [-1, 0, 1] }",
    (value): value is Record<string, unknown> => isRecord(value) && Object.keys(value).length > 0,
  ),
);

const HEADINGS = { difference: "Differences in", ratio: "Ratios of", "odds ratio": "Odds ratios of" };

const ADJUSTMENTS: Partial<Record<Adjustment, string>> = {
  tukey: "Tukey's method",
  dunnett: "Dunnett's method",
  mvt: "the multivariate t",
  sidak: "Šidák's method",
  bonferroni: "Bonferroni's method",
};

/** Weights whose sum is this small beside their size, as with thirds typed to six places, sum to 0. */
const BALANCED = 1e-5;

/** The indices of the means in each level of `by`, which lie together. */
function familiesOf({ means }: MarginalMeans): Map<string | undefined, number[]> {
  const groups = new Map<string | undefined, number[]>();
  means.forEach(({ by }, index) => groups.get(by)?.push(index) ?? groups.set(by, [index]));
  return groups;
}

function readWeighting(contrast: string, given: unknown, labels: string[]): Weighting {
  const refuse = (problem: string): never => {
    const message = say`the weights of ${{ contrast }} ${problem}. The means are ${{ labels }}.`;
    throw new EigengeneError("invalid-argument", "contrast", message);
  };
  const means = isRecord(given)
    ? Object.keys(given).map((label) =>
        labels.includes(label) ? labels.indexOf(label) : refuse(`name ${show(label)}, which is no mean`),
      )
    : [...labels.keys()];
  const weights = [...readVector("contrast", contrast, isRecord(given) ? Object.values(given) : given)];
  if (weights.length !== means.length) {
    refuse(`are ${countOf(weights.length, "number")}, for ${countOf(labels.length, "mean")}`);
  }
  if (!weights.every(Number.isFinite) || !weights.some(Boolean)) refuse("must be finite, and not all 0");
  return { contrast, means: means.filter((_, k) => weights[k]), weights: weights.filter(Boolean) };
}

function sumsToZero({ weights }: Weighting): boolean {
  const own = Float64Array.from(weights);
  return Math.abs(sumOf(own)) <= BALANCED * sumOf(own.map(Math.abs));
}

function againstControl(labels: string[], control: string, by: string | undefined, sign: string): Weighting[] {
  const place = labels.indexOf(control);
  if (place >= 0) {
    return [...labels.keys()].filter((own) => own !== place).map((own) => difference(labels, own, place, sign));
  }
  const problem = say`there is no mean of ${{ control }}${by === undefined ? "" : ` in ${show(by)}`} to compare with.`;
  throw new EigengeneError("invalid-option", "contrast", problem, [choose("control", labels)]);
}

function describeAdjustment(adjust: Adjustment, level: number, by: string[], isSingle: boolean): string {
  const intervals = `${showNumber(100 * level, 12)}% intervals`;
  if (adjust === "none") return `P-values and ${intervals} are not adjusted for their number`;
  if (isSingle && by.length > 0) {
    return `P-values and ${intervals} are not adjusted: each ${by.join(":")} has one comparison, and is a family of its own`;
  }
  const method = ADJUSTMENTS[adjust];
  const within = by.length > 0 ? `, within each ${by.join(":")}` : "";
  return method
    ? `P-values and ${intervals} adjusted by ${method}${within}`
    : `P-values adjusted by the method ${show(adjust)}, and ${intervals} by Bonferroni's${within}`;
}

function requireIntactMeans({ means, basis: { estimands } }: MarginalMeans): void {
  const sizes = estimands.map(({ shares, root, rootSlopes, departures }) =>
    [shares, root, departures, ...rootSlopes].map((part) => part.length).join(),
  );
  requireWhole(
    "contrast",
    estimands.length === means.length && new Set(sizes).size === 1 && estimands[0].root.length > 0,
  );
}

function compareMeans(result: MarginalMeans, how: unknown, options: unknown): ContrastResult {
  requireIntactMeans(result);
  const { means, basis, factors, by } = result;
  const method = readArgument("contrast", "method", how, METHOD.or("pairwise"));
  const settings = readOptions("contrast", options, CONTRAST_OPTIONS);
  const usual = method === "pairwise" ? "tukey" : method === "control" ? "dunnett" : "none";
  const { adjust = usual, level = result.level, type = result.type, control = basis.control } = settings;
  if (settings.control !== undefined && method !== "control") {
    const problem = say`${option("control")} goes only with the method "control".`;
    throw new EigengeneError("invalid-option", "contrast", problem, [leaveOut("control")]);
  }
  if (adjust === "tukey" && method !== "pairwise") {
    throw new EigengeneError("invalid-option", "contrast", "Tukey's method is for all pairs.", [set("adjust", "mvt")]);
  }

  const { link, unit, shift, names } = basis.scale;
  const name = factors.join(":");
  const mayBeRatio = type === "response" && (link === "log" || link === "logit");
  const sign = mayBeRatio ? "/" : "-";
  const families = Array.from(familiesOf(result), ([group, indices]) => {
    const labels = indices.map((index) => means[index].label);
    if (method === "pairwise" && labels.length > MOST_PAIRED) throw tooManyMeans("contrast", name);
    const weightings =
      method === "pairwise"
        ? pairsOf(labels, sign)
        : method === "control"
          ? againstControl(labels, String(control), group, sign)
          : Object.entries(method).map(([own, weights]) => readWeighting(own, weights, labels));
    return { group, estimands: indices.map((index) => basis.estimands[index]), weightings };
  });
  const testing = { caller: "contrast", df: basis.df, adjust, level, known: new Map() };
  const linear = families.flatMap(({ group, estimands, weightings }) => {
    const rows = runSteps(testFamily(group ?? name, estimands, weightings, testing), settings.onProgress);
    return rows.map(({ contrast, ...row }) => ({ contrast, ...(group !== undefined && { by: group }), ...row }));
  });
  if (linear.length === 0) {
    throw new EigengeneError("degenerate-data", "contrast", `${name} has only one mean to compare.`, [
      "take the means over more groups at once",
    ]);
  }

  const isRatio = mayBeRatio && families.every(({ weightings }) => weightings.every(sumsToZero));
  const measure = isRatio ? (link === "log" ? "ratio" : "odds ratio") : "difference";
  const measured = isRatio ? names.response + (shift ? ` + ${shift}` : "") : names.link;
  const against = method === "control" ? `, against ${control}` : "";
  // Those of the means are replaced by those of the comparisons, which the data may determine all the same.
  const inherited = result.diagnostics.filter(({ code }) => code !== "inestimable" && code !== "outside-link");
  return {
    kind: "contrast",
    description: [
      `${HEADINGS[measure]} ${measured} by ${name}${against}`,
      describeAdjustment(adjust, level, by, linear.length === families.length),
    ],
    factors: [...factors],
    by: [...by],
    measure,
    adjust,
    level,
    comparisons: isRatio ? toResponse("contrast", linear, { link: "log", unit, shift: 0 }) : linear,
    ...diagnosed([...inherited, ...untestedWarnings(linear)]),
  };
}

/**
 * Compares marginal means, like `contrast` of R's emmeans: every pair by Tukey's method, each with a control by
 * Dunnett's, or by weights of your own. Where the means have `by`, each of its levels is a family of its own.
 *
 * A comparison that the data do not determine is `NaN`, with a warning, and does not count in the family. It may be
 * determined even where its means are not. It throws if there is only one mean.
 *
 * @param method By default `"pairwise"`.
 *
 * @example
 * contrast(emmeans(aov("y ~ feed", { y: [3, 5, 4, 9, 7, 12], feed: [..."aabbcc"] }), "feed"), "control", { control: "a" })
 */
export function contrast(means: MarginalMeans, method?: ContrastMethod, options?: ContrastOptions): ContrastResult {
  return callByKind("contrast", { emmeans: compareMeans }, means, [method, options]) as ContrastResult;
}
