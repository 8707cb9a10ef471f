export * from "./public.js";
// Within the library these names stand for all that a parameter takes.
export type { LabelList, Labels } from "./factor.js";
export type { DataFrame } from "./frame.js";
export type { Numbers } from "./vector.js";

// For other folders.
export { looksLikeCodes, meaningOfName } from "./codes.js";
export { diagnosed, isMention, note, noted, warning, wordsOf } from "./diagnostic.js";
export {
  type ArgumentsOfKind,
  callByKind,
  isResult,
  type MethodsFor,
  methodFor,
  readingFields,
  relyingOn,
  requireWhole,
  type Result,
  type ResultOfKind,
} from "./dispatch.js";
export { checkTextGroups, findMeasuredText, similarLabels } from "./doubtful-labels.js";
export { DISCOVERY_RATE } from "./discovery-rate.js";
export { errorFrom } from "./errors.js";
export { isFactor, type Label, readFactor } from "./factor.js";
export { asList, foreignColumns, isForeignColumn, isForeignTable, isSequence } from "./foreign.js";
export { type Column, type Frame, isRecord, readFrame } from "./frame.js";
export { countsOf, numberByAppearance, numberBySize } from "./labels.js";
export {
  isFrame,
  isMatrix,
  isVector,
  readFiniteMatrix,
  readMatrixLike,
  readMatrixObject,
  readModelData,
  readShape,
  requireEntries,
  requireNoInfinity,
  withNames,
  zeros,
} from "./matrix.js";
export type { Names, Shape } from "./shape.js";
export { placesOf, readNewRows, readNewRowsWithGaps, type Variables } from "./new-rows.js";
export { refuseOptions } from "./no-options.js";
export { nodeModule } from "./node.js";
export { readArgument, readOptions, Rule, type Rules, type Settings } from "./options.js";
export { choose, fact, inCode, leaveOut, option, type Plain, say, set, type Words } from "./phrase.js";
export {
  type Indices,
  indicesBelow,
  pickColumns,
  pickEntries,
  pickNumbers,
  pickRows,
  rowsByCode,
  spacedIndices,
} from "./pick.js";
export { memoize } from "./memoize.js";
export { MOST_ATTEMPTS, notRandom, randomIndex, randomIndices, shuffle, unseededRng } from "./random.js";
export { inWords, referenceFirst, referenceLevel } from "./reference-level.js";
export * as is from "./rules.js";
export { OLDEST_RUNTIMES } from "./runtime.js";
export {
  isSparse,
  readDenseOrSparse,
  readFiniteSparse,
  readSparse,
  readUnsortedSparse,
  storedValues,
} from "./sparse.js";
export { asPrinted, findLevels, unifySpellings } from "./spelling.js";
export {
  type AsyncSteps,
  mapAsyncProgress,
  mapProgress,
  runSteps,
  runStepsAsync,
  type Steps,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "./steps.js";
export type { ProgressListener } from "./progress.js";
export { TYPED_ARRAYS } from "./typed-arrays.js";
export { parseUrl } from "./url.js";
export { findNonFinite, isList, isMissing, readVector, requireSameLength } from "./vector.js";
export {
  countOf,
  didYouMean,
  listSome,
  plainLines,
  plainText,
  show,
  showBytes,
  showCell,
  showList,
  showNumber,
  showPosition,
} from "./wording.js";
export { downloaded, exportsOf } from "./download.js";
