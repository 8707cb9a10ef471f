// `eigengene cells`: from a count matrix to tables and a report.
import { resolve } from "node:path";
import type { Command } from "commander";
import { version } from "#generated/version";
import {
  analysisOptions,
  type CellSettings,
  type HeldAnalysis,
  sketchOf,
  type Study,
  withAnalysis,
} from "../../cells/index.js";
import { countOf, plainText } from "../../core/index.js";
import { engineInfo, init } from "../../engine/index.js";
import { inputsOf, type SpillOptions } from "../../io/index.js";
import { runAction } from "../action.js";
import { inFlags, usageError, oneLine } from "../messages.js";
import { ProgressDisplay } from "../progress.js";
import { FILE_NAMES, H5AD_NAME, h5adFile, resultFiles, runRecord, WRITING_TITLES } from "./files.js";
import { addFlags, addThreadsFlag } from "./flags.js";
import { prepareFolder } from "./folder.js";
import type { DaskOptions } from "./large/dask.js";
import { CLUSTER_TITLES, withWorkplace } from "./large/workplace.js";
import { dataSetName } from "./name.js";
import { type Run, stepTitles } from "./run.js";

const EXAMPLE = `
Example:
  eigengene cells filtered_feature_bc_matrix --out results --embedding umap
  eigengene cells samples.csv --out results --h5ad`;

interface Flags extends Partial<CellSettings>, SpillOptions, Partial<DaskOptions> {
  out: string;
  threads?: number;
  h5ad?: boolean;
}

export function addCellsCommand(program: Command): void {
  const command = program
    .command("cells")
    .summary("analyse single cells, from a count matrix to a map of clusters")
    .description(
      `Screens, integrates, clusters and maps single cells, and finds their marker genes. Writes ${FILE_NAMES.join(", ")}.`,
    )
    .argument(
      "<source>",
      "a sample sheet, a 10x folder or .h5 file, an .h5ad, .loom, .rds or .RData file, an AnnData Zarr store, or a table",
    )
    .requiredOption("-o, --out <folder>", "where to write the results")
    .option("--h5ad", `also save the study as ${H5AD_NAME}, to resume from or to open in scanpy`)
    .addHelpText("after", EXAMPLE);
  addFlags(command, analysisOptions());
  addThreadsFlag(command);
  command
    .option("--scheduler <address>", "run the passes over the counts on this Dask cluster, such as tcp://host:8786")
    .option("--python <program>", "the Python that has Dask, for --scheduler (default: python3)");
  command.action((source: string) =>
    runAction(command, (catchInterrupts) => runCells(command, source, catchInterrupts())),
  );
}

async function runCells(command: Command, source: string, signal: AbortSignal): Promise<void> {
  const { out, threads, h5ad, scheduler, python, ...options } = command.opts<Flags>();
  if (python !== undefined && scheduler === undefined) {
    throw usageError("--python is only for --scheduler. Leave it out.");
  }
  const read = await inputsOf("cells", source, options);
  const writeResults = await prepareFolder(out, read, h5ad === true, signal);
  await init({ threads });

  const progress = new ProgressDisplay({ ...CLUSTER_TITLES, ...stepTitles(), ...WRITING_TITLES });
  async function write(analysis: HeldAnalysis, study: Study): Promise<Run> {
    const [notes, warnings] = ["note", "warning"].map((wanted) =>
      analysis.diagnostics
        .filter(({ severity }) => severity === wanted)
        .map((diagnostic) => inFlags(diagnostic, command)),
    );
    const verdicts = analysis.verdicts.map((one) => ({
      text: inFlags(one, command),
      isWarning: one.severity === "warning",
    }));
    const cells = {
      barcodes: study.source.cellNames,
      origins: study.originColumns(),
      sketch: sketchOf("cells", study),
    };
    const run = {
      name: dataSetName(source),
      analysis,
      ...cells,
      notes,
      warnings,
      verdicts,
      threads: engineInfo().threads,
      version,
    };
    const files = resultFiles(run, progress.update);
    if (h5ad) files[H5AD_NAME] = h5adFile(study, { ...options, signal, onProgress: progress.update });
    await writeResults(files, (checksums) => runRecord(run, checksums));
    return run;
  }
  try {
    const supervision = { signal, onProgress: progress.update };
    const decisive = { ...options, h5ad, spillAfter: undefined, spillFolder: undefined };
    const run = await withWorkplace({ out, read, options: decisive, scheduler, python, ...supervision }, (prepare) =>
      withAnalysis(source, { ...options, ...supervision }, { keepCounts: h5ad, prepare }, write),
    );
    progress.finishStep();

    for (const note of run.notes) console.error(oneLine(note));
    for (const warning of run.warnings) console.error(`warning: ${oneLine(warning)}`);
    for (const { text, isWarning } of run.verdicts) console.error(`${isWarning ? "warning: " : ""}${oneLine(text)}`);
    const { cellNames, geneNames, clusters } = run.analysis;
    const size = `${countOf(cellNames.length, "cell")} × ${countOf(geneNames.length, "gene")}`;
    console.log(
      `${size} in ${countOf(clusters.size.length, "cluster")}. Report: ${plainText(resolve(out, "report.html"))}`,
    );
  } finally {
    progress.clear();
  }
}
