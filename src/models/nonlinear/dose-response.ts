import {
  countOf,
  diagnosed,
  type Diagnosed,
  type Diagnostic,
  EigengeneError,
  fact,
  type Frame,
  is,
  leaveOut,
  listSome,
  type ModelData,
  type Numbers,
  option,
  pickNumbers,
  type ProgressListener,
  readModelData,
  readOptions,
  rowsByCode,
  type Rules,
  runSteps,
  say,
  set,
  showNumber,
  similarLabels,
  type Steps,
  warning,
} from "../../core/index.js";
import { columnNamed } from "../../describe/index.js";
import { confLevelRule } from "../../inference/index.js";
import { Evaluator } from "../design/evaluate.js";
import { type ModelFrame, omitIncomplete, readWeights, requireRowsToFit, showRow, valuesOf } from "../design/frame.js";
import { groupsOf } from "../design/groupings.js";
import { factorOf, numbersOf, readColumn } from "../design/values.js";
import { type Expression, spell } from "../formula/expression.js";
import { type Formula, parseFormula, requireLeft } from "../formula/parse.js";
import { formulaError } from "../formula/source.js";
import { requireSquares } from "../generalized/response.js";
import { numericFrame } from "./curve.js";
import { CALLER, type CurveShape, type DoseCurve, fitDoseCurve } from "./dose-curve.js";

export interface DoseResponseOptions {
  /** The column, such as the compound, each of whose levels gets a curve of its own. By default all rows make one. */
  by?: string;
  /**
   * Holds the lower plateau at a known value, such as 0. The doses then need not reach it, but a wrong value moves the
   * EC50. By default it is estimated.
   */
  bottom?: number;
  /** Holds the higher plateau at a known value, such as 100 for percentages. By default it is estimated. */
  top?: number;
  /**
   * Holds the slope: 1 for a response that rises by simple binding, and -1 for one that falls. That gives an EC50 where
   * too few doses lie on the slope. By default it is estimated.
   */
  hill?: number;
  /** A weight for each row of the data, inversely proportional to its variance. */
  weights?: Numbers;
  /** The level of the EC50s' intervals, and the default of `confint` and `emmeans`. By default 0.95. */
  confLevel?: number;
  onProgress?: ProgressListener;
}

export interface DoseResponse extends Diagnosed {
  kind: "doseResponse";
  /** What was fitted, as lines of text. */
  description: string[];
  formula: string;
  /** The two sides of the formula. */
  names: { response: string; dose: string };
  by?: string;
  confLevel: number;
  /** One for each level of `by`. */
  curves: DoseCurve[];
  omitted: number;
}

const OPTIONS = {
  by: is.string().optional(),
  bottom: is.number().optional(),
  top: is.number().optional(),
  hill: is.number().optional(),
  weights: is.data().optional(),
  confLevel: confLevelRule(),
  onProgress: is.progress(),
} satisfies Rules<DoseResponseOptions>;

/** The formula, whose right side must be the dose alone. */
export function readDoseFormula(caller: string, text: unknown): Formula & { left: Expression } {
  const formula = parseFormula(caller, text);
  const left = requireLeft(formula, "viability ~ dose");
  const { right } = formula;
  if (right.type === "call" && right.name.startsWith("log")) {
    throw formulaError(formula, right.at, "there should be the dose itself: the curve takes its logarithm.");
  }
  if (right.type === "name" || right.type === "call") return { ...formula, left };
  throw formulaError(formula, right.at, "there should be the dose alone.", {
    remedies: ["put arithmetic inside I()", say`${set("by")} for a curve in each group`],
  });
}

/** The complete rows of the variables `dose`, any others that are given, and `group` if there is a `by`. */
export function readDoses(
  evaluator: Evaluator,
  table: Frame,
  variables: { dose: Expression; response?: Expression },
  { by, weights }: { by?: string; weights?: unknown },
): ModelFrame {
  const { caller } = evaluator.source;
  const everyRow = numericFrame(evaluator, table.rows, variables);
  if (by !== undefined) everyRow.values.group = factorOf(readColumn(caller, by, columnNamed(caller, table, by)));
  if (weights !== undefined) everyRow.weights = readWeights(caller, weights, table.rows);
  const frame = omitIncomplete(caller, everyRow);
  const doses = numbersIn(frame, "dose");
  const row = doses.findIndex((dose) => dose < 0);
  if (row < 0) return frame;
  const name = spell(variables.dose);
  const problem = `${name} is ${doses[row]} in ${showRow(frame, row)}, but a dose cannot be negative.`;
  throw new EigengeneError("invalid-argument", caller, problem, [`if it holds logarithms, write I(10^${name})`]);
}

