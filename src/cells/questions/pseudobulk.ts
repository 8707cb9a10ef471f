// Crowell et al. (2020), "muscat detects subpopulation-specific state transitions from multi-sample multi-condition
// single-cell transcriptomics data": the counts of a sample's cells are summed, and the sums tested as bulk libraries.
import {
  type AsyncSteps,
  countOf,
  type Diagnostic,
  DISCOVERY_RATE,
  EigengeneError,
  type Factor,
  type Matrix,
  note,
  option,
  pickColumns,
  say,
  set,
  warning,
  type Words,
  wordsOf,
  zeros,
} from "../../core/index.js";
import { pickAnnotations } from "../../io/index.js";
import {
  type DifferentialExpression,
  differentialExpressionSteps,
  type Question,
  QUESTION_OPTIONS,
} from "../../models/index.js";
import { joined } from "../passes/pass.js";
import { GROUP_SUMS } from "../passes/sums.js";
import { asPart, type Phases } from "../progress.js";
import type { Context } from "../step.js";
import { cellsOfSample } from "../samples.js";
import { keptGenesOf, keptIndices, type View } from "../view.js";
import { askOf, type SampleDesign } from "./design.js";
import { sizesOf } from "./groups.js";
import { type CellTable, cellTable } from "./table.js";

const MEASURES = ["estimate", "stdError", "statistic", "pValue", "pAdj", "meanExpression", "shrunkenEstimate"] as const;

/**
 * A row for each tested group and each gene with a count in it: `group`, and then the columns that `tidy` gives of
 * `differentialExpression`. P-values are adjusted within each group.
 */
export type ComparisonTable = { group: string[]; feature: string[]; testedDf?: number[] } & Record<
  (typeof MEASURES)[number],
  Float64Array
>;

export interface CellComparison extends CellTable<ComparisonTable> {
  /** What was tested, in words: "condition: stim against ctrl". */
  comparison: string;
  /**
   * A row for each tested `group`: the `samples` and `cells` that its test rests on, and how many genes were `tested`
   * and are `differing`.
   */
  groups: { group: string[] } & Record<"samples" | "cells" | "tested" | "differing", number[]>;
  /** The false discovery rate at which genes count as differing: 0.05. */
  fdr: number;
}

/** Sums of fewer cells are mostly zeros, and noisier than their size tells. */
export const USUAL_MIN_CELLS = 10;

export const PSEUDOBULK_PHASES = { pseudobulk: [0, 1] } satisfies Phases;

/** The sums that are held at once take 256 MiB. More groups take further passes. */
const MOST_SUMS = 2 ** 25;

/** A group of cells that can be tested. */
interface GroupPlan {
  group: string;
  code: number;
  /** The design's rows of the samples that have enough of its cells. */
  samples: number[];
  cells: number;
  diagnostics: Diagnostic[];
}

export function requireRawCounts(caller: string, { logged }: View, ...otherRemedies: Words[]): void {
  if (!logged) return;
  const problem = "the values are log-normalised, but samples are compared by the sums of their raw counts.";
  throw new EigengeneError("invalid-argument", caller, problem, [
    say`${set("layer")} to the matrix that holds the counts`,
    "open the counts",
    ...otherRemedies,
  ]);
}

/** Tests the design's question in each of the `groups` of the kept cells. */
export async function* comparePseudobulks(
  context: Context,
  design: SampleDesign,
  groups: Factor,
  minCells = USUAL_MIN_CELLS,
): AsyncSteps<CellComparison> {
  const { caller } = context;
  const view = context.view();
  requireRawCounts(caller, view);
  const skipped: Diagnostic[] = [];
  const plans = planGroups(caller, design, groups, minCells, skipped);
  const genes = keptGenesOf(view);
  const colNames = genes.map((gene) => view.geneNames[gene]);
  const atOnce = Math.ceil(MOST_SUMS / (genes.length * design.samples.length));

  const tested: [GroupPlan, DifferentialExpression][] = [];
  for (let first = 0; first < plans.length; first += atOnce) {
    const some = plans.slice(first, first + atOnce);
    const sums = some.map(({ samples }): Matrix => ({ ...zeros(caller, samples.length, genes.length), colNames }));
    // Summing and testing each count for half of a group's progress.
    const total = 2 * plans.length;
    for (const [sample, own] of design.samples.entries()) {
      const places = new Map(some.flatMap(({ code, samples }, at) => (samples.includes(sample) ? [[code, at]] : [])));
      const groupOfCell = own.rows.map((row) => places.get(groups.codes[row]) ?? -1);
      const grouping = { groupOfCell, groups: some.length, genes };
      const found = yield* context.pass(GROUP_SUMS, grouping, cellsOfSample(view, own));
      for (const at of places.values()) {
        const ofGroup = found.sums.subarray(at * genes.length, (at + 1) * genes.length);
        sums[at].data.set(ofGroup, some[at].samples.indexOf(sample) * genes.length);
      }
      yield { step: "pseudobulk", done: 2 * first + (some.length * (sample + 1)) / design.samples.length, total };
    }
    for (const [at, plan] of some.entries()) {
      const table = pickAnnotations(design.table, plan.samples);
      const options = { ...design.options, values: "counts", sumBy: false } as const;
      try {
        const test = differentialExpressionSteps(
          withoutUncountedGenes(sums[at]),
          design.formula,
          table,
          options,
          caller,
        );
        tested.push([plan, yield* asPart(test, "pseudobulk", 2 * first + some.length + at, 1, total)]);
      } catch (error) {
        skipped.push(skipping(plan.group, reasonOf(error)));
      }
    }
  }
  if (tested.length === 0) {
    const problem = say`no group of cells can be tested. ${skipped[0].problem}`;
    throw new EigengeneError("degenerate-data", caller, problem, [
      say`lower ${option("minCells")}`,
      "use larger groups",
    ]);
  }
  return resultOf(design, tested, skipped);
}

