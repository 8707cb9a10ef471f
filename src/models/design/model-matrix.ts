import { type ModelData, type Matrix, readOptions, type Rules } from "../../core/index.js";
import { bindColumns } from "../fit/matrices.js";
import { type Contrasts, contrastsRule, designColumns } from "./design.js";
import { readModel } from "./model.js";

export interface ModelMatrixOptions {
  /**
   * How factors are coded. `"treatment"`, the default, compares each level with the first, and `"sum"` each but the
   * last with the mean of all.
   */
  contrasts?: Contrasts;
}

const MODEL_MATRIX_OPTIONS = { contrasts: contrastsRule() } satisfies Rules<ModelMatrixOptions>;

/**
 * The design matrix of a formula, like R's `model.matrix`: a row for each complete row of the data, and a named column
 * for each coefficient. The formula needs no left side. Unlike a model, it keeps the levels of a `factor` that no row
 * has. It throws for a factor of one level.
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
