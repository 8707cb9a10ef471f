export * from "./public.js";

// Unchecked, for other folders, on the kernels.
export { logCpmOf, readLogSizes } from "./matrix/log-cpm.js";
export { marginOf } from "./matrix/margins.js";
export { fillEveryGap, fillGaps, type Filling, learnFilling } from "./matrix/impute.js";
export { measureColumns } from "./matrix/scale.js";
export { mostVariableColumns } from "./matrix/prepare.js";

// Unchecked, for other folders. None of these modules imports the engine.
export { columnNamed, rowsByLevel, type Variable, variableNamed } from "./frame/columns.js";
export {
  type AmountKind,
  AMOUNT_OPTIONS,
  amountsFor,
  IMPUTE_METHODS,
  logarithmsOf,
  requireNoNegative,
  usualImputing,
} from "./matrix/amounts.js";
export { type DilutionMethod, referenceSample, undiluted } from "./matrix/dilution.js";
export { controlsBeside, namedPositive, POSITIVE_OPTION, positiveLevel } from "./frame/positive.js";
export { countGroups, isConstant, looksLikeSubjects, membersOf, MOST_NAMED_REPLICATES } from "./frame/groups.js";
export { columnOf, rowsOf } from "./matrix/lines.js";
export { areCountsOfGenes, judgeValues, VALUE_KINDS, type ValueKind } from "./matrix/judge-values.js";
export { withoutLane } from "./frame/match-names.js";
export { rowsFound, searchColumns } from "./frame/match-rows.js";
export { tmmOffsets } from "./matrix/tmm.js";
export { completePairs, presentValues } from "./numerics/missing.js";
export { crossTable } from "./numerics/cross-table.js";
export { kendallScore, ordinalOf } from "./numerics/ordinal.js";
export { meanOf, pearsonOf, sdOf, sumOf, varianceOf } from "./numerics/moments.js";
export { medianOf, quantileOfSorted, quantilesOf } from "./numerics/quantiles.js";
export { countBelow, ranksOf } from "./numerics/ranks.js";
export { orderOf, sortedOf, sortPartly } from "./numerics/sorting.js";
