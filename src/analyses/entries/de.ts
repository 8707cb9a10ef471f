// Differential expression, from a genes × samples file.
import { is } from "../../core/index.js";
import type { Columns } from "../../io/index.js";
import { spellName } from "../../models/index.js";
import { defineAnalysis, mistake } from "../analysis.js";
import { ADD_SAMPLES } from "../prepare/annotated.js";
import { number, openChoice, text, tick } from "../question.js";
import { CONTRAST, readContrast } from "../common/contrast.js";
import { applyBaselines, BASELINE, namedLabels } from "../common/design.js";
import { GENE_SETS, readGeneSetsTest } from "../common/gene-sets.js";
import { PREPARATION } from "../common/observations.js";
import { describeStudy, STUDY_FIGURES } from "../common/study.js";

const VALUES = { counts: "Counts", intensities: "Intensities, TPM or concentrations", logarithms: "Logarithms" };

const METHODS = {
  negativeBinomial: "Negative binomial, for counts",
  moderated: "Moderated t, of logarithms",
  lm: "Ordinary t",
};

export const DE = defineAnalysis({
  name: "de",
  title: "Expression",
  summary: "test each gene for differential expression",
  description: "Tests each gene, as limma and edgeR do. The design ends with the tested term, as in ~ patient + drug.",
  usage:
    "The file's rows are genes and its columns samples; if it is the other way round, add --transpose. The samples " +
    "are described by --samples, or by a GEO matrix's own characteristics. The file may also be a sample " +
    "sheet whose column path lists each sample's file from HTSeq, STAR, salmon or kallisto.",
  example: 'counts.csv "~ patient + drug" --samples samples.csv --out genes.csv --plot volcano.svg',
  observationsIn: "columns",
  questions: {
    formula: text({
      label: "Design",
      help: 'the design, with the tested term last, such as "~ patient + drug"',
      operand: "required",
      rule: is.string(),
      suggest: ({ usualGroups }) => usualGroups && `~ ${spellName(usualGroups)}`,
    }),
    baseline: { ...BASELINE, open: "a level such as control or WT, or else the first in the alphabet" },
    contrast: CONTRAST,
    term: text({ label: "Whole term", help: "a term whose levels are all tested at once, such as time" }),
    coefficient: text({
      label: "Level to test",
      help: "which of the design's coefficients to test",
      open: "the last",
      menu: (table, earlier) =>
        namedLabels(table, earlier).flatMap(({ name, levels = [] }) => {
          const isBaseline = (level: string): boolean => [earlier.baseline].flat().includes(`${name}=${level}`);
          const baseline = levels.find(isBaseline) ?? levels[0];
          return levels.flatMap((level) =>
            level === baseline ? [] : [[spellName(name) + level, `${name}=${level}`] as const],
          );
        }),
    }),
    values: openChoice(VALUES, {
      label: "Values",
      help: "what the file holds: counts, intensities or logarithms",
      open: "as the data show",
    }),
    normalize: tick({
      label: "Normalise",
      help: "correct for the samples' overall amounts, such as library sizes",
      opposite: "take the samples as they are",
      open: "for counts and intensities of 50 genes or more",
    }),
    filter: tick({
      label: "Filter weak genes",
      help: "give no adjusted p-value to genes that are too weak to test",
      opposite: "adjust the p-values of all genes",
      open: "unless a dispersion is given",
    }),
    sumBy: text({
      label: "Technical replicates",
      help: "sum the samples that share a value of this column, as technical replicates",
      value: "column",
      open: "lanes, such as _L001",
      menu: ({ columns }) => columns.filter(({ isNumeric, levels }) => levels ?? !isNumeric).map(({ name }) => name),
    }),
    method: openChoice(METHODS, {
      label: "Method",
      help: "negativeBinomial for counts, moderated for limma's t-test, or lm for the ordinary one",
      open: "as the values suggest",
    }),
    minCount: number({ label: "Least total of a gene", help: "leave out the genes whose values add up to less" }),
    dispersion: number({ label: "Dispersion", help: "the dispersion to assume for counts that have no replicates" }),
    columns: { ...PREPARATION.columns, help: "the file's columns to use, which are its samples" },
    log: tick({
      label: "Test the logarithms",
      help: "test logarithms: log counts per million of counts, and log2 of anything else",
    }),
    ...GENE_SETS,
  },
  table: "each gene's test and annotations",
  tables: {
    sets: { label: "Gene sets", holds: "each gene set's test", needs: "geneSets", firstColumns: ["set", "size"] },
  },
  shown: 20,
  figures: STUDY_FIGURES,
  async run(script, input, answers) {
    const { formula: design, baseline, minCount, columns, log, method } = answers;
    const testSets = await readGeneSetsTest(script, answers);
    const file = await input.matrix(columns);
    const values = answers.values ?? input.listed?.values;
    const reading = { transpose: input.transpose, minCount, log, values, method };
    const x = await script.define("x").prepareExpression(file, reading);
    script.note(...x.diagnostics);
    const isAside = ([name, column]: [string, unknown]): boolean =>
      column instanceof Float64Array && !design.includes(name);
    if (!input.hasSampleSheet && Object.entries(x.rowData).every(isAside)) {
      throw mistake("nothing in the file puts its samples in groups.", ADD_SAMPLES);
    }

    const formula = designFormula(design, x.rowData);
    const samples = await applyBaselines(script, x.rowData, baseline);
    const { term, coefficient, normalize, filter, sumBy, dispersion } = answers;
    const question = { contrast: readContrast(answers.contrast, formula, samples), term, coefficient };
    const options = { ...question, values: x.values, method: x.method, normalize, filter, sumBy, dispersion };
    const result = await script.define("genes").differentialExpression(x, formula, samples, options);
    const table = await script.define("result").tidy(result);
    const sets = await testSets?.(table);
    return describeStudy(script, input, { x, formula, samples, options, result, table, sets });
  },
});

/** The tilde may be left out, and so may the backticks around a lone name, which a shell would take for a command. */
function designFormula(design: string, samples: Columns): string {
  if (Object.hasOwn(samples, design)) return `~ ${spellName(design)}`;
  return design.includes("~") ? design : `~ ${design}`;
}
