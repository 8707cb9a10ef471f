import { type ModelData, type Matrix, readOptions, type Rules } from "../../core/index.js";
import { bindColumns } from "../fit/matrices.js";
import { type Contrasts, contrastsRule, designColumns } from "./design.js";
import { readModel } from "./model.js";

export interface ModelMatrixOptions {
  /** How factors are coded. By default `"treatment"`. */
  contrasts?: Contrasts;
}

const MODEL_MATRIX_OPTIONS = { contrasts: contrastsRule() } satisfies Rules<ModelMatrixOptions>;

/**
 * The design matrix of a formula, like R's `model.matrix`. Incomplete rows are left out.
 *
 * @example
 * modelMatrix("~ group * dose", { group: ["a", "a", "b", "b"], dose: [1, 2, 1, 2] }).colNames
 */
export function modelMatrix(formula: string, data: ModelData, options?: ModelMatrixOptions): Matrix {
  const { contrasts } = readOptions("modelMatrix", options, MODEL_MATRIX_OPTIONS);
  const settings = { response: "optional", contrasts, keepLevels: true } as const;
  const { design, frame } = readModel("modelMatrix", formula, data, settings);
  const columns = designColumns("modelMatrix", design, frame);
  return { ...bindColumns("modelMatrix", columns, frame.rows), colNames: design.columnNames };
}
