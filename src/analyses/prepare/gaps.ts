// Missing values, and the note that tells how they were filled.
import { choose, countOf, type Diagnostic, fact, type Matrix, note, say, set } from "../../core/index.js";
import { fillEveryGap, IMPUTE_METHODS, type ImputeMethod, learnFilling } from "../../describe/index.js";

const FILLED_WITH: Record<ImputeMethod, string> = {
  mean: "the variable's mean",
  halfMinimum: "half the variable's minimum",
  knn: "the mean of the nearest observations",
};

export function countMissing({ data }: Matrix): number {
  let count = 0;
  for (let at = 0; at < data.length; at++) if (Number.isNaN(data[at])) count++;
  return count;
}

export function filledNote(x: Matrix, method: ImputeMethod, gaps = countMissing(x)): Diagnostic {
  const filled = say`${fact("gaps", gaps, countOf(gaps, "missing value"))} of ${x.data.length.toLocaleString("en-US")}`;
  const others = IMPUTE_METHODS.filter((other) => other !== method);
  const leaving = say`${set("complete", true)} to leave out their observations instead`;
  return note("filled-gaps", say`Filled ${filled} with ${FILLED_WITH[method]}.`, choose("impute", others), leaving);
}

/** `isLog2` says that the values are logarithms to base 2. */
export function withoutGaps<Data extends Matrix>(
  caller: string,
  x: Data,
  { method, isLog2 }: { method: ImputeMethod; isLog2?: boolean },
  notes: Diagnostic[],
): Data {
  if (countMissing(x) === 0) return x;
  notes.push(filledNote(x, method));
  return { ...x, data: fillEveryGap(caller, x, learnFilling(caller, x, method, { isLog2 })).data };
}
