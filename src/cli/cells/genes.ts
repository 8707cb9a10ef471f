// `eigengene genes`: how much of some genes each type of cell has.
import type { Command } from "commander";
import type { CellSummary, SummarizeOptions } from "../../cells/index.js";
import { format } from "../../generic/index.js";
import { delimiterFor, tablePieces } from "../../io/index.js";
import { runAction } from "../action.js";
import { isStandard, prepareOutputs } from "../tables/destinations.js";
import { checkPlotName, figureFile, PLOT_FORMATS } from "../tables/figure-files.js";
import { addStudyFlags, filesRead, requireTableName, SOURCE_HELP } from "./ask.js";

const EXAMPLE = `
Example:
  eigengene genes typed.h5ad CD3D MS4A1 --by type --plot dots.svg`;

interface Flags extends SummarizeOptions {
  out?: string;
  plot?: string;
}

export function addGenesCommand(program: Command): void {
  const command = program
    .command("genes")
    .summary("show some genes in each type of cell, as a table or a dot plot")
    .description(
      "Gives each gene's mean expression in each group of cells, and the share of the cells that express it.",
    )
    .argument("<source>", SOURCE_HELP)
    .argument("<genes...>", "their names or ids")
    .option("--by <column>", "the annotation that groups the cells (default: cluster)")
    .option("--assay <kind>", "gene, or antibody for the centred log ratios of antibodies (default: gene)")
    .option("--plot <file>", `draw a dot plot, ${PLOT_FORMATS}`)
    .option("-o, --out <file>", "write the table as CSV")
    .addHelpText("after", EXAMPLE);
  const withStudy = addStudyFlags(command);

  command.action((source: string, genes: string[]) =>
    runAction(command, async (catchInterrupts) => {
      const { out, plot, by, assay } = command.opts<Flags>();
      if (out !== undefined) requireTableName("--out", out);
      checkPlotName(plot);
      const outputs = Object.entries({ "--out": out, "--plot": plot }).flatMap(([option, place]) =>
        place === undefined ? [] : { option, place },
      );
      const write = await prepareOutputs(outputs, await filesRead(command, source));
      const signal = catchInterrupts();
      await withStudy(source, signal, async (study, supervision) => {
        const summary = await study.summarize(genes, { by, assay, ...supervision });
        const tables = out === undefined ? [] : [tablePieces(summary.table, delimiterFor(out))];
        const plots = plot === undefined ? [] : [[await dotPlot(summary, plot)]];
        await write([...tables, ...plots], signal);
        const text = format(summary.table, { maxRows: Infinity, digits: 3 });
        return { diagnostics: summary.diagnostics, text, isPiped: outputs.some(({ place }) => isStandard(place)) };
      });
    }),
  );
}

async function dotPlot(summary: CellSummary, place: string): Promise<Uint8Array> {
  const { plotMarkers } = await import("../../plot/index.js");
  return figureFile(plotMarkers(summary), place);
}
