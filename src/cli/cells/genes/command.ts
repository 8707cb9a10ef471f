// `eigengene genes`: how much of some genes each type of cell has.
import { type Command, Option } from "commander";
import { format } from "../../../generic/index.js";
import { delimiterFor, tablePieces } from "../../../io/index.js";
import { runAction } from "../../action.js";
import { toOption } from "../../flags.js";
import { usageError } from "../../messages.js";
import { isStandard, prepareOutputs } from "../../tables/destinations.js";
import { checkPlotFlags, figureFile, LOOK_FLAGS, PLOT_FORMATS } from "../../tables/figure-files.js";
import { addStudyFlags, filesRead, requireTableName, SOURCE_HELP } from "../ask.js";
import { drawGenes, GENE_FIGURES, type GeneFigureFlags } from "./figures.js";

const EXAMPLE = `
Example:
  eigengene genes typed.h5ad CD3D MS4A1 --by type --plot dots.svg`;

interface Flags extends GeneFigureFlags {
  out?: string;
  plot?: string;
}

export function addGenesCommand(program: Command): void {
  const command = program
    .command("genes")
    .summary("show some genes in each type of cell, as a table, a dot plot, violins or maps")
    .description(
      "Gives each gene's mean expression in each group of cells, and the share of the cells that express it.",
    )
    .argument("<source>", SOURCE_HELP)
    .argument("<genes...>", "their names or ids")
    .option("--by <column>", "the annotation that groups the cells (default: cluster)")
    .option("--assay <kind>", "gene, or antibody for the centred log ratios of antibodies (default: gene)")
    .option("--plot <file>", `draw a figure, ${PLOT_FORMATS}`)
    .addOption(new Option("--plot-type <type>", "which figure (default: dots)").choices(GENE_FIGURES))
    .option("--split <column>", "the annotation, such as the condition, whose levels get their own violins or maps")
    .option("-o, --out <file>", "write the table as CSV")
    .addHelpText("after", EXAMPLE);
  for (const [name, flag] of Object.entries(LOOK_FLAGS)) command.addOption(toOption(name, flag));
  const withStudy = addStudyFlags(command);

  command.action((source: string, genes: string[]) =>
    runAction(command, async (catchInterrupts) => {
      const flags = command.opts<Flags>();
      const { out, plot, plotType, split, by, assay } = flags;
      checkPlotFlags(flags);
      if (split !== undefined && (plotType ?? "dots") === "dots") {
        throw usageError("--split needs --plot-type violin or map.");
      }
      if (out !== undefined) requireTableName("--out", out);
      const outputs = Object.entries({ "--out": out, "--plot": plot }).flatMap(([option, place]) =>
        place === undefined ? [] : { option, place },
      );
      const write = await prepareOutputs(outputs, await filesRead(command, source));
      const signal = catchInterrupts();
      await withStudy(source, signal, async (study, supervision) => {
        const summary = await study.summarize(genes, { by, assay, ...supervision });
        const tables = out === undefined ? [] : [tablePieces(summary.table, delimiterFor(out))];
        const drawn = plot === undefined ? undefined : await drawGenes(study, summary, flags, supervision);
        const plots = drawn && plot !== undefined ? [[await figureFile(drawn.figure, plot)]] : [];
        await write([...tables, ...plots], signal);
        const text = format(summary.table, { maxRows: Infinity, digits: 3 });
        const diagnostics = [...summary.diagnostics, ...(drawn?.diagnostics ?? [])];
        return { diagnostics, text, isPiped: outputs.some(({ place }) => isStandard(place)) };
      });
    }),
  );
}
