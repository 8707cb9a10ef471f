import {
  type Diagnosed,
  diagnosed,
  type Diagnostic,
  fact,
  indicesBelow,
  type Labels,
  type Matrix,
  type MatrixLike,
  type ModelData,
  note,
  type Noted,
  noted,
  readOptions,
  say,
  show,
  warning,
} from "../../core/index.js";
import { rowsOf } from "../../describe/index.js";
import { designColumns } from "../design/design.js";
import { withCodesAsGroups } from "../expression/codes.js";
import { type DifferentialExpressionOptions, OPTIONS } from "../expression/options.js";
import { mergeReplicates } from "../expression/replicates.js";
import { pickSamples } from "../expression/same-samples.js";
import { chooseScale } from "../expression/scale.js";
import { readStudy } from "../expression/study.js";
import { findOutliers, LEAST_FEATURES } from "./outliers.js";
import { profileSamples } from "./profile.js";

/** The columns have an entry for each sample that would be tested. */
export interface SampleCheck extends Diagnosed, Noted {
  kind: "sampleCheck";
  sample: string[];
  /** The sum of its values: for counts, the library's size. */
  total: Float64Array;
  /** How many of its features have a value above 0 or, among logarithms, any value. */
  detected: Float64Array;
  /**
   * How far it lies from what the design and the other samples predict, where the usual distance is 1. It is `NaN` for
   * a sample without replicates.
   */
  distance: Float64Array;
  /** The samples that lie too far. Of two that are each other's only check, as in a paired design, both are named. */
  outliers: string[];
  /** The sample table, with a row for each. */
  rowData: Record<string, Labels>;
  /**
   * What the samples were compared by: the normalised logarithms of up to 2,000 features with a value in every sample
   * and, for counts, a mean of 20.
   */
  logarithms: Matrix;
}

const CALLER = "checkSamples";

/**
 * Finds the samples that do not fit their replicates, given the arguments of `differentialExpression`. It warns of each
 * outlier, and of two samples with the very same values. With fewer than 50 well-measured features, nothing is judged.
 * It changes no test: leave a sample out with `withoutSamples`.
 *
 * @example
 * const rng = createRng(1);
 * const x = Array.from({ length: 8 }, (_, row) => Array.from(rnorm(60, { sd: row === 5 ? 1 : 0.2, rng })));
 * checkSamples(x, "~ group", { group: [..."aaaabbbb"] }).outliers
 */
export function checkSamples(
  x: MatrixLike,
  formula: string,
  samples: ModelData,
  options?: DifferentialExpressionOptions,
): SampleCheck {
  const settings = readOptions(CALLER, options, OPTIONS);
  const { sumBy, normalize, offset } = settings;
  const given = readStudy(CALLER, x, formula, samples, offset);
  const { values: kind = "logarithms" } = chooseScale(CALLER, given.values, settings, []);
  const study = mergeReplicates(given, sumBy, kind);
  const { design, frame } = withCodesAsGroups(study, settings);
  const { counting, ...profile } = profileSamples(study, kind, normalize);

  const columns = [new Float64Array(frame.rows).fill(1), ...designColumns(CALLER, design, frame)];
  const groupings = Object.values(frame.values).flatMap((values) => (values.kind === "factor" ? [values.codes] : []));
  const { distance, outliers } = findOutliers(CALLER, profile.logarithms, counting, columns, groupings);
  const rows = indicesBelow(frame.rows);
  const sample = Array.from(rows, (row) => study.values.rowNames?.[row] ?? String(frame.keptRows?.[row] ?? row));
  const named = outliers.map((members) => members.map((row) => sample[row]));
  const diagnostics = [
    ...named.map((names, at) => describeOutlier(names, distance[outliers[at][0]])),
    ...(profile.logarithms.cols < LEAST_FEATURES ? [] : findCopies(study.values, profile.total, sample)),
  ];
  const unjudged = sample.filter((_, row) => Number.isNaN(distance[row]));
  if (unjudged.length > 0) {
    const problem = say`Too few replicates or well-measured features are there to judge ${{ samples: unjudged }}.`;
    diagnostics.push(note("samples-unjudged", problem));
  }
  return {
    kind: "sampleCheck",
    sample,
    ...profile,
    logarithms: { ...profile.logarithms, rowNames: [...sample] },
    distance,
    outliers: named.flat(),
    rowData: Object.fromEntries(pickSamples(study.table, rows).columns) as Record<string, Labels>,
    ...noted(diagnostics),
    ...diagnosed(diagnostics),
  };
}

function describeOutlier(names: string[], distance: number): Diagnostic {
  const times = say`${fact("distance", distance, distance.toFixed(1))} times as far`;
  const problem =
    names.length === 1
      ? say`The sample ${fact("samples", names, show(names[0]))} is an outlier: it lies ${times} from its replicates as is usual.`
      : say`One of the samples ${{ samples: names }} is an outlier: they lie ${times} apart as is usual for replicates.`;
  return warning("outlier", problem, "check its label and its quality");
}

/** A file that was copied under another name is a perfect replicate, and makes every test too sure. */
function findCopies(values: Matrix, totals: Float64Array, names: string[]): Diagnostic[] {
  const rows = rowsOf(values);
  const latest = new Map<number, number>();
  for (const [row, total] of totals.entries()) {
    const twin = latest.get(total);
    if (twin !== undefined && rows[row].every((value, col) => Object.is(value, rows[twin][col]))) {
      const problem = say`The samples ${{ samples: [names[twin], names[row]] }} have the very same values.`;
      return [warning("identical-samples", problem, "check whether one is a copy of the other")];
    }
    latest.set(total, row);
  }
  return [];
}
