import { is, readArgument, readOptions, type Supervision, SUPERVISION_OPTIONS } from "../../core/index.js";
import { findGene } from "../genes.js";
import { GENE_EXPRESSION } from "../passes/expression.js";
import { joined } from "../passes/pass.js";
import { runPhases } from "../progress.js";
import { needCells, type Session } from "./session.js";

const CALLER = "expression";

export function expressionMethod(session: Session): (gene: string, options?: Supervision) => Promise<Float64Array> {
  const { runner, queue } = session;
  return async (gene, options) => {
    const name = readArgument(CALLER, "gene", gene, is.string());
    async function compute(supervision: Supervision): Promise<Float64Array> {
      const { view, executor } = await needCells(session, CALLER, supervision);
      const pass = executor.run(CALLER, view, GENE_EXPRESSION, findGene(CALLER, view, name));
      return joined(Float64Array, await runPhases(CALLER, CALLER, undefined, pass, supervision));
    }
    // It changes no result once there is a filter, so a page can colour a map that is still forming.
    const isFiltered = runner.study.recordOf("filter") !== undefined;
    return queue.addAhead(CALLER, readOptions(CALLER, options, SUPERVISION_OPTIONS), compute, isFiltered);
  };
}
