// Makes a command of an analysis: its questions become flags and operands, and this reads, prints and writes for it.
import { dirname, join } from "node:path";
import type { Command } from "commander";
import { type Analysis, type Answers, type Outcome, type Question, runAnalysis } from "../../analyses/index.js";
import { type Diagnostic, is, type Progress, readArgument, show } from "../../core/index.js";
import { delimiterFor, tablePieces } from "../../io/index.js";
import { type CatchInterrupts, runAction } from "../action.js";
import { type Flag, listFlag, numberFlag, toOption } from "../flags.js";
import { inFlags, usageError, oneLine } from "../messages.js";
import { ProgressDisplay } from "../progress.js";
import { isStandard, namesStream, prepareOutputs } from "./destinations.js";
import {
  checkPlotFlags,
  figureFile,
  LOOK_FLAGS,
  type LookFlags,
  lookOf,
  PLOT_FORMATS,
  withPlotType,
} from "./figure-files.js";
import { INPUT_FLAGS, type InputFlags, sourceFromFlags } from "./input.js";
import { tableFlags, tableOutputs } from "./table-outputs.js";
import { toJson } from "./json.js";
import * as library from "./library.js";

interface OutputFlags extends LookFlags {
  json?: boolean;
  out?: string;
  plot?: string;
  plotType?: string[];
  report?: string | true;
  show?: number;
  digits?: number;
}

const REPORT = "report.html";

function outputFlags({ table, figures, shown }: Analysis): Record<keyof OutputFlags, Flag> {
  const plots = Object.keys(figures);
  return {
    json: { help: "print the whole result as JSON" },
    out: { value: "file", short: "-o", help: `write ${table}, as .csv or .tsv; - for standard output` },
    plot: { value: "file", help: `draw a figure, ${PLOT_FORMATS}` },
    plotType: listFlag(
      "type,...",
      `the figure: ${plots.join(", ")} (default: the first that suits). With several, each type is added to the file's name`,
    ),
    ...LOOK_FLAGS,
    report: {
      value: "file.html",
      isOptional: true,
      help: `write one page of notes, figures and tables (default: ${REPORT}, beside --out)`,
    },
    show: numberFlag(`how many rows of a table to print (default: ${shown ?? "all"})`),
    digits: numberFlag("how many significant digits to print (default: 5)"),
  };
}

function flagOfQuestion({ kind, help: meaning, value = "", open, opposite, parse }: Question): Flag {
  const help = open === undefined ? meaning : `${meaning} (default: ${open})`;
  if (kind === "number") return numberFlag(help);
  if (kind === "list") return listFlag(value, help);
  return kind === "switch" ? { help, opposite } : { value, help, parse };
}

function addFlag(command: Command, heading: string, name: string, flag: Flag): void {
  command.addOption(toOption(name, flag).helpGroup(heading));
  if (flag.opposite) command.addOption(toOption(`no-${name}`, { help: flag.opposite }).helpGroup(heading));
}

export function addTableCommand(program: Command, analysis: Analysis): void {
  const command = program
    .command(analysis.name)
    .summary(analysis.summary)
    .description([analysis.description, analysis.usage].filter(Boolean).join(" "))
    .argument("<file>", "a CSV, TSV, Excel, Parquet or GEO table, gzipped or not; - for standard input")
    .allowExcessArguments()
    .addHelpText("after", `\nExample:\n  eigengene ${analysis.name} ${analysis.example}`);
  for (const [name, question] of Object.entries(analysis.questions)) {
    const operand = question.kind === "list" ? `${name}...` : name;
    const flag = flagOfQuestion(question);
    if (question.operand) {
      command.argument(question.operand === "required" ? `<${operand}>` : `[${operand}]`, flag.help);
    } else addFlag(command, "Options:", name, flag);
  }
  const groups = { "Output:": { ...outputFlags(analysis), ...tableFlags(analysis) }, "Reading:": INPUT_FLAGS };
  for (const [heading, flags] of Object.entries<Record<string, Flag>>(groups)) {
    for (const [name, flag] of Object.entries(flags)) addFlag(command, heading, name, flag);
  }
  command.action(() => runAction(command, (catchInterrupts) => run(command, analysis, catchInterrupts)));
}

