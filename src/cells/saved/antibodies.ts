import { EigengeneError, type Matrix, runStepsAsync, say, type Supervision, warning } from "../../core/index.js";
import { ANTIBODY_ENTRY, type CountSet } from "../../io/index.js";
import { contextOf } from "../context.js";
import { antibodyCounts } from "../questions/antibodies.js";
import type { Study } from "../study.js";

/**
 * The kept cells' counts of antibodies, if there are any. Where the source has gone since it was opened, the analysis is
 * saved all the same, and the `source` of its record tells what it lacks.
 */
export async function savedAntibodies(
  caller: string,
  study: Study,
  { signal }: Supervision,
): Promise<{ embeddings: Record<string, Matrix>; source: CountSet }> {
  const { source } = study;
  if (!source.readAntibodies) return { embeddings: {}, source };
  try {
    const antibodies = await runStepsAsync(caller, source.readAntibodies(caller, signal), { signal });
    const counts = await runStepsAsync(caller, antibodyCounts(contextOf(study, caller, true), antibodies), { signal });
    return { embeddings: { [ANTIBODY_ENTRY]: counts }, source };
  } catch (error) {
    if (!(error instanceof EigengeneError) || error.code === "aborted") throw error;
    const lack = warning(
      "antibodies-lost",
      say`The study was saved without its antibodies, since ${error.diagnostic.problem}`,
    );
    return { embeddings: {}, source: { ...source, diagnostics: [...(source.diagnostics ?? []), lack] } };
  }
}
