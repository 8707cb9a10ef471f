// Patients, batches and groups are often numbered. A slope through such numbers means nothing.
import {
  countOf,
  countsOf,
  EigengeneError,
  fact,
  looksLikeCodes,
  note,
  referenceFirst,
  say,
} from "../../core/index.js";
import { layOutDesign } from "../design/design.js";
import type { Model } from "../design/model.js";
import { factorOf, withLevels } from "../design/values.js";
import type { QuestionOptions } from "./options.js";
import type { Study } from "./study.js";

/**
 * The model with its columns of codes as factors. A column that `contrast` compares is one whatever it looks like. Unless
 * coefficients are named, which go by the alphabet, a label such as "control" is made the baseline of its column of text.
 */
export function withCodesAsGroups(
  { caller, model, diagnostics }: Study,
  { contrast, coefficient }: QuestionOptions = {},
): Model {
  const compared = Array.isArray(contrast) && contrast[0];
  const { design, recipe } = model;
  const frame = { ...model.frame, values: { ...model.frame.values } };
  for (const [label, values] of Object.entries(frame.values)) {
    const variable = recipe.variables[label];
    if (values.kind === "factor" && values.origin === "text" && (contrast ?? coefficient) === undefined) {
      frame.values[label] = withLevels(values, referenceFirst(values.levels));
    }
    if (values.kind !== "numeric" || variable.type !== "name") continue;
    const [numbers] = values.columns;
    const isCompared = compared === variable.name || compared === label;
    const verdict = isCompared ? "yes" : looksLikeCodes(variable.name, numbers);
    if (verdict === "no") continue;
    const groups = factorOf(values);
    const count = groups.levels.length;
    // A slope through 0 and 1 is their difference already.
    if (!isCompared && design.intercept && groups.levels.join() === "0,1") continue;

    const name = fact("variable", label, label);
    if (verdict === "yes") {
      frame.values[label] = groups;
      const problem = say`The numbers in ${name} are taken as ${countOf(count, "group")}.`;
      diagnostics.push(note("took-as-groups", problem, `for a slope, write I(${label})`));
    } else if (count > 2) {
      const asGroups = `to take its ${count} values as groups, write factor(${label})`;
      if (isEvenlyFilled(groups.codes, count) && !namesAMeasure(variable.name)) {
        const problem = say`the numbers in ${name} could name groups, or measure something.`;
        throw new EigengeneError("invalid-argument", caller, problem, [asGroups, `for a slope, write I(${label})`]);
      }
      diagnostics.push(note("numbered-groups", say`${name} is fitted as a slope.`, asGroups));
    }
  }
  const terms = design.terms.map(({ variables }) => variables);
  return { ...model, frame, design: layOutDesign(caller, { terms, intercept: design.intercept }, frame, "treatment") };
}

/** As a design fills its groups, and measurements hardly ever do. */
function isEvenlyFilled(codes: Int32Array, count: number): boolean {
  return new Set(countsOf(codes, count)).size === 1;
}

/** Only a name such as "dose" or "age" keeps a plain numbering from being taken for codes. */
function namesAMeasure(name: string): boolean {
  return looksLikeCodes(name, [1, 1, 2, 2, 3, 3]) !== "yes";
}