function skipping(group: string, reason: Words): Diagnostic {
  return warning("group-skipped", say`Did not test ${{ group }}: ${reason}`);
}

/** What the data of one group are to blame for. Any other failure ends the whole comparison. */
function reasonOf(error: unknown): Words {
  const codes = ["degenerate-data", "invalid-argument", "invalid-option", "no-convergence"];
  if (error instanceof EigengeneError && codes.includes(error.code)) return error.diagnostic.problem;
  throw error;
}

function planGroups(
  caller: string,
  design: SampleDesign,
  { levels, codes }: Factor,
  minCells: number,
  skipped: Diagnostic[],
): GroupPlan[] {
  const sizes = design.samples.map(({ rows }) => sizesOf({ levels, codes }, rows));
  return levels.flatMap((group, code): GroupPlan[] => {
    const samples = [...sizes.keys()].filter((sample) => sizes[sample][code] >= minCells);
    const skip = (reason: Words): [] => {
      const enough = `${samples.length} of ${countOf(sizes.length, "sample")} ${samples.length === 1 ? "has" : "have"}`;
      skipped.push(skipping(group, say`${enough} at least ${countOf(minCells, "cell")} of it${reason}`));
      return [];
    };
    if (samples.length < 3) return skip(".");
    let question: Question;
    try {
      question = askOf(caller, design.formula, pickAnnotations(design.table, samples), design.options);
    } catch (error) {
      return skip(say`, and among those ${reasonOf(error)}`);
    }
    // Without one of its levels, the same formula asks something else.
    if (question.comparison !== design.question.comparison) return skip(", and those lack a level that is compared.");
    const lost = design.samples.filter((_, sample) => !samples.includes(sample)).map(({ name }) => name);
    const problem = say`Left out ${{ samples: lost }}, for fewer than ${countOf(minCells, "cell")}.`;
    const cells = samples.reduce((sum, sample) => sum + sizes[sample][code], 0);
    const diagnostics = question.diagnostics.filter(({ code }) => code === "single-sample");
    if (lost.length > 0) diagnostics.push(note("few-cells", problem));
    return [{ group, code, samples, cells, diagnostics }];
  });
}

function withoutUncountedGenes(sums: Matrix): Matrix {
  const isCounted = new Uint8Array(sums.cols);
  for (let at = 0; at < sums.data.length; at++) if (sums.data[at] > 0) isCounted[at % sums.cols] = 1;
  return pickColumns(sums, [...keptIndices(isCounted)]);
}

function resultOf(
  { question }: SampleDesign,
  tested: [GroupPlan, DifferentialExpression][],
  skipped: Diagnostic[],
): CellComparison {
  const tests = tested.map(([, test]) => test);
  const measures = MEASURES.map((name) => [
    name,
    joined(
      Float64Array,
      tests.map((test) => test[name]),
    ),
  ]);
  const table: ComparisonTable = {
    group: tested.flatMap(([{ group }, { feature }]) => feature.map(() => group)),
    feature: tests.flatMap(({ feature }) => feature),
    ...Object.fromEntries(measures),
    ...(tests[0].testedDf > 1 && { testedDf: tests.flatMap(({ feature, testedDf }) => feature.map(() => testedDf)) }),
  };
  // What holds for the whole design is said once.
  const said = new Set(question.diagnostics.map(({ problem }) => wordsOf(problem)));
  const ofGroups = tested.flatMap(([plan, test]) =>
    [...plan.diagnostics, ...test.diagnostics]
      .filter(({ problem }) => !said.has(wordsOf(problem)))
      .map((one) => ({
        ...one,
        problem: say`In ${{ group: plan.group }}: ${one.problem}`,
        facts: { ...one.facts, group: plan.group },
        remedies: one.remedies.filter(({ option }) => option === undefined || option in QUESTION_OPTIONS),
      })),
  );
  const groups = {
    group: tested.map(([{ group }]) => group),
    samples: tests.map(({ samples }) => samples),
    cells: tested.map(([{ cells }]) => cells),
    tested: tested.map(([, { pAdj }]) => pAdj.filter((p) => p >= 0).length),
    differing: tested.map(([, { pAdj }]) => pAdj.filter((p) => p < DISCOVERY_RATE).length),
  };
  const diagnostics = [...question.diagnostics, ...skipped, ...ofGroups];
  return { comparison: question.comparison, groups, fdr: DISCOVERY_RATE, ...cellTable(table, diagnostics) };
}
