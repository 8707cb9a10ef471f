// Obuchowski (1997), "Nonparametric analysis of clustered ROC curve data".
import { meanOf, orderOf } from "../../../describe/index.js";
import { joinSamples } from "../../../inference/index.js";
import { type ByClass, splitClasses } from "./curve.js";

/** For each case the share of controls below it, and for each control the share of cases above it. A tie counts half. */
export function placements(status: Int8Array, predictor: Float64Array, sign: number): ByClass {
  const { controls, cases } = splitClasses(status, predictor, sign);
  const values = joinSamples([controls, cases]);
  const { order } = orderOf(values);
  // A run of ties at a time, from the smallest up. Each value is replaced by its share.
  let [controlsBelow, casesBelow] = [0, 0];
  for (let start = 0, end = 0; start < order.length; start = end) {
    let tiedControls = 0;
    do tiedControls += Number(order[end++] < controls.length);
    while (end < order.length && values[order[end]] === values[order[start]]);
    const tiedCases = end - start - tiedControls;
    for (let place = start; place < end; place++) {
      const at = order[place];
      if (at < controls.length) controls[at] = 1 - (casesBelow + tiedCases / 2) / cases.length;
      else cases[at - controls.length] = (controlsBelow + tiedControls / 2) / controls.length;
    }
    controlsBelow += tiedControls;
    casesBelow += tiedCases;
  }
  return { controls, cases };
}

/** The variance of the area where only the `groups` of rows are independent. It is NaN if a class has only one. */
export function clusteredVariance(status: Int8Array, predictor: Float64Array, groups: Int32Array): number {
  const shares = placements(status, predictor, 1);
  const groupOf = splitClasses(status, Float64Array.from(groups), 1);
  const auc = meanOf(shares.cases);
  // What each group adds to the area's error.
  const errors = new Map<number, number>();
  for (const side of ["controls", "cases"] as const) {
    const count = new Set(groupOf[side]).size;
    if (count < 2) return NaN;
    const weight = Math.sqrt(count / (count - 1)) / shares[side].length;
    groupOf[side].forEach((group, at) =>
      errors.set(group, (errors.get(group) ?? 0) + weight * (shares[side][at] - auc)),
    );
  }
  return [...errors.values()].reduce((sum, error) => sum + error ** 2, 0);
}
