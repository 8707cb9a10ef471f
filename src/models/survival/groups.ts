// A formula whose right side only sorts the rows into groups, as those of `survfit` and `survdiff` do.
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  fact,
  inCode,
  readModelData,
  say,
  similarLabels,
} from "../../core/index.js";
import { Evaluator } from "../design/evaluate.js";
import type { FollowUp } from "../design/follow-up.js";
import { evaluateFrame, type ModelFrame, omitIncomplete, requireRowsToFit, valuesOf } from "../design/frame.js";
import { checkShape } from "../design/model.js";
import { factorOf, usedLevels } from "../design/values.js";
import { type Expression, spell } from "../formula/expression.js";
import { parseFormula } from "../formula/parse.js";
import { formulaError } from "../formula/source.js";
import { expandTerms } from "../formula/terms.js";
import { followUpOf } from "./cohort.js";

export interface GroupedCohort {
  formula: string;
  response: string;
  followUp: FollowUp;
  frame: ModelFrame;
  /** The labels of the variables that are terms, and of those in `strata()`. */
  factors: string[];
  baselines: string[];
  diagnostics: Diagnostic[];
}

/** Numbers with more values than this are a measurement, unless most of them repeat. */
const MOST_NUMBERED = 12;

/** The rows that a value of a measurement has on average, at most. */
const FEW_ROWS = 10;

function requireGroups(caller: string, frame: ModelFrame, label: string): void {
  const values = valuesOf(frame, label);
  if (values.kind === "factor") return;
  const distinct = new Set(values.columns[0]).size;
  const isRepeated =
    distinct <= MOST_NUMBERED ? distinct < frame.rows || distinct <= 2 : distinct * FEW_ROWS < frame.rows;
  if (isRepeated && values.columns.length === 1) return;
  const problem = say`${fact("variable", label, label)} is a measurement with ${countOf(distinct, "value")}, each of which would be a group.`;
  const remedies = [`cut it at a value that was chosen beforehand, as in ${label} > 5`, inCode("use coxph")];
  throw new EigengeneError("invalid-argument", caller, problem, [...remedies, `write factor(${label})`]);
}

export function readGroupedCohort(caller: string, text: unknown, data: unknown): GroupedCohort {
  const formula = parseFormula(caller, text);
  const table = readModelData(caller, "data", data);
  const terms = expandTerms(formula, formula.right, [...table.columns.keys()]);
  checkShape(formula, terms, { special: "survival" });
  if (terms.offsets.length > 0) throw formulaError(formula, terms.offsets[0].at, "groups take no offset().");
  const left = formula.left as Expression;
  const factors = [...new Set(terms.terms.flat())];
  const expressions = [left, ...factors.map((label) => terms.variables.get(label) as Expression), ...terms.baselines];
  const variables = Object.fromEntries(expressions.map((expression) => [spell(expression), expression]));
  const evaluator = new Evaluator(formula, table);
  const frame = omitIncomplete(caller, evaluateFrame(evaluator, table, variables, []));
  requireRowsToFit(caller, frame);

  const { diagnostics } = evaluator;
  for (const label of factors) {
    requireGroups(caller, frame, label);
    diagnostics.push(...similarLabels(label, usedLevels(factorOf(valuesOf(frame, label)))));
  }
  const response = spell(left);
  const followUp = followUpOf(caller, frame, response);
  return {
    formula: formula.text,
    response,
    followUp,
    frame,
    factors,
    baselines: terms.baselines.map(spell),
    diagnostics,
  };
}
