// From the counts and the record of a file to the study that was saved, or to a new one of its cells.
import type { Diagnostic } from "../../core/index.js";
import { type CountSet, narrowStudy, refuseRecord, type StoredRecord, type StudyRequest } from "../../io/index.js";
import { subsetOf } from "../methods/subset.js";
import type { OpenRequest } from "../open.js";
import type { Executor } from "../passes/pass.js";
import { defaultsOf, screenedDefaults } from "../recipes.js";
import { Study } from "../study.js";
import { viewOf } from "../view.js";
import { checkRecord } from "./check.js";
import type { SavedStudy } from "./record.js";

const restoredDiagnostics = new WeakSet<Diagnostic>();

/** Whether a note or a warning is one of the run that saved a study. */
export function isOfSavedRun(diagnostic: Diagnostic): boolean {
  return restoredDiagnostics.has(diagnostic);
}

/** The study as it was saved, or the warning that the record is damaged. A `recipe` stands over the saved one. */
export function restoreStudy(
  file: CountSet,
  { data, added }: StoredRecord,
  executor: Executor,
  { recipe, resume, where }: OpenRequest,
): Study | Diagnostic {
  let saved: SavedStudy;
  try {
    saved = checkRecord(data, { cells: file.cellNames.length, geneNames: file.geneNames });
  } catch (error) {
    return refuseRecord(error);
  }
  const { cellData, geneData, embeddings, samples, sampleColumns, logBase, diagnostics } = saved.source;
  const cellNames = saved.source.cellNames ?? file.cellNames;
  const source: CountSet = {
    ...file,
    ...{ cellNames, samples, sampleColumns, logBase, diagnostics },
    cellData: { ...cellData, ...added.cellData },
    geneData: { ...geneData, ...added.geneData },
    embeddings: { ...embeddings, ...added.embeddings },
  };
  const { targetSum } = saved;
  const view = { ...viewOf(source, saved.logged), targetSum };
  const defaults = {
    ...defaultsOf(recipe ?? saved.recipe),
    ...(resume && !recipe && !where && saved.choices),
    ...(saved.isScreened && screenedDefaults(targetSum)),
  };
  const records = saved.steps.map((step) => ({ ...step, view, isRestored: true }));
  const study = new Study({ source, whole: view, executor, defaults, records });
  for (const diagnostic of study.diagnostics) restoredDiagnostics.add(diagnostic);
  return study;
}

/**
 * The cells of a restored study that are to be analysed afresh, and the defaults for that. With `where` they are a subset
 * as any other. Otherwise the results become annotations of the source.
 */
export function startAfresh(caller: string, study: Study, request: StudyRequest): Pick<Study, "source" | "defaults"> {
  const { where, samplesBy, withEmbeddings } = request;
  const { source, defaults } = where ? subsetOf(caller, study, where) : withResults(study, withEmbeddings);
  return { source: narrowStudy(caller, source, { samplesBy }), defaults };
}

function withResults(study: Study, withEmbeddings = false): Pick<Study, "source" | "defaults"> {
  const { cellData, geneData, embeddings } = study.selection();
  // It would pass for the mark of the new clusters' sketch.
  if (study.recordOf("cluster")?.named.cellData?.sketched) delete cellData.sketched;
  const source = { ...study.source, cellData, geneData, embeddings: withEmbeddings ? embeddings : {} };
  return { source, defaults: study.defaults };
}
