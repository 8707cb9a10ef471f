// `eigengene compare`: the genes that differ between samples, in each type of cell.
import type { Command } from "commander";
import { readContrast } from "../../analyses/index.js";
import { type CellComparison, type CompareOptions, formulaColumns } from "../../cells/index.js";
import { indicesBelow, pickNumbers } from "../../core/index.js";
import { format } from "../../generic/index.js";
import { delimiterFor, tablePieces } from "../../io/index.js";
import type { Figure } from "../../plot/index.js";
import { runAction } from "../action.js";
import { numberFlag, toOption } from "../flags.js";
import { usageError, oneLine } from "../messages.js";
import { isStandard, prepareOutputs, STANDARD } from "../tables/destinations.js";
import { checkPlotFlags, figureFile, LOOK_FLAGS, type LookFlags, PLOT_FORMATS } from "../tables/figure-files.js";
import { addStudyFlags, filesRead, requireTableName, SOURCE_HELP } from "./ask.js";
import { panelGrid } from "./panels.js";

const EXAMPLE = `
Example:
  eigengene compare typed.h5ad "~ donor + condition" --by type --out genes.csv --plot genes.png`;

/** Smaller than the usual volcano plot, since several stand together. */
const PANEL = { width: 400, height: 320 };

interface Flags extends Omit<CompareOptions, "contrast">, LookFlags {
  contrast?: string;
  out?: string;
  plot?: string;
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
    .option("--plot <file>", `draw a volcano plot of each group, ${PLOT_FORMATS}`)
    .addHelpText("after", EXAMPLE);
  for (const [name, flag] of Object.entries(LOOK_FLAGS)) command.addOption(toOption(name, flag));
  const withStudy = addStudyFlags(command);

  command.action((source: string, design: string) =>
    runAction(command, async (catchInterrupts) => {
      const flags = command.opts<Flags>();
      const { out = STANDARD, plot, by, contrast: typed, term, coefficient, minCells } = flags;
      checkPlotFlags(flags);
      requireTableName("--out", out);
      const formula = design.includes("~") ? design : `~ ${design}`;
      const outputs = [
        { option: "--out", place: out },
        ...(plot === undefined ? [] : [{ option: "--plot", place: plot }]),
      ];
      const write = await prepareOutputs(outputs, await filesRead(command, source));
      const signal = catchInterrupts();
      await withStudy(source, signal, async (study, supervision) => {
        const contrast = typed === undefined ? undefined : readContrast(typed, formula, formulaColumns(study, formula));
        const result = await study.compare(formula, { by, contrast, term, coefficient, minCells, ...supervision });
        const plots = plot === undefined ? [] : [[await figureFile(await drawVolcanoes(result, flags), plot)]];
        await write([tablePieces(result.table, delimiterFor(out)), ...plots], signal);
        const isPiped = outputs.some(({ place }) => isStandard(place));
        return { diagnostics: result.diagnostics, text: summarize(result), isPiped };
      });
    }),
  );
}

async function drawVolcanoes({ comparison, groups, table, fdr }: CellComparison, flags: LookFlags): Promise<Figure> {
  if (table.testedDf?.some((df) => df > 1)) {
    throw usageError("--plot draws one fold change, but --term tests several. Choose two levels with --contrast.");
  }
  const { combineFigures, plotVolcano } = await import("../../plot/index.js");
  const { look, inRows } = panelGrid(groups.group.length, flags);
  const { width = PANEL.width, height = PANEL.height, colors } = look;
  const panels = groups.group.map((title) => {
    const rows = indicesBelow(table.group.length).filter((row) => table.group[row] === title);
    const [estimate, pValue, pAdj] = [table.estimate, table.pValue, table.pAdj].map((all) => pickNumbers(all, rows));
    const feature = Array.from(rows, (row) => table.feature[row]);
    const options = { title, fdr, xLabel: "log₂ fold change", width, height, colors };
    return plotVolcano({ feature, estimate, pValue, pAdj }, options);
  });
  return combineFigures(inRows(panels), { title: oneLine(comparison), letters: false });
}

function summarize({ comparison, groups, fdr }: CellComparison): string {
  const heading = `${oneLine(comparison)}, at a false discovery rate of ${fdr}`;
  return `${heading}\n\n${format(groups, { maxRows: Infinity })}`;
}
