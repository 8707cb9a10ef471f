import { EigengeneError, is, readArgument, readOptions, type Rules, SUPERVISION_OPTIONS } from "../../core/index.js";
import { findGene } from "../genes.js";
import { runPhases } from "../progress.js";
import { levelsOfAntibodies, findAntibody } from "../questions/antibodies.js";
import { type CellSummary, levelsOfGenes, summaryTable } from "../questions/summary.js";
import { contextNow, needGroups } from "./ask.js";
import { ASSAY, type CellExpressionOptions, needAntibodies } from "./expression.js";
import type { Session } from "./session.js";

export interface SummarizeOptions extends CellExpressionOptions {
  /** The annotation whose groups are summarised. By default the clusters. */
  by?: string;
}

const CALLER = "summarize";

const OPTIONS = {
  by: is.string().optional(),
  assay: ASSAY,
  ...SUPERVISION_OPTIONS,
} satisfies Rules<SummarizeOptions>;

export function summarizeMethod(
  session: Session,
): (genes: string | readonly string[], options?: SummarizeOptions) => Promise<CellSummary> {
  return async (given, options) => {
    const names = [readArgument(CALLER, "genes", given, is.either(is.string(), is.arrayOf(is.string())))].flat();
    if (names.length === 0) throw new EigengeneError("invalid-argument", CALLER, "the list of genes is empty.");
    const { by, assay, ...settings } = readOptions(CALLER, options, OPTIONS);
    return session.queue.add(CALLER, settings, async (supervision) => {
      const antibodies = assay === "antibody" ? await needAntibodies(session, CALLER, supervision) : undefined;
      const { view } = session.runner.study;
      const find = (name: string): number =>
        antibodies ? findAntibody(CALLER, antibodies, name) : findGene(CALLER, view, name);
      const features = [...new Set(names.map(find))];
      const groups = await needGroups(session, CALLER, by, supervision);
      const context = contextNow(session, CALLER);
      const work = antibodies
        ? levelsOfAntibodies(context, antibodies, features, groups)
        : levelsOfGenes(context, features, groups);
      const levels = await runPhases(CALLER, CALLER, undefined, work, supervision);
      const spelt = features.map((feature) => (antibodies ?? view).geneNames[feature]);
      return summaryTable(spelt, groups, levels);
    });
  };
}
