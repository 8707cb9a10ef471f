// Readers set antibodies aside, and most analyses never ask for them. So they are read in a second go, when first wanted.
import { type AsyncSteps, type Diagnostic, EigengeneError, errorFrom, say, warning } from "../../core/index.js";
import { areSameNames, listNames } from "../counts/cell-names.js";
import { loadCounts } from "../load-counts.js";
import type { Shelf } from "../spill/shelf.js";
import { type CountSet, setOf } from "./set.js";

/** Where an AnnData file has their counts: in `obsm`, as a data frame. */
export const ANTIBODY_ENTRY = "antibody";

const PARTIAL = "antibodies-in-some";

const ANTIBODY_TYPE = /antibody|^(ADT|protein|protein expression)$/i;

/** The feature type of the antibodies that a reader has set aside, if it has. */
export function antibodyType({ diagnostics = [] }: Pick<CountSet, "diagnostics">): string | undefined {
  if (diagnostics.some(({ code }) => code === PARTIAL)) return undefined;
  const aside = diagnostics.filter(({ code }) => code === "features-set-aside");
  return aside.flatMap(({ facts }) => facts.types as string[]).find((type) => ANTIBODY_TYPE.test(type));
}

/** A warning if only some samples have antibodies, which leaves the study without any. */
export function checkAntibodies(samples: { sample: string; diagnostics?: Diagnostic[] }[]): Diagnostic[] {
  const lacking = samples.filter((one) => !antibodyType(one)).map(({ sample }) => sample);
  if (lacking.length === 0 || lacking.length === samples.length) return [];
  const problem = say`There are no antibodies in ${{ samples: lacking }}, so those of the other samples cannot be used.`;
  return [warning(PARTIAL, problem, "open the others by themselves")];
}

/** Counts of antibodies among the embeddings are no map, and become the set's antibodies. */
export function withStoredAntibodies(set: CountSet, shelf: Shelf): CountSet {
  const { [ANTIBODY_ENTRY]: counts, ...embeddings } = set.embeddings;
  if (!counts?.colNames || !counts.data.every((count) => count >= 0 && count < Infinity)) return set;
  return withAntibodies({ ...set, embeddings }, async function* (caller) {
    return setOf(yield* loadCounts(caller, { counts, cellNames: listNames(set.cellNames) }, { shelf }));
  });
}

/** The set, with a way to its antibodies that reads them at most once. */
export function withAntibodies(genes: CountSet, read: NonNullable<CountSet["readAntibodies"]>): CountSet {
  let held: CountSet | undefined;
  async function* readAntibodies(caller: string, signal?: AbortSignal): AsyncSteps<CountSet> {
    if (held) return held;
    let found: CountSet;
    try {
      found = yield* read(caller, signal);
    } catch (error) {
      if (!(error instanceof EigengeneError)) throw error;
      const problem = say`the antibodies cannot be read: ${error.diagnostic.problem}`;
      throw errorFrom({ ...error.diagnostic, problem, remedies: [] });
    }
    if (!areSameNames(found.cellNames, genes.cellNames)) {
      const problem = "the source has changed since it was opened, so its antibodies are of other cells.";
      throw new EigengeneError("shape-mismatch", caller, problem, ["open it again"]);
    }
    return (held = { ...found, cellData: {}, embeddings: {} });
  }
  return { ...genes, readAntibodies };
}
