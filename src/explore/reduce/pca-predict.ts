import {
  countOf,
  EigengeneError,
  findNonFinite,
  isList,
  isRecord,
  isSparse,
  isVector,
  type Matrix,
  type MatrixLike,
  type Numbers,
  readFiniteMatrix,
  readFiniteSparse,
  readFrame,
  readVector,
  readMatrixLike,
  runSteps,
  type Shape,
  show,
  type SparseMatrix,
  withNames,
  zeros,
} from "../../core/index.js";
import { withScopeSteps } from "../../engine/index.js";
import { matrix } from "../../linalg/index.js";
import type { PrcompResult } from "./prcomp.js";
import { project, projectBytes } from "./scores.js";

/**
 * The scores of new observations, or without them of the fitted ones. Where both sides have names, columns are matched
 * by name and others are ignored. A vector is one observation, unless there is only one variable.
 */
export function predictPrcomp(pca: PrcompResult, x?: MatrixLike | SparseMatrix | Numbers): Matrix {
  const fitted = readPca("predict", pca);
  if (x === undefined) return matrix(fitted.scores);
  const data = readObservations(x, fitted.rotation);
  const { rotation, ...standardization } = alignedWith(data, fitted);
  const steps = withScopeSteps("predict", (scope) => {
    scope.require(projectBytes(data, rotation.cols));
    return project(scope, data, standardization, rotation);
  });
  return withNames(runSteps(steps), { rowNames: data.rowNames, colNames: fitted.rotation.colNames });
}

/** A result of `prcomp` with its shapes checked, since it may have been stored or edited. */
export function readPca(caller: string, pca: PrcompResult): PrcompResult {
  if (!isRecord(pca) || pca.kind !== "prcomp") {
    throw new EigengeneError("invalid-argument", `${caller}: pca must be a result of prcomp, but got ${show(pca)}.`);
  }
  const rotation = readFiniteMatrix(caller, "pca.rotation", pca.rotation);
  const scores = readMatrixLike(caller, "pca.scores", pca.scores);
  const lengths = {
    sdev: rotation.cols,
    variableSdev: rotation.rows,
    observationDistance: scores.rows,
    ...(pca.center && { center: rotation.rows }),
    ...(pca.scale && { scale: rotation.rows }),
  };
  const vectors = Object.entries(lengths).map(([key, length]) => {
    const values = readVector(caller, `pca.${key}`, pca[key]);
    if (values.length === length) return [key, values];
    const problem = `pca.${key} has ${countOf(values.length, "value")} instead of ${length}`;
    throw new EigengeneError("shape-mismatch", `${caller}: ${problem}. Pass the result whole, as prcomp returned it.`);
  });
  return { ...pca, rotation, scores, ...Object.fromEntries(vectors) };
}

function readObservations(x: unknown, { rows: variables, rowNames }: Shape): Matrix | SparseMatrix {
  if (isSparse(x)) return readFiniteSparse("predict", "x", x);
  if (isVector(x) && variables > 1) return readFiniteMatrix("predict", "x", [x]);
  const isFrame = isList(x) ? isRecord(x[0]) : isRecord(x) && typeof x.rows !== "number";
  if (!rowNames) return readFiniteMatrix("predict", "x", x);
  if (!isFrame) return readFiniteMatrix("predict", "x", withoutOthers(readMatrixLike("predict", "x", x), rowNames));
  const { columns } = readFrame("predict", "x", x);
  const wanted = rowNames.map((name) => [name, columns.get(name) ?? missingColumn(name)]);
  return readFiniteMatrix("predict", "x", Object.fromEntries(wanted));
}

/** `x` with zeros in the named columns that are not `wanted`, if it has missing values, which do not matter there. */
function withoutOthers(x: Matrix, wanted: string[]): Matrix {
  if (!x.colNames || findNonFinite(x.data) < 0) return x;
  const known = new Set(wanted);
  const kept = x.colNames.map((name) => known.has(name));
  return { ...x, data: x.data.map((value, at) => (kept[at % x.cols] ? value : 0)) };
}

/** The model with its variables in the order of the columns of `x`. A column that it does not know gets no weight. */
function alignedWith(x: Shape, pca: PrcompResult): Pick<PrcompResult, "rotation" | "center" | "scale"> {
  const { rotation, center, scale } = pca;
  const [wanted, given] = [rotation.rowNames, x.colNames];
  if (!wanted || !given || (x.cols === rotation.rows && wanted.every((name, col) => name === given[col]))) {
    if (x.cols === rotation.rows) return { rotation, center, scale };
    const problem = `x has ${countOf(x.cols, "column")}, but the components have ${countOf(rotation.rows, "variable")}`;
    throw new EigengeneError("shape-mismatch", `predict: ${problem}. Give it the columns that prcomp had.`);
  }

  const aligned = {
    rotation: zeros("predict", x.cols, rotation.cols),
    center: new Float64Array(x.cols),
    scale: new Float64Array(x.cols).fill(1),
  };
  for (const [variable, col] of matchColumns(wanted, given).entries()) {
    const weights = rotation.data.subarray(variable * rotation.cols, (variable + 1) * rotation.cols);
    aligned.rotation.data.set(weights, col * rotation.cols);
    aligned.center[col] = center?.[variable] ?? 0;
    aligned.scale[col] = scale?.[variable] ?? 1;
  }
  return aligned;
}

function matchColumns(wanted: string[], given: string[]): number[] {
  const unclaimed = new Map<string, number | "ambiguous">();
  for (const [col, name] of given.entries()) unclaimed.set(name, unclaimed.has(name) ? "ambiguous" : col);
  return wanted.map((name) => {
    const col = unclaimed.get(name) ?? missingColumn(name);
    unclaimed.set(name, "ambiguous");
    if (col !== "ambiguous") return col;
    const message = `predict: several columns are named ${show(name)}. Give x the columns that prcomp had, in their order.`;
    throw new EigengeneError("shape-mismatch", message);
  });
}

function missingColumn(name: string): never {
  throw new EigengeneError(
    "shape-mismatch",
    `predict: x has no column ${show(name)}. Give it the columns that prcomp had.`,
  );
}
