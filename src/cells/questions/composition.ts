// Phipson et al. (2022), "propeller: testing for differences in cell type proportions in single cell data": a linear
// model of the logit of each group's share of the samples' cells. The variances are not moderated as they are there: those
// of rare and of common groups differ too much, and a few groups cannot show it, so that too many would seem to change.
import {
  countOf,
  EigengeneError,
  type Factor,
  type Matrix,
  pickNumbers,
  say,
  type Steps,
  warning,
} from "../../core/index.js";
import { meanOf, sumOf } from "../../describe/index.js";
import { pickAnnotations } from "../../io/index.js";
import { differentialExpressionSteps } from "../../models/index.js";
import { askOf, type SampleDesign } from "./design.js";
import { sizesOf } from "./groups.js";
import { type CellTable, cellTable, withoutRepeats } from "./table.js";

/**
 * A row for each group. Shares add up to 1, so where one type grows, the others' shares fall though their numbers may
 * not.
 */
export type CompositionTable = {
  group: string[];
  /** Where two levels are compared: the group's mean share among the samples of the baseline. */
  shareBaseline?: Float64Array;
  /** Where two levels are compared: its mean share among the samples of the tested level. */
  shareTested?: Float64Array;
  /** The log2 odds ratio. */
  estimate: Float64Array;
  stdError: Float64Array;
  /** t, or F for a whole term. Unlike propeller's it is not moderated, since rare and common types vary differently. */
  statistic: Float64Array;
  pValue: Float64Array;
  pAdj: Float64Array;
};

export interface CellComposition extends CellTable<CompositionTable> {
  /** What was tested, in words: "condition: stim against ctrl". */
  comparison: string;
  /** Samples × groups: the numbers of cells. */
  counts: Matrix;
}

/** Added to the cells in a group and to those outside it, in a sample of the mean size, so that no odds are 0. */
const PRIOR_CELLS = 0.5;

export function* testComposition(caller: string, design: SampleDesign, groups: Factor): Steps<CellComposition> {
  const { formula, options } = design;
  const { levels } = groups;
  if (levels.length < 2) {
    const problem = say`all the labelled cells are ${{ group: levels[0] }}, so there are no shares to compare.`;
    throw new EigengeneError("degenerate-data", caller, problem, ["name an annotation with several groups"]);
  }
  const all = design.samples.map(({ rows }) => Float64Array.from(sizesOf(groups, rows)));
  const used = [...all.keys()].filter((sample) => sumOf(all[sample]) > 0);
  const samples = pickAnnotations(design.table, used);
  const question = used.length < all.length ? askOf(caller, formula, samples, options) : design.question;
  const shares = used.map((sample) => all[sample].map((cells) => cells / sumOf(all[sample])));
  // As a share, the prior is the same in all samples: a group that none has does not seem to be rarer in the larger ones.
  const prior = PRIOR_CELLS / meanOf(Float64Array.from(used, (sample) => sumOf(all[sample])));
  const logOdds = shares.flatMap((own) => Array.from(own, (share) => Math.log2((share + prior) / (1 - share + prior))));
  const shape = { rows: used.length, cols: levels.length, colNames: [...levels] };

  const settings = {
    ...options,
    method: "lm",
    values: "logarithms",
    normalize: false,
    filter: false,
    sumBy: false,
  } as const;
  const x = { ...shape, data: Float64Array.from(logOdds) };
  const test = yield* differentialExpressionSteps(x, formula, samples, settings, caller);

  const meanShares = (rows: Int32Array): Float64Array =>
    Float64Array.from(levels, (_, group) => {
      const ofGroup = shares.map((own) => own[group]);
      return meanOf(pickNumbers(ofGroup, rows));
    });
  const sides = question.groups?.length === 2 && question.groups.map(meanShares);
  const { comparison, estimate, stdError, statistic, pValue, pAdj } = test;
  const means = sides && { shareBaseline: sides[0], shareTested: sides[1] };
  const table = { group: [...levels], ...means, estimate, stdError, statistic, pValue, pAdj };

  const diagnostics = withoutRepeats([...design.question.diagnostics, ...test.diagnostics]);
  const unlabelled = groups.codes.filter((code) => code < 0).length;
  if (unlabelled > 0) {
    diagnostics.push(
      warning("cells-unlabelled", `The shares leave out ${countOf(unlabelled, "cell")} without a label.`),
    );
  }
  const counts = {
    ...shape,
    rowNames: used.map((sample) => design.samples[sample].name),
    data: Float64Array.from(used.flatMap((sample) => Array.from(all[sample]))),
  };
  return { comparison, counts, ...cellTable(table, diagnostics) };
}