async function run(command: Command, analysis: Analysis, catchInterrupts: CatchInterrupts): Promise<void> {
  const [file] = command.args;
  const flags = command.opts<OutputFlags & InputFlags>();
  gatherWords(command, analysis);
  const answers = answersOf(command, analysis);
  const further = Object.keys(answers).filter((name) => analysis.questions[name].kind === "file");
  const inputs = [file, flags.samples, flags.tx2gene, ...further.map((name) => answers[name])].filter(
    (path) => typeof path === "string",
  );
  checkOperands(command);
  checkOutputFlags(flags, analysis);
  const figures = figureOutputs(flags);
  const tables = await tableOutputs(analysis, command.opts());
  const reports = reportOutputs(flags);
  const outputs = [...tables, ...figures, ...reports];
  const isPiped = outputs.some(({ place }) => isStandard(place));
  if (flags.json && isPiped) throw usageError("--json takes standard output, so name a file for the rest.");
  await prepareOutputs(outputs, inputs);

  const outcome = await compute(command, analysis, answers);
  // Only now is it known which files a sheet lists.
  const writeAll = await prepareOutputs(outputs, [...inputs, ...outcome.listedFiles]);
  const [notes, warnings] = (["note", "warning"] as const).map((severity) => linesOf(outcome, severity, command));
  const text = flags.json
    ? toJson({ ...outcome.result, ...outcome.extras })
    : await toText(outcome, warnings, flags, analysis);
  const drawn = await Promise.all(figures.map(({ type, place }) => drawnFile(outcome, type, place, flags)));
  const written = tables.map(({ place, pick }) => tablePieces(pick(outcome), delimiterFor(place)));
  const pages = await Promise.all(reports.map(() => reportPage(outcome, command)));

  await writeAll([...written, ...[...drawn, ...pages].map((whole) => [whole])], catchInterrupts());
  // The notes wait for success, so that a mistake stays one line. They go to standard error, so that the output can be piped.
  for (const note of notes) console.error(note);
  if (flags.report === true) console.error(`The report is ${oneLine(reports[0].place)}.`);
  if (!isPiped) process.stdout.write(text);
  else for (const warning of warnings) console.error(`warning: ${warning}`);
}

async function compute(command: Command, analysis: Analysis, answers: Answers): Promise<Outcome> {
  const source = await sourceFromFlags(command.args[0], command.opts());
  const display = new ProgressDisplay({ work: analysis.progress ?? analysis.title });
  const onProgress = (progress: Progress): void => display.update({ ...progress, step: "work" });
  try {
    return await runAnalysis(library, analysis.name, source, answers, { onProgress });
  } finally {
    display.clear();
  }
}

function answersOf(command: Command, { questions }: Analysis): Answers {
  const given = command.opts();
  const answers = Object.fromEntries(Object.keys(questions).map((name) => [name, given[name]]));
  command.registeredArguments.forEach((operand, at) => {
    const value = command.processedArgs[at];
    if (at > 0 && !(operand.variadic && value.length === 0)) answers[operand.name()] = value;
  });
  return answers;
}

/** Each of several types has its name added to the file's. */
function figureOutputs({ plot, plotType = [] }: OutputFlags): { option: string; place: string; type?: string }[] {
  if (plot === undefined) return [];
  if (plotType.length < 2) return [{ option: "--plot", place: plot, type: plotType[0] }];
  return plotType.map((type) => ({ option: "--plot", place: withPlotType(plot, type), type }));
}

/** Gives the arguments that are left over to a flag that takes several words. */
function gatherWords(command: Command, { questions }: Analysis): void {
  const name = Object.keys(questions).find((name) => questions[name].takesWords && command.getOptionValue(name));
  if (name === undefined) return;
  const words = command.args.splice(command.registeredArguments.length);
  command.setOptionValue(name, [command.getOptionValue(name), ...words].join(" "));
}

/** One, or none. */
function reportOutputs({ report, out }: OutputFlags): { option: string; place: string }[] {
  if (report === undefined) return [];
  const place = report === true ? join(out === undefined || namesStream(out) ? "" : dirname(out), REPORT) : report;
  if (namesStream(place) || /\.html?$/i.test(place)) return [{ option: "--report", place }];
  throw usageError("--report writes a web page. End its name in .html.");
}

function checkOperands({ args, registeredArguments: expected }: Command): void {
  const last = expected[expected.length - 1];
  if (args.length <= expected.length || last.variadic) return;
  const advice = last.name() === "formula" ? "Put the formula in quotes." : "Give one file, and then flags.";
  throw usageError(`${show(args[expected.length])} is one argument too many. ${advice}`);
}

function checkOutputFlags(flags: OutputFlags, { name, figures }: Analysis): void {
  const { plotType, show: rows } = flags;
  checkPlotFlags(flags);
  for (const type of plotType ?? []) readArgument(name, "--plot-type", type, is.oneOf(...Object.keys(figures)));
  readArgument(name, "--show", rows, is.numberOrInfinity({ min: 1 }).optional());
}

function linesOf({ diagnostics }: Outcome, wanted: Diagnostic["severity"], command: Command): string[] {
  return diagnostics.filter(({ severity }) => severity === wanted).map((one) => oneLine(inFlags(one, command)));
}

/** The warnings come once, at the end. */
async function toText(
  outcome: Outcome,
  warnings: string[],
  flags: OutputFlags,
  { shown = Infinity }: Analysis,
): Promise<string> {
  const summary = await outcome.summarize({ digits: flags.digits, maxRows: flags.show ?? shown });
  return `${[summary, ...warnings.map((warning) => `Warning: ${warning}`)].join("\n\n")}\n`;
}

/** The plots are loaded only for `--plot` and `--report`. */
async function drawnFile(
  outcome: Outcome,
  type: string | undefined,
  place: string,
  flags: LookFlags,
): Promise<Uint8Array> {
  const plots = await import("../../plot/index.js");
  const { figure } = await outcome.draw(plots, type?.toLowerCase(), { size: lookOf(flags) });
  return figureFile(figure, place);
}

async function reportPage(outcome: Outcome, command: Command): Promise<string> {
  return outcome.report(await import("../../plot/index.js"), { wordingOf: (one) => inFlags(one, command) });
}