export function numbersIn(frame: ModelFrame, label: "dose" | "response"): Float64Array {
  return (numbersOf(valuesOf(frame, label)) as Float64Array[])[0];
}

function shapeWarnings(curves: DoseCurve[], isGrouped: boolean): Diagnostic[] {
  const about = (shape: CurveShape, problem: string, ...remedies: Parameters<typeof warning>[1][]): Diagnostic[] => {
    const labels = curves.filter((curve) => curve.shape === shape).map(({ label }) => label);
    const which = isGrouped ? say`: ${fact("labels", labels, listSome(labels))}` : "";
    return labels.length > 0 ? [warning(`curve-${shape}`, say`${problem}${which}.`, ...remedies)] : [];
  };
  return [
    ...about("flat", "The response does not clearly change with the dose, so there is no EC50"),
    ...about(
      "no-plateau",
      "The data reach no plateau at one end, or the doses miss the middle, so the EC50 is an extrapolation, or NaN where nothing bounds it",
      "test a wider range of doses",
      say`${set("top")} if that is known`,
      say`${set("bottom")} if that is`,
    ),
    ...about(
      "misfit",
      "The response changes, but the values that are held do not fit it",
      leaveOut("top"),
      leaveOut("bottom"),
      leaveOut("hill"),
    ),
    ...about(
      "step",
      "Too few doses lie on the slope to give an EC50",
      "test doses between those at the two plateaus",
      set("hill"),
    ),
  ];
}

/**
 * Fits the four-parameter logistic curve `bottom + (top - bottom) / (1 + (ec50 / dose) ** hill)` to
 * `"response ~ dose"`, and needs no starting values. Give the doses themselves, not their logarithms, and 0 for a
 * control. Incomplete rows are left out.
 *
 * A curve that the data do not determine has `NaN` for its numbers and a warning, and does not stop the others: its
 * `shape` says why. It throws for a negative dose, and for a curve with fewer distinct doses than parameters or no row
 * to spare.
 *
 * @example
 * const plate = { dose: [0, 0.1, 0.3, 1, 3, 10, 30, 100], viability: [101, 97, 91, 72, 41, 16, 7, 4] };
 * doseResponse("viability ~ dose", plate).curves[0].ec50;
 */
export function doseResponse(formula: string, data: ModelData, options?: DoseResponseOptions): DoseResponse {
  const { by, weights, confLevel, onProgress, bottom, top, hill } = readOptions(CALLER, options, OPTIONS);
  if (hill === 0 || (bottom ?? -Infinity) >= (top ?? Infinity)) {
    const problem =
      hill === 0
        ? say`${option("hill")} cannot be 0.`
        : say`${option("bottom")} must be below ${option("top")}, also where the response falls.`;
    throw new EigengeneError("invalid-option", CALLER, problem);
  }
  const held = Object.fromEntries(Object.entries({ bottom, top, hill }).filter(([, value]) => value !== undefined));
  const parsed = readDoseFormula(CALLER, formula);
  const table = readModelData(CALLER, "data", data);
  const evaluator = new Evaluator(parsed, table);
  const frame = readDoses(evaluator, table, { dose: parsed.right, response: parsed.left }, { by, weights });
  requireRowsToFit(CALLER, frame);
  requireSquares(CALLER, spell(parsed.left), numbersIn(frame, "response"));
  const { codes, levels } = groupsOf(frame, by === undefined ? [] : ["group"]);

  function* fitEach(): Steps<DoseCurve[]> {
    const curves: DoseCurve[] = [];
    for (const [group, rows] of rowsByCode(codes, levels.length).entries()) {
      const [dose, response] = [numbersIn(frame, "dose"), numbersIn(frame, "response")].map((all) =>
        pickNumbers(all, rows),
      );
      const own = {
        label: levels[group][0] ?? "all",
        dose,
        response,
        weights: frame.weights && pickNumbers(frame.weights, rows),
      };
      curves.push(fitDoseCurve(own, held, confLevel));
      yield { step: "curves", done: group + 1, total: levels.length };
    }
    return curves;
  }
  const curves = runSteps(fitEach(), onProgress);
  const twins = by === undefined ? [] : similarLabels(by, levels.flat());
  return {
    kind: "doseResponse",
    description: [
      `Dose-response: ${parsed.text}${by === undefined ? "" : `, ${countOf(curves.length, "curve")} by ${by}`}`,
      `EC50s have ${showNumber(100 * confLevel, 12)}% intervals`,
    ],
    formula: parsed.text,
    names: { response: spell(parsed.left), dose: spell(parsed.right) },
    ...(by !== undefined && { by }),
    confLevel,
    curves,
    omitted: frame.omitted,
    ...diagnosed([...evaluator.diagnostics, ...twins, ...shapeWarnings(curves, by !== undefined)]),
  };
}
