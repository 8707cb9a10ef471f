// `eigengene compare`: the genes that differ between samples, in each type of cell.
import type { Command } from "commander";
import { readContrast } from "../../analyses/index.js";
import { type CellComparison, type CompareOptions, formulaColumns } from "../../cells/index.js";
import { format } from "../../generic/index.js";
import { delimiterFor, tablePieces } from "../../io/index.js";
import { runAction } from "../action.js";
import { numberFlag, toOption } from "../flags.js";
import { oneLine } from "../messages.js";
import { isStandard, prepareOutputs, STANDARD } from "../tables/destinations.js";
import { addStudyFlags, filesRead, requireTableName, SOURCE_HELP } from "./ask.js";

const EXAMPLE = `
Example:
  eigengene compare typed.h5ad "~ donor + condition" --by type --out genes.csv`;

interface Flags extends Omit<CompareOptions, "contrast"> {
  contrast?: string;
  out?: string;
}

export function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .summary("test each gene between the samples of a study of cells")
    .description("Sums the counts of each sample's cells, and tests each gene with the samples as replicates.")
    .argument("<source>", SOURCE_HELP)
    .argument("<formula>", 'the design, with the tested term last, such as "~ donor + condition"')
    .option("--by <column>", "test each group of this annotation, or of cluster, by itself (default: all cells)")
    .option("--contrast <column,b,a>", 'the levels to compare, such as condition,stim,ctrl or "stim vs ctrl"')
    .option("--term <term>", "a term whose levels are all tested at once")
    .option("--coefficient <name>", "which of the design's coefficients to test (default: the last)")
    .addOption(toOption("minCells", numberFlag("leave out a sample with fewer cells of a group (default: 10)")))
    .option("-o, --out <file>", "where to write each gene's test (default: standard output)")
    .addHelpText("after", EXAMPLE);
  const withStudy = addStudyFlags(command);

  command.action((source: string, design: string) =>
    runAction(command, async (catchInterrupts) => {
      const { out = STANDARD, by, contrast: typed, term, coefficient, minCells } = command.opts<Flags>();
      requireTableName("--out", out);
      const formula = design.includes("~") ? design : `~ ${design}`;
      const write = await prepareOutputs([{ option: "--out", place: out }], await filesRead(command, source));
      const signal = catchInterrupts();
      await withStudy(source, signal, async (study, supervision) => {
        const contrast = typed === undefined ? undefined : readContrast(typed, formula, formulaColumns(study, formula));
        const result = await study.compare(formula, { by, contrast, term, coefficient, minCells, ...supervision });
        await write([tablePieces(result.table, delimiterFor(out))], signal);
        return { diagnostics: result.diagnostics, text: summarize(result), isPiped: isStandard(out) };
      });
    }),
  );
}

function summarize({ comparison, groups, fdr }: CellComparison): string {
  const heading = `${oneLine(comparison)}, at a false discovery rate of ${fdr}`;
  return `${heading}\n\n${format(groups, { maxRows: Infinity })}`;
}
