// The gene sets of a table of tested genes: the questions, and the choice of a test.
import { note, option, say, set } from "../../core/index.js";
import type { Enrichment, Gsea } from "../../inference/index.js";
import type { Columns } from "../../io/index.js";
import { mistake } from "../analysis.js";
import type { PreparedRanks, PrepareRanksOptions } from "../prepare/ranks.js";
import { type AnswersTo, file, number, openChoice } from "../question.js";
import type { Script } from "../script.js";

const TESTS = { ranking: "Along the ranking (GSEA)", overlap: "Overlap with the discoveries" };

/** Smaller sets depend on a gene or two, and larger ones are too broad to tell anything. */
const USUAL = { minSize: 5, maxSize: 500 };

export const GENE_SETS = {
  geneSets: file({ label: "Gene sets", help: "a GMT file of gene sets to test", value: "file.gmt" }),
  setTest: openChoice(TESTS, {
    label: "Test of the sets",
    help: "ranking for GSEA, or overlap with the genes that differ",
    open: "the ranking, if any gene differs",
    needs: { geneSets: [true] },
  }),
  minSize: number({
    label: "Smallest set",
    help: "the fewest tested genes that a set may have",
    open: `${USUAL.minSize}`,
    needs: { geneSets: [true] },
  }),
  maxSize: number({
    label: "Largest set",
    help: "the most tested genes that a set may have",
    open: `${USUAL.maxSize}`,
    needs: { geneSets: [true] },
  }),
};

export type GeneSetsTest = (tests: Columns, columns?: PrepareRanksOptions) => Promise<Gsea | Enrichment>;

/** Reads the sets, so that a fault in their file comes to light before any long work. */
export async function readGeneSetsTest(
  script: Script,
  { geneSets, setTest, minSize = USUAL.minSize, maxSize = USUAL.maxSize }: AnswersTo<typeof GENE_SETS>,
): Promise<GeneSetsTest | undefined> {
  if (geneSets === undefined) return undefined;
  const sets = await script.define("sets").readGeneSets(geneSets);
  return async (tests, columns = {}) => {
    const ranked = await script.define("ranked").prepareRanks(tests, sets, columns);
    const { ranks, discoveries, universe } = ranked;
    const wanted = setTest ?? usualTest(script, ranked);
    script.note(...ranked.diagnostics.filter(({ code }) => wanted === "ranking" || code !== "ranked-genes"));
    const sizes = { minSize, maxSize };
    let result: Gsea | Enrichment;
    if (wanted === "ranking" && ranks) {
      result = await script.define("enriched").gsea(ranks, sets, { ...sizes, onProgress: script.onProgress });
    } else if (wanted === "overlap" && discoveries) {
      result = await script.define("enriched").enrich(discoveries, sets, { universe, ...sizes });
    } else {
      const lack = ranks
        ? "the genes have no adjusted p-values."
        : "the genes' tests have no direction to rank them by.";
      throw mistake(lack, set("setTest", ranks ? "ranking" : "overlap"));
    }
    if (result.omitted > 0) {
      const limits = say`${option("minSize")} (${minSize}) or above ${option("maxSize")} (${maxSize})`;
      script.note(
        note(
          "omitted-sets",
          say`Left out ${{ omitted: result.omitted }} of the sets, whose sizes are below ${limits}.`,
        ),
      );
    }
    return result;
  };
}

/**
 * The genes of a set rise and fall together from sample to sample, which shuffling genes does not allow for. So along a
 * ranking, sets stand out even between samples that do not differ. Some gene must show that they do.
 */
function usualTest(script: Script, { ranks, discoveries }: PreparedRanks): keyof typeof TESTS {
  if (!ranks) return "overlap";
  if (discoveries?.length !== 0) return "ranking";
  const problem = "No gene differs, so no set is found. Along a ranking, sets stand out even where nothing differs.";
  script.note(note("nothing-to-enrich", problem, say`${set("setTest", "ranking")} to look all the same`));
  return "overlap";
}
