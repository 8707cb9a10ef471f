import {
  type Diagnostic,
  EigengeneError,
  type Frame,
  inCode,
  readModelData,
  say,
  show,
  warning,
} from "../../core/index.js";
import { type Expression, namesReadBy, spell } from "../formula/expression.js";
import { type Formula, parseFormula, requireLeft } from "../formula/parse.js";
import { formulaError } from "../formula/source.js";
import { expandTerms, type Terms } from "../formula/terms.js";
import { type Contrasts, type Design, layOutDesign } from "./design.js";
import { Evaluator, type Learnt } from "./evaluate.js";
import { evaluateFrame, type ModelFrame, omitIncomplete, readWeights, requireRowsToFit, valuesOf } from "./frame.js";
import { doubtsAboutColumns, orderResponse } from "./meaning.js";
import { groupUnits } from "./units.js";
import { numbersOf, pickValues, readColumn, usedLevels, type Values, withLevels } from "./values.js";

/** `(x | g)`, for one grouping: `(1 | a/b)` gives two of these. */
export interface RandomEffects {
  /** The columns that vary from group to group. */
  design: Design;
  /** The labels of the variables whose combinations are the groups. They may be numeric: see `factorOf`. */
  grouping: string[];
  /** False for `(x || g)`. */
  correlated: boolean;
}

/** A formula applied to data. It is plain data, and a fit keeps it for refits, diagnostics and predictions. */
export interface Model {
  formula: string;
  /** The label of the response, under which the frame holds it. */
  response?: string;
  design: Design;
  /** The complete rows. Every design of the model is filled in from it. */
  frame: ModelFrame;
  /** The design of `Error()`. */
  strata?: Design;
  random: RandomEffects[];
  /** The labels of the variables in `strata()`. */
  baselines?: string[];
  /** How `readNewData` works the variables out again. */
  recipe: { variables: Record<string, Expression>; offsets: Expression[]; learnt: Learnt };
  /** At the frame's rows, the columns that fixed terms and offsets read only through a function, as in `log(dose)`. */
  sources?: Record<string, Values>;
  diagnostics: Diagnostic[];
}

export interface ModelSettings {
  /** Whether the formula has a left side. By default it must. */
  response?: "required" | "optional" | "none";
  /** The option as the user gave it, unchecked. */
  weights?: unknown;
  contrasts?: Contrasts;
  /** The special term that the caller deals with. Any other is refused. */
  special?: "strata" | "random" | "survival";
  /** Keeps the levels of a `factor` that no row has. */
  keepLevels?: boolean;
}

function checkSurvival(formula: Formula, { baselines }: Terms, { response, special }: ModelSettings): void {
  const isFollowUp = formula.left?.type === "call" && formula.left.name === "Surv";
  if (special === "survival") {
    if (isFollowUp) return;
    throw formulaError(formula, 0, 'the response must be a time with its status, as in "Surv(time, status) ~ arm".');
  }
  // A design matrix takes no notice of the response.
  const stray = isFollowUp && response !== "optional" ? formula.left : baselines[0];
  if (!stray) return;
  const problem = `${stray === formula.left ? "Surv" : "strata"}() is for the analysis of survival.`;
  throw formulaError(formula, stray.at, say`${problem}${inCode(" Use survfit or coxph.")}`);
}

/** Refuses a formula that lacks what the caller needs, or has what it cannot deal with. */
export function checkShape(formula: Formula, terms: Terms, settings: ModelSettings): void {
  const { strata, random } = terms;
  const { response = "required", special } = settings;
  checkSurvival(formula, terms, settings);
  if (response === "required") requireLeft(formula, "y ~ x");
  if (response === "none" && formula.left) {
    throw formulaError(formula, formula.left.at, 'there should be no response. Start with the "~", as in "~ group".');
  }
  if (strata && special !== "strata") {
    throw formulaError(
      formula,
      strata.at,
      say`Error() is out of place.${inCode(" It belongs in the formula of aov.")}`,
    );
  }
  if (random.length > 0 && special !== "random") {
    const problem = say`a random term is out of place.${inCode(" It belongs in that of lmer or glmer.")}`;
    throw formulaError(formula, random[0].effects.at, problem);
  }
}

/** The terms inside `Error()`, or on one side of a `|`. */
function expandPart(formula: Formula, part: Expression, data: Frame): Terms {
  const terms = expandTerms(formula, part, [...data.columns.keys()]);
  if (!terms.strata && terms.random.length + terms.offsets.length + terms.baselines.length === 0) return terms;
  throw formulaError(formula, part.at, "only plain terms may stand: no offset(), Error() or further random term.");
}

/** Beside `Error()`, R orders an interaction's variables as they first occur in the sorted terms, not in the text. */
function renamedByFirstUse(terms: string[][]): string[][] {
  const order = [...new Set(terms.flat())];
  return terms.map((term) => order.filter((variable) => term.includes(variable)));
}

