import {
  EigengeneError,
  is,
  leaveOut,
  readArgument,
  readOptions,
  type Rules,
  say,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../../core/index.js";
import type { CountSet } from "../../io/index.js";
import { findGene } from "../genes.js";
import { GENE_EXPRESSION } from "../passes/expression.js";
import { joined } from "../passes/pass.js";
import { runPhases } from "../progress.js";
import { antibodyLevel, findAntibody } from "../questions/antibodies.js";
import { contextNow } from "./ask.js";
import { needCells, type Session } from "./session.js";

export interface CellExpressionOptions extends Supervision {
  /**
   * With `"antibody"`, names are those of the antibodies that a file has beside its genes, and values are centred log
   * ratios: log(1 + count), less the cell's mean of that. They are read when first asked for, so the source must still
   * be there, and every sample must have some. By default, `"gene"`.
   */
  assay?: "gene" | "antibody";
}

const CALLER = "expression";

export const ASSAY = is.oneOf("gene", "antibody").or("gene");

const OPTIONS = { assay: ASSAY, ...SUPERVISION_OPTIONS } satisfies Rules<CellExpressionOptions>;

export function expressionMethod(
  session: Session,
): (gene: string, options?: CellExpressionOptions) => Promise<Float64Array> {
  const { runner, queue } = session;
  return async (gene, options) => {
    const name = readArgument(CALLER, "gene", gene, is.string());
    const { assay, ...settings } = readOptions(CALLER, options, OPTIONS);
    async function ofGene(supervision: Supervision): Promise<Float64Array> {
      const { view, executor } = await needCells(session, CALLER, supervision);
      const pass = executor.run(CALLER, view, GENE_EXPRESSION, findGene(CALLER, view, name));
      return joined(Float64Array, await runPhases(CALLER, CALLER, undefined, pass, supervision));
    }
    async function ofAntibody(supervision: Supervision): Promise<Float64Array> {
      const antibodies = await needAntibodies(session, CALLER, supervision);
      const wanted = findAntibody(CALLER, antibodies, name);
      await needCells(session, CALLER, supervision);
      const work = antibodyLevel(contextNow(session, CALLER), antibodies, wanted);
      return runPhases(CALLER, CALLER, undefined, work, supervision);
    }
    // It changes no result once there is a filter, so a page can colour a map that is still forming.
    const isFiltered = runner.study.recordOf("filter") !== undefined;
    return queue.addAhead(CALLER, settings, assay === "antibody" ? ofAntibody : ofGene, isFiltered);
  };
}

export async function needAntibodies({ runner }: Session, caller: string, supervision: Supervision): Promise<CountSet> {
  const { readAntibodies } = runner.study.source;
  if (!readAntibodies) {
    throw new EigengeneError("invalid-option", caller, "the source has no counts of antibodies beside its genes.", [
      say`${leaveOut("assay")} for a gene`,
    ]);
  }
  return runPhases(caller, "read", { read: [0, 1] }, readAntibodies(caller, supervision.signal), supervision);
}
