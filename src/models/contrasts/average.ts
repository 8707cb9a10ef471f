// Marginal means as combinations of a fit's coefficients. Each term is averaged over its own factors alone, so the work
// follows the size of the design, and not that of the grid.
import { type Column, EigengeneError, findNonFinite, requireWhole, say, set, zeros } from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { columnsWhere, designColumns } from "../design/design.js";
import { Evaluator } from "../design/evaluate.js";
import { numbersOf, numeric, pickValues, type Values } from "../design/values.js";
import type { FitView } from "../fit/contract.js";
import { type Estimand, estimandsOf } from "../fit/estimand.js";
import type { Triangle } from "../fit/least-squares.js";
import { type Expression, spell } from "../formula/expression.js";
import { type Axis, axesOf, type Cell, cellsOf, findNesting, type Grid, keyOf } from "./grid.js";

const MOST_MEANS = 2000;

/** A term has about as many cells as columns, so only a variable that is computed from many factors comes near this. */
const MOST_CELLS = 100_000;

function levelsAt(cells: Cell[], axis: Axis): Int32Array {
  return Int32Array.from(cells, ({ levels }) => levels.get(axis) ?? 0);
}

function asColumn(values: Values): Column {
  if (values.kind === "numeric") return values.columns[0];
  return values.origin === "logical" ? Array.from(values.codes, Boolean) : values;
}

/** A variable of the formula, or an offset, in each cell. */
function valuesAt(grid: Grid, expression: Expression, cells: Cell[]): Values {
  const { caller, model } = grid;
  const axes = axesOf(grid, expression);
  const factor = axes.find(({ label, codes }) => codes && label === spell(expression));
  if (factor) return { kind: "factor", origin: "factor", levels: factor.levels, codes: levelsAt(cells, factor) };
  const columns = new Map(
    axes.map((axis) => [axis.name, asColumn(pickValues(axis.settings as Values, levelsAt(cells, axis)))]),
  );
  const evaluator = new Evaluator(
    { caller, text: model.formula },
    { rows: cells.length, columns },
    model.recipe.learnt,
  );
  const values = evaluator.values(expression);
  const numbers = values.kind === "numeric" ? values : numeric(evaluator.numbers(expression, values));
  if (numbers.columns.every((column) => findNonFinite(column) < 0)) return numbers;
  const problem = `${spell(expression)} is not finite where the means are taken.`;
  throw new EigengeneError("non-finite", caller, problem, [say`${set("at")} to other values of its covariates`]);
}

/** The mean in each combination of the `named` axes, of which the first varies fastest. */
export function marginalMeans(
  grid: Grid,
  view: FitView,
  triangle: Triangle,
  named: Axis[],
): { cells: Cell[]; estimands: Estimand[] } {
  const { caller, model } = grid;
  const { design, recipe } = model;
  const nesting = findNesting(grid, named);
  // To hold an animal is to hold its treatment.
  const held = [...new Set(named.flatMap((axis) => [axis, ...(nesting.get(axis) ?? [])]))];
  const means = cellsOf(caller, nesting, named, held, MOST_MEANS);
  for (const axis of named) means.sort((a, b) => Number(a.levels.get(axis)) - Number(b.levels.get(axis)));

  /** For each mean, the average of each column that `columnsOf` makes of some variables. */
  function average(
    expressions: Expression[],
    columnsOf: (values: Values[], rows: number) => Float64Array[],
  ): Float64Array[] {
    const cells = cellsOf(
      caller,
      nesting,
      expressions.flatMap((own) => axesOf(grid, own)),
      held,
      MOST_CELLS,
    );
    const columns = columnsOf(
      expressions.map((own) => valuesAt(grid, own, cells)),
      cells.length,
    );
    const shared = held.filter((axis) => cells[0].levels.has(axis));
    const sums = new Map<string, Float64Array>();
    for (const [row, cell] of cells.entries()) {
      const key = keyOf(cell, shared);
      const sum = sums.get(key) ?? new Float64Array(columns.length);
      for (let col = 0; col < sum.length; col++) sum[col] += cell.weight * columns[col][row];
      sums.set(key, sum);
    }
    return means.map((mean) => sums.get(keyOf(mean, shared)) as Float64Array);
  }

  const weights = zeros(caller, means.length, design.columnNames.length);
  const rows = rowsOf(weights);
  if (design.intercept) for (const row of rows) row[0] = 1;
  for (const [index, term] of design.terms.entries()) {
    const own = columnsWhere(design, (other) => other === index);
    const centers = design.centers?.filter((_, col) => design.termOfColumn[col] === index);
    const alone = { ...design, intercept: false, terms: [term], columnNames: own.map(String), centers };
    const averages = average(
      term.variables.map((label) => recipe.variables[label]),
      (variables, rows) => {
        const values = Object.fromEntries(term.variables.map((label, k) => [label, variables[k]]));
        return designColumns(caller, alone, { rows, omitted: 0, values });
      },
    );
    requireWhole(caller, averages[0].length === own.length);
    averages.forEach((part, mean) => rows[mean].set(part, own[0]));
  }
  const estimands = estimandsOf(view, triangle, weights);
  for (const offset of recipe.offsets) {
    const averages = average([offset], ([values]) => numbersOf(values) ?? []);
    averages.forEach(([part], mean) => (estimands[mean].shares[1] += part));
  }
  return { cells: means, estimands };
}