function dropUnusedLevels({ values }: ModelFrame, keepLevels = false): void {
  for (const [label, variable] of Object.entries(values)) {
    if (variable.kind !== "factor" || variable.origin === "logical") continue;
    if (keepLevels && variable.origin === "factor") continue;
    const levels = usedLevels(variable);
    if (levels.length < variable.levels.length) values[label] = withLevels(variable, levels);
  }
}

/** By their names as a formula spells them. */
function readSources(
  caller: string,
  data: Frame,
  frame: ModelFrame,
  expressions: Expression[],
): Record<string, Values> {
  const sources: Record<string, Values> = {};
  for (const source of expressions.filter(({ type }) => type !== "name").flatMap(namesReadBy)) {
    const [label, column] = [spell(source), data.columns.get(source.name)];
    if (!column || Object.hasOwn(frame.values, label) || Object.hasOwn(sources, label)) continue;
    const values = readColumn(caller, source.name, column);
    sources[label] = frame.keptRows ? pickValues(values, frame.keptRows) : values;
  }
  return sources;
}

/**
 * The front end of every model: parses the formula, works out its variables, omits the incomplete rows and lays out the
 * design, all as R does. `designColumns(caller, model.design, model.frame)` is then the design matrix.
 */
export function readModel(caller: string, text: unknown, data: unknown, settings: ModelSettings = {}): Model {
  const formula = parseFormula(caller, text);
  const table = readModelData(caller, "data", data);
  const fixed = expandTerms(formula, formula.right, [...table.columns.keys()]);
  checkShape(formula, fixed, settings);
  const strata = fixed.strata && expandPart(formula, fixed.strata, table);
  const random = fixed.random.map(({ effects, group, correlated }) => {
    const groups = expandPart(formula, group, table);
    if (groups.terms.length === 0) throw formulaError(formula, group.at, "there should be a grouping variable.");
    // R names the groupings of `a/b` from the inside out: `a` and `b:a`.
    if (group.type === "chain" && group.links[0].operator === "/") for (const term of groups.terms) term.reverse();
    return { effects: expandPart(formula, effects, table), groups, correlated };
  });

  const response = formula.left && spell(formula.left);
  const parts = [fixed, ...(strata ? [strata] : []), ...random.flatMap(({ effects, groups }) => [effects, groups])];
  const variables: Record<string, Expression> = {};
  for (const part of parts) for (const [label, expression] of part.variables) variables[label] = expression;
  for (const baseline of fixed.baselines) variables[spell(baseline)] = baseline;
  if (formula.left) variables[spell(formula.left)] = formula.left;
  const evaluator = new Evaluator(formula, table);
  const everyRow = evaluateFrame(evaluator, table, variables, fixed.offsets);
  if (settings.weights !== undefined) everyRow.weights = readWeights(caller, settings.weights, table.rows);
  const frame = omitIncomplete(caller, everyRow);
  requireRowsToFit(caller, frame);
  dropUnusedLevels(frame, settings.keepLevels);
  if (formula.left && response) frame.values[response] = orderResponse(evaluator, formula.left, frame.values[response]);
  if (strata) groupUnits(frame, fixed, strata);

  const { diagnostics, learnt } = evaluator;
  const terms = fixed.terms.filter((term) => term.length > 1 || term[0] !== response);
  if (terms.length < fixed.terms.length) {
    diagnostics.push(warning("response-dropped", `The response ${response} was dropped from the right side.`));
  }
  const layOut = (part: Terms): Design => layOutDesign(caller, part, frame, settings.contrasts ?? "treatment");
  // A baseline hazard is an intercept, whatever the formula says.
  const intercept = fixed.intercept || settings.special === "survival";
  const model: Model = {
    formula: formula.text,
    response,
    design: layOut({ ...fixed, intercept, terms: strata ? renamedByFirstUse(terms) : terms }),
    frame,
    strata: strata && layOut({ ...strata, intercept: fixed.intercept }),
    random: random.flatMap(({ effects, groups, correlated }) =>
      groups.terms.map((grouping) => ({ design: layOut(effects), grouping, correlated })),
    ),
    ...(fixed.baselines.length > 0 && { baselines: fixed.baselines.map(spell) }),
    recipe: { variables, offsets: fixed.offsets, learnt },
    sources: readSources(caller, table, frame, [...fixed.variables.values(), ...fixed.offsets]),
    diagnostics,
  };
  diagnostics.push(...doubtsAboutColumns(caller, model));
  return model;
}

/** The response of a model that has one, as it is: numbers, several columns of them, a logical or a factor. */
export function responseOf({ frame, response }: Model): Values {
  return valuesOf(frame, response as string);
}

/** A response that must be one column of numbers, or a logical. It may be the frame's own array. */
export function numericResponse(caller: string, model: Model): Float64Array {
  const columns = numbersOf(responseOf(model));
  if (columns?.length === 1) return columns[0];
  const found = columns ? "has several columns. Fit them one at a time" : "is a factor or text. Convert it to numbers";
  throw new EigengeneError("invalid-argument", caller, `the response ${show(model.response)} ${found}.`);
}
