// A fit with `Error()` as one fit with one covariance, from which marginal means can be had.
import { countsOf, EigengeneError, type Matrix, note, runSteps, zeros } from "../../core/index.js";
import { addMultiple, crossprod, dotOf, matmul } from "../../linalg/index.js";
import { type Design, designColumns, layOutDesign } from "../design/design.js";
import { valuesOf } from "../design/frame.js";
import { groupsOf } from "../design/groupings.js";
import type { Model, RandomEffects } from "../design/model.js";
import { ALIAS_TOLERANCE } from "../fit/aliasing.js";
import type { Fit } from "../fit/contract.js";
import { requireWholeModel } from "../fit/intact.js";
import type { Triangle } from "../fit/least-squares.js";
import { bindColumns } from "../fit/matrices.js";
import { fitLinearModel } from "../linear/lm.js";
import { fitMixedModel } from "../mixed/lmer.js";
import { rotateIntoStrata } from "./rotate.js";
import type { AovStrata, StratumRow } from "./strata.js";

/** A projector's squared entries add up to its trace, to within this. */
const ORTHOGONAL = 1e-8;

/** Whether the strata are of factors, lie within the first, and each have groups of one size. */
function isEvenlyReplicated({ frame }: Model, { terms, intercept }: Design): boolean {
  const isEven = (variables: string[]): boolean => {
    if (variables.some((label) => valuesOf(frame, label).kind !== "factor")) return false;
    const { codes, levels } = groupsOf(frame, variables);
    return countsOf(codes, levels.length).every((size) => size * levels.length === frame.rows);
  };
  return (
    intercept &&
    terms.length > 0 &&
    terms.every(({ variables }) => terms[0].variables.every((label) => variables.includes(label)) && isEven(variables))
  );
}

function isProjector({ rows, data }: Matrix): boolean {
  let trace = 0;
  for (let row = 0; row < rows; row++) trace += data[row * rows + row];
  return Math.abs(dotOf(data, data) - trace) < ORTHOGONAL;
}

/** Where each effect lies in one stratum, least squares gives its estimate, and that stratum its error. */
function fitOrthogonal(
  caller: string,
  model: Model,
  strata: Design,
  table: StratumRow[],
): (Fit & { triangle: Triangle }) | undefined {
  const fit = fitLinearModel(caller, model, ALIAS_TOLERANCE);
  const { kept, reduced, inverse } = fit.triangle;
  const columns = designColumns(caller, model.design, model.frame);
  const rotated = rotateIntoStrata(
    strata,
    model.frame,
    kept.map((col) => columns[col]),
    { tolerance: ALIAS_TOLERANCE },
  );
  const names = [...strata.terms.map(({ label }) => label), "Within"];
  const [root, inverseRoot] = [0, 1].map(() => zeros(caller, kept.length, kept.length));
  const slopes: Matrix[] = [];
  for (const [at, { df, parts }] of rotated.entries()) {
    if (df === 0) continue;
    const projector = crossprod(matmul(bindColumns(caller, parts, parts[0].length), inverse));
    // The grand mean varies as the outermost units do.
    if (at === 0) projector.data[0] += 1;
    if (dotOf(projector.data, projector.data) < ORTHOGONAL) continue;
    const residuals = table.find(({ stratum, term }) => stratum === names[at] && term === "Residuals");
    if (!residuals?.meanSq || !isProjector(projector)) return undefined;
    const sigma = Math.sqrt(residuals.meanSq);
    addMultiple(root.data, sigma, projector.data);
    addMultiple(inverseRoot.data, 1 / sigma, projector.data);
    slopes.push({ ...projector, data: projector.data.map((entry) => entry / Math.sqrt(residuals.df)) });
  }
  const triangle = { kept, reduced: matmul(inverseRoot, reduced), inverse: matmul(inverse, root) };
  return { ...fit, sigma: 1, freedom: { df: Infinity, slopes }, triangle };
}

/** A random intercept for the groups of each stratum, with a slope for any numbers. Single rows are the residual. */
function randomEffectsOf(caller: string, { frame }: Model, strata: Design): RandomEffects[] {
  const slopes = new Map<string, { grouping: string[]; terms: string[][] }>();
  for (const { variables } of strata.terms) {
    const grouping = variables.filter((label) => valuesOf(frame, label).kind === "factor");
    const own = slopes.get(grouping.join(":")) ?? { grouping, terms: [] };
    if (grouping.length < variables.length) own.terms.push(variables.filter((label) => !grouping.includes(label)));
    if (grouping.length > 0 && groupsOf(frame, grouping).levels.length < frame.rows) {
      slopes.set(grouping.join(":"), own);
    }
  }
  return Array.from(slopes.values(), ({ grouping, terms }) => {
    return {
      design: layOutDesign(caller, { terms, intercept: true }, frame, strata.contrasts),
      grouping,
      correlated: true,
    };
  });
}

/** In a balanced design the errors are those of the table. In any other, they are those of the same mixed model. */
export function fitAcrossStrata(caller: string, { model, table }: AovStrata): Fit {
  if (!model?.strata) {
    throw new EigengeneError("invalid-argument", caller, "the result holds only its table.", ["fit the model again"]);
  }
  requireWholeModel(caller, model);
  const { strata } = model;
  const orthogonal = isEvenlyReplicated(model, strata) && fitOrthogonal(caller, model, strata, table);
  if (orthogonal) return orthogonal;
  const random = randomEffectsOf(caller, model, strata);
  if (random.length === 0) return fitLinearModel(caller, model, ALIAS_TOLERANCE);
  const mixed = runSteps(fitMixedModel(caller, { ...model, random }, true));
  const problem =
    "With slopes or without balance, the means are those of a mixed model with the strata as random terms.";
  return { ...mixed, diagnostics: [...mixed.diagnostics, note("mixed-means", problem)] };
}
