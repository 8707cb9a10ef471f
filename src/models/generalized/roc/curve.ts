// The area and its variance by placements: DeLong, DeLong and Clarke-Pearson (1988), "Comparing the areas under two or
// more correlated receiver operating characteristic curves".

/** The predictor's values in each class, from the smallest up. Cases are expected to have the larger. */
export interface ByClass {
  controls: Float64Array;
  cases: Float64Array;
}

export interface RocCurve {
  /** The area under the curve: the chance that a case ranks beyond a control, with a tie as half. */
  auc: number;
  /** The area's variance. It is NaN if either class has one member. */
  variance: number;
  /** At each, a row is called a case if its value is at least that, or with the direction `">"` at most that. */
  thresholds: Float64Array;
  /** The share of the cases that each threshold finds. */
  sensitivities: Float64Array;
  /** The share of the controls that each threshold clears. */
  specificities: Float64Array;
}

/** `status` is 0 for a control, 1 for a case and -1 for a row to leave out. The values are multiplied by `sign`. */
export function splitClasses(status: Int8Array, predictor: Float64Array, sign: number): ByClass {
  const values = new Float64Array(status.length);
  let [front, back] = [0, values.length];
  for (let row = 0; row < status.length; row++) {
    if (status[row] === 0) values[front++] = sign * predictor[row];
    else if (status[row] === 1) values[--back] = sign * predictor[row];
  }
  return { controls: values.subarray(0, front), cases: values.subarray(back) };
}

export function sortedClasses(status: Int8Array, predictor: Float64Array, sign: number): ByClass {
  const { controls, cases } = splitClasses(status, predictor, sign);
  return { controls: controls.sort(), cases: cases.sort() };
}

/** Calls `visit` for each distinct value, with how many controls and cases are at or below it. */
function walk({ controls, cases }: ByClass, visit: (value: number, controls: number, cases: number) => void): void {
  let [i, j] = [0, 0];
  while (i < controls.length || j < cases.length) {
    const value = Math.min(i < controls.length ? controls[i] : Infinity, j < cases.length ? cases[j] : Infinity);
    while (i < controls.length && controls[i] === value) i++;
    while (j < cases.length && cases[j] === value) j++;
    visit(value, i, j);
  }
}

/** A row counts as a case if its value is at least the threshold. */
export function traceCurve(groups: ByClass): RocCurve {
  const [controlCount, caseCount] = [groups.controls.length, groups.cases.length];
  // Twice the pairs that a case wins, a tie counting half: a whole number, so the area is rounded only once.
  let [points, wins, controlsBelow, casesBelow] = [1, 0, 0, 0];
  walk(groups, (_, controls, cases) => {
    points++;
    wins += (cases - casesBelow) * (controlsBelow + controls);
    controlsBelow = controls;
    casesBelow = cases;
  });
  const auc = wins / (2 * controlCount * caseCount);

  const [thresholds, sensitivities, specificities] = [0, 1, 2].map(() => new Float64Array(points));
  let [point, previous, controlSquares, caseSquares] = [0, -Infinity, 0, 0];
  sensitivities[0] = 1;
  walk(groups, (value, controls, cases) => {
    const middle = previous / 2 + value / 2;
    // Two neighbouring numbers have no other between them.
    thresholds[point] = point === 0 || middle > previous ? middle : value;
    const sensitivity = (caseCount - cases) / caseCount;
    const specificity = controls / controlCount;
    controlSquares += (specificity - specificities[point]) * ((sensitivity + sensitivities[point]) / 2 - auc) ** 2;
    caseSquares += (sensitivities[point] - sensitivity) * ((specificity + specificities[point]) / 2 - auc) ** 2;
    point++;
    sensitivities[point] = sensitivity;
    specificities[point] = specificity;
    previous = value;
  });
  thresholds[point] = Infinity;
  const variance =
    Math.min(controlCount, caseCount) > 1 ? controlSquares / (controlCount - 1) + caseSquares / (caseCount - 1) : NaN;
  return { auc, variance, thresholds, sensitivities, specificities };
}

/** The cost of a point of the curve, which is least at the best threshold. */
export const CRITERIA = {
  youden: (missed: number, falseAlarms: number) => missed + falseAlarms,
  closest: (missed: number, falseAlarms: number) => missed ** 2 + falseAlarms ** 2,
};

export interface BestThreshold {
  criterion: keyof typeof CRITERIA;
  threshold: number;
  sensitivity: number;
  specificity: number;
}

/** Costs this close are equal but for rounding. */
const TIE = 1e-14;

/** Of equally good thresholds, the most sensitive. */
export function bestThreshold(curve: RocCurve, criterion: BestThreshold["criterion"]): BestThreshold {
  const { thresholds, sensitivities, specificities } = curve;
  const costOf = CRITERIA[criterion];
  let [best, least] = [0, Infinity];
  for (let point = 0; point < thresholds.length; point++) {
    const cost = costOf(1 - sensitivities[point], 1 - specificities[point]);
    if (cost < least - TIE) [best, least] = [point, cost];
  }
  return { criterion, threshold: thresholds[best], sensitivity: sensitivities[best], specificity: specificities[best] };
}
