// The random terms of a formula, named and ordered as R has them.
import { countOf, EigengeneError, inCode, type Matrix, show } from "../../core/index.js";
import { type Design, layOutDesign } from "../design/design.js";
import type { ModelFrame } from "../design/frame.js";
import { type Groups, groupsOf } from "../design/groupings.js";
import type { Model, RandomEffects } from "../design/model.js";

/** Effects that vary together from group to group, independently of every other term's. */
export interface RandomTerm extends Groups {
  /** The grouping's name. */
  name: string;
  grouping: string[];
  design: Design;
}

/** The effects of all terms for one row. The parameters grow with the square of this, and the work faster. */
const MOST_EFFECTS = 50;

/** `(x + z || g)` stands for `(1 | g) + (0 + x | g) + (0 + z | g)`. */
function independentDesigns(caller: string, { design, correlated }: RandomEffects, frame: ModelFrame): Design[] {
  if (correlated || design.terms.length === 0) return [design];
  const parts = design.terms.map((term) => ({ terms: [term.variables], intercept: false }));
  if (design.intercept) parts.unshift({ terms: [], intercept: true });
  return parts.map((part) => layOutDesign(caller, part, frame, design.contrasts));
}

function requireEstimable(caller: string, { name, design, levels }: RandomTerm): void {
  const width = design.columnNames.length;
  const refuse = (problem: string): never => {
    throw new EigengeneError("degenerate-data", caller, `the grouping ${name} ${problem}.`);
  };
  if (width === 0) refuse(`has a random term with no effect. Write (1 | ${name}) for an intercept`);
  if (levels.length < 2) refuse(`has the one level ${show(levels[0].join(":"))}, so nothing varies. Leave it out`);
}

/** Refuses a term that has an effect for each row, where the rows have a variance of their own. */
export function requireResidual(caller: string, terms: RandomTerm[], rows: number): void {
  for (const { name, design, levels } of terms) {
    const width = design.columnNames.length;
    if (levels.length * width < rows) continue;
    const effects = width === 1 ? "" : ` of ${width} random effects each`;
    const remedy = width === 1 ? "Group by something that repeats" : "Give it fewer effects";
    const counts = `${countOf(levels.length, "level")}${effects} for ${countOf(rows, "observation")}`;
    const problem = `the grouping ${name} has ${counts}, so its variance cannot be told from the residual.`;
    throw new EigengeneError("degenerate-data", caller, `${problem} ${remedy}.`);
  }
}

/** The model's random terms, from that with most levels to that with fewest. */
export function randomTermsOf(caller: string, { random, frame }: Model): RandomTerm[] {
  if (random.length === 0) {
    const remedies = ["add one, such as (1 | group)", inCode(caller === "glmer" ? "use glm" : "use lm")];
    throw new EigengeneError("invalid-argument", caller, "the formula has no random term.", remedies);
  }
  const width = random.reduce((sum, { design }) => sum + design.columnNames.length, 0);
  if (width > MOST_EFFECTS) {
    const problem = `the random terms have ${countOf(width, "column")}, over the limit of ${MOST_EFFECTS}`;
    throw new EigengeneError(
      "limit-exceeded",
      caller,
      `${problem}. For a factor f, try (1 | g/f) in place of (f | g).`,
    );
  }
  const terms = random.flatMap((effects) => {
    const { grouping } = effects;
    const shared = { name: grouping.join(":"), grouping, ...groupsOf(frame, grouping) };
    return independentDesigns(caller, effects, frame).map((design) => ({ ...shared, design }));
  });
  for (const term of terms) requireEstimable(caller, term);
  // Where R has to reorder the terms, it also reverses those with equally many levels.
  const inOrder = terms.every((term, k) => k === 0 || term.levels.length <= terms[k - 1].levels.length);
  return inOrder ? terms : terms.reverse().sort((a, b) => b.levels.length - a.levels.length);
}

/** Adds to `sums` a term's columns times the modes of each row's group. A row whose code is -1 gets nothing. */
export function addRandomPart(sums: Float64Array, columns: Float64Array[], codes: Int32Array, modes: Matrix): void {
  for (const [k, column] of columns.entries()) {
    for (let row = 0; row < sums.length; row++) {
      if (codes[row] >= 0) sums[row] += column[row] * modes.data[codes[row] * modes.cols + k];
    }
  }
}
