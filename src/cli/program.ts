import { Command } from "commander";
import { version } from "#generated/version";
import { listAnalyses } from "../analyses/index.js";
import { writeError } from "./messages.js";
import { addTableCommand } from "./tables/command.js";

/** Given the name of a table command, the program has only that, which spares loading and describing the others. */
export async function createProgram(wanted?: string): Promise<Command> {
  const program = new Command("eigengene")
    .description("R's statistics and scanpy's single-cell analysis.")
    .version(version)
    .configureOutput({ outputError: writeError });
  const analyses = listAnalyses();
  const only = analyses.find(({ name }) => name === wanted);
  for (const analysis of only ? [only] : analyses) addTableCommand(program, analysis);
  if (only) return program;

  const { addCellsCommand } = await import("./cells/command.js");
  const { addCompareCommand } = await import("./cells/compare.js");
  const { addAnnotateCommand } = await import("./cells/annotate.js");
  const { addGenesCommand } = await import("./cells/genes/command.js");
  const { addPublishCommand } = await import("./cells/publish/command.js");
  const { addWorkerCommand } = await import("./cells/large/worker.js");
  const { addServeCommand } = await import("./serve.js");
  const { addCopyCommand } = await import("./copy.js");
  addCellsCommand(program);
  addAnnotateCommand(program);
  addCompareCommand(program);
  addGenesCommand(program);
  addPublishCommand(program);
  addServeCommand(program);
  addCopyCommand(program);
  addWorkerCommand(program);
  return program;
}
