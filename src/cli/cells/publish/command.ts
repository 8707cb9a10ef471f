// `eigengene publish`: a study as a static site.
import type { Command } from "commander";
import { countOf, plainLines, showBytes, showList } from "../../../core/index.js";
import { runAction } from "../../action.js";
import { listFlag, toOption } from "../../flags.js";
import { addStudyFlags, filesRead, SOURCE_HELP } from "../ask.js";
import { withMaps } from "../maps.js";
import { dataSetName } from "../name.js";
import { chooseColumns } from "./columns.js";
import { writeData } from "./data.js";
import { prepareSite } from "./folder.js";

const EXAMPLE = `
Example:
  eigengene publish typed.h5ad --out site --title "Blood cells"`;

interface Flags {
  out: string;
  title?: string;
  columns?: string[];
}

export function addPublishCommand(program: Command): void {
  const columnsHelp = "the annotations to publish, of which the page opens on the first (default: all)";
  const command = program
    .command("publish")
    .summary("write a study as an interactive page for any web host")
    .description("Writes a static site with the study's map, which its readers can colour by any annotation or gene.")
    .argument("<source>", SOURCE_HELP)
    .requiredOption("-o, --out <folder>", "a new or empty folder, or a site that this command wrote before")
    .option("--title <text>", "the page's heading (default: the source's name)")
    .addOption(toOption("columns", listFlag("a,b,...", columnsHelp)))
    .addHelpText("after", EXAMPLE);
  const withStudy = addStudyFlags(command);

  command.action((source: string) =>
    runAction(command, async (catchInterrupts) => {
      const { out, title = dataSetName(source).replace(/\.[a-z]\w*$/i, ""), columns: wanted } = command.opts<Flags>();
      const writeSite = await prepareSite(out, await filesRead(command, source));
      const signal = catchInterrupts();
      await withStudy(source, signal, async (study, supervision) => {
        const kept = await withMaps("publish", study, supervision);
        const { maps } = kept;
        const { columns, diagnostics } = chooseColumns(kept.columns, wanted);
        const contents = {
          title,
          cells: kept.cellNames.length,
          genes: kept.geneNames.length,
          maps: maps.map((map) => map.title),
          columns: columns.map(({ name, levels }) => ({ name, levels })),
        };
        const { files, bytes } = await writeSite(contents, (write) => writeData(kept, maps, columns, write), signal);
        const names = columns.map(({ name }) => name);
        const lines = [
          `Wrote ${countOf(contents.cells, "cell")} and ${countOf(contents.genes, "gene")} to ${out}, as ${countOf(files, "file")} of ${showBytes(bytes)} in all.`,
          `Title: ${JSON.stringify(title)}. Maps: ${showList(contents.maps, Infinity)}.`,
          `Annotations: ${names.length > 0 ? showList(names, Infinity) : "none"}.`,
          "Copy the folder to any web host. Whoever can open it can read these annotations, the cells' names and every gene.",
        ];
        const notes = [...diagnostics, ...maps.flatMap((map) => map.diagnostics)];
        return { diagnostics: notes, text: plainLines(lines.join("\n")) };
      });
    }),
  );
}
