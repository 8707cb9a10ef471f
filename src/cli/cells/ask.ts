// What the commands that ask a question of a study have in common: the source, its flags, and the messages.
import type { Command } from "commander";
import {
  type CellDataSet,
  type CellOptionInfo,
  cellSteps,
  isOfSavedRun,
  openCells,
  presetSteps,
} from "../../cells/index.js";
import type { Diagnostic, Supervision } from "../../core/index.js";
import { init } from "../../engine/index.js";
import { type Inputs, inputsOf } from "../../io/index.js";
import { inFlags, usageError, oneLine } from "../messages.js";
import { ProgressDisplay } from "../progress.js";
import { WRITING_TITLES } from "./files.js";
import { addFlags, addThreadsFlag } from "./flags.js";
import { stepTitles } from "./run.js";

export const SOURCE_HELP = "a sample sheet, a saved study, or any other source of eigengene cells";

const TITLES = {
  compare: "Comparing samples",
  reference: "Reading the reference",
  annotate: "Labelling",
  summarize: "Summarising genes",
  expression: "Reading a gene",
  publish: "Writing genes",
  ...WRITING_TITLES,
};

/** Those of reading, and of the steps up to the clusters. */
function studyOptions(): [reading: CellOptionInfo[], steps: CellOptionInfo[]] {
  const [reading, ...steps] = cellSteps();
  const needed = steps.slice(0, steps.findIndex(({ name }) => name === "cluster") + 1);
  const byName = new Map(needed.flatMap(({ options }) => options.map((option) => [option.name, option])));
  return [reading.options, [...byName.values()]];
}

/** What a command has to say once its work is done. */
interface Reply {
  diagnostics: Diagnostic[];
  text: string;
  /** Whether standard output has been taken by a file's content, so that the text goes to standard error. */
  isPiped?: boolean;
}

/** Does a command's work on its source, and then prints the outcome after the notes and warnings that are new. */
type WithStudy = (
  source: string,
  signal: AbortSignal,
  work: (study: CellDataSet, supervision: Supervision) => Promise<Reply>,
) => Promise<void>;

/** Call it once the command has its own flags, which stand over any of the same name. */
export function addStudyFlags(command: Command): WithStudy {
  const own = new Set(command.options.map((flag) => flag.attributeName()));
  const [reading, steps] = studyOptions().map((options) => options.filter(({ name }) => !own.has(name)));
  addFlags(command, [...reading, ...steps]);
  addThreadsFlag(command);

  return async (source, signal, work) => {
    const flags = command.opts();
    const valuesOf = (options: CellOptionInfo[]): Record<string, unknown> =>
      Object.fromEntries(options.map(({ name }) => [name, flags[name]]));
    await init({ threads: flags.threads });
    const progress = new ProgressDisplay({ ...stepTitles(), ...TITLES });
    const supervision = { signal, onProgress: progress.update };
    let study: CellDataSet | undefined;
    try {
      study = await openCells(source, { ...valuesOf(reading), ...supervision });
      const discarded = await presetSteps(command.name(), study, valuesOf(steps), supervision);
      const { diagnostics, text, isPiped } = await work(study, supervision);
      progress.finishStep();
      // Antibodies that are asked for have been read after all.
      const isMoot = ({ code }: Diagnostic): boolean => flags.assay === "antibody" && code === "features-set-aside";
      const own = study.diagnostics.filter((one) => !isOfSavedRun(one) && !isMoot(one));
      for (const one of [...discarded, ...own, ...diagnostics]) {
        console.error(`${one.severity === "warning" ? "warning: " : ""}${oneLine(inFlags(one, command))}`);
      }
      (isPiped ? console.error : console.log)(text);
    } finally {
      progress.clear();
      await study?.close();
    }
  };
}

/** The files that the source is read from, and some others, none of which may be overwritten. */
export async function filesRead(command: Command, source: string, ...others: (string | undefined)[]): Promise<Inputs> {
  const read = await inputsOf(command.name(), source, command.opts());
  return { ...read, inputs: [...(read.inputs ?? []), ...others.filter((path) => path !== undefined)] };
}

export function requireTableName(flag: string, place: string): void {
  if (place === "" || /\.(xlsx?|parquet|gz|json|svg|h5ad)$/i.test(place)) {
    throw usageError(`${flag} writes a table as text. End its name in .csv or .tsv.`);
  }
}
