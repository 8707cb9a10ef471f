// The functions that act on a fit, for dose-response curves. Each curve is a fit of `nls`.
import {
  choose,
  diagnosed,
  EigengeneError,
  is,
  type ModelData,
  option,
  pickNumbers,
  readModelData,
  readOptions,
  referenceLevel,
  requireWhole,
  rowsByCode,
  say,
} from "../../core/index.js";
import { confLevelRule } from "../../inference/index.js";
import type { MarginalMeans } from "../contrasts/emmeans.js";
import { meansOf } from "../contrasts/scale.js";
import { Evaluator } from "../design/evaluate.js";
import { matchGroups } from "../design/groupings.js";
import type { CoefficientInterval } from "../fit/coefficients.js";
import { confintFit } from "../fit/intervals.js";
import type { WaldOptions } from "../fit/options.js";
import { type Prediction, predictFit, type PredictLmOptions } from "../fit/prediction.js";
import { type DoseResponse, numbersIn, readDoseFormula, readDoses } from "./dose-response.js";

export function predictDoses(
  { formula, by, curves, diagnostics }: DoseResponse,
  data: ModelData,
  options?: Omit<PredictLmOptions, "weights">,
): Prediction {
  requireWhole("predict", curves.length > 0);
  const parsed = readDoseFormula("predict", formula);
  const table = readModelData("predict", "data", data);
  const frame = readDoses(new Evaluator(parsed, table), table, { dose: parsed.right }, { by });
  const levels = curves.map(({ label }) => (by === undefined ? [] : [label]));
  const { codes, unseen } = matchGroups({ levels }, frame, by === undefined ? [] : ["group"]);
  if (unseen !== undefined) {
    throw new EigengeneError("invalid-argument", "predict", say`there is no curve of ${{ level: unseen }}.`);
  }
  const columns: Partial<Record<"fit" | "se" | "lower" | "upper", Float64Array>> = {};
  for (const [group, rows] of rowsByCode(codes, curves.length).entries()) {
    const own = predictFit(curves[group].fit, { dose: pickNumbers(numbersIn(frame, "dose"), rows) }, options);
    for (const name of ["fit", "se", "lower", "upper"] as const) {
      const values = own[name];
      if (!values) continue;
      const column = (columns[name] ??= new Float64Array(table.rows).fill(NaN));
      // Where a curve is not determined, its tangent plane says nothing of its errors.
      if (name !== "fit" && Number.isNaN(curves[group].ec50)) continue;
      rows.forEach((row, at) => (column[frame.keptRows?.[row] ?? row] = values[at]));
    }
  }
  return { kind: "prediction", ...(columns as Pick<Prediction, "fit" | "se">), ...diagnosed([...diagnostics]) };
}

export function confintDoses(
  { curves, confLevel }: DoseResponse,
  options?: WaldOptions,
): (CoefficientInterval & { label: string })[] {
  return curves.flatMap(({ label, fit, ec50 }) =>
    confintFit({ ...fit, confLevel }, options).map((row) => ({
      label,
      ...row,
      ...(Number.isNaN(ec50) && { lower: NaN, upper: NaN }),
    })),
  );
}

const MEANS_OPTIONS = { level: confLevelRule().optional(), type: is.oneOf("link", "response").or("response") };

/** The memory grows with the square of this. */
const MOST_COMPARED = 200;

/** The EC50s, whose logarithms are independent and each have their own degrees of freedom, as in Welch's test. */
export function potenciesOf(
  { by, curves, confLevel, diagnostics }: DoseResponse,
  factors: unknown,
  options?: unknown,
): MarginalMeans {
  const { level = confLevel, type } = readOptions("emmeans", options, MEANS_OPTIONS);
  if (by === undefined || String(factors) !== by) {
    const problem = say`${option("factors")} must name the column by which the curves were fitted.`;
    throw new EigengeneError("invalid-argument", "emmeans", problem, by === undefined ? [] : [choose("factors", [by])]);
  }
  const known = curves.filter(({ ec50 }) => !Number.isNaN(ec50));
  if (known.length === 0 || known.length > MOST_COMPARED) {
    const problem = `${known.length} curves have an EC50, and from 1 to ${MOST_COMPARED} can be compared.`;
    throw new EigengeneError(known.length > 0 ? "limit-exceeded" : "degenerate-data", "emmeans", problem);
  }
  const none = new Float64Array(known.length);
  const estimands = known.map(({ fit }, at) => {
    const { estimate = NaN, stdError = NaN } = fit.coefficients.find(({ term }) => term === "logEc50") ?? {};
    const rootSlopes = known.map((_, other) =>
      other === at ? none.with(at, stdError / Math.sqrt(fit.dfResidual)) : none,
    );
    return {
      shares: Float64Array.of(0, estimate),
      root: none.with(at, stdError),
      rootSlopes,
      departures: new Float64Array(0),
    };
  });
  const labels = known.map(({ label }) => label);
  const scale = { link: "log", unit: 1, shift: 0, names: { link: "log EC50", response: "EC50" } } as const;
  const basis = { estimands, df: Infinity, scale, control: labels[referenceLevel(labels) ?? 0] };
  return {
    kind: "emmeans",
    description: [`${scale.names[type]} by ${by}`],
    factors: [by],
    by: [],
    level,
    type,
    means: meansOf(basis, level, type).map((mean, at) => ({ label: labels[at], ...mean })),
    ...diagnosed([...diagnostics]),
    basis,
  };
}
