// Gene sets, from a table of tested genes that any tool wrote.
import { set } from "../../core/index.js";
import { defineAnalysis, mistake } from "../analysis.js";
import { GENE_SETS, readGeneSetsTest } from "../common/gene-sets.js";
import { text } from "../question.js";
import { measurements } from "../survey.js";

export const ENRICH = defineAnalysis({
  name: "enrich",
  title: "Gene sets",
  summary: "test gene sets along a ranking of genes",
  description: "Tests gene sets on a table with a row for each tested gene, such as limma's, edgeR's or DESeq2's.",
  example: "genes.csv --gene-sets pathways.gmt --out sets.csv --plot sets.svg",
  questions: {
    ...GENE_SETS,
    gene: text({
      label: "Names",
      help: "the column that names the genes",
      value: "column",
      open: "the one that matches the sets",
      menu: ({ columns }) => columns.map(({ name }) => name),
    }),
    score: text({
      label: "Scores",
      help: "the column to rank by",
      value: "column",
      open: "a signed statistic",
      menu: measurements,
    }),
    set: text({
      label: "Set to draw",
      help: "the set whose running enrichment score --plot draws",
      open: "the top sets, as bars",
    }),
  },
  table: "each set's test",
  shown: 20,
  figures: { sets: "Gene sets" },
  progress: "Testing gene sets",
  async run(script, input, answers) {
    const testSets = await readGeneSetsTest(script, answers);
    if (!testSets) throw mistake("there are no gene sets to test.", set("geneSets"));
    const result = await testSets(await input.table(), { gene: answers.gene, score: answers.score });
    return {
      title: "Gene sets",
      result,
      table: await script.define("result").tidy(result),
      rankBy: "pValue",
      figures: { sets: ({ plotEnrichment }) => plotEnrichment(result, { set: answers.set }) },
    };
  },
});
