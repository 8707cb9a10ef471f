// Runs an analysis, for any front end.
import {
  choose,
  type Diagnostic,
  fact,
  is,
  leaveOut,
  option,
  readArgument,
  say,
  type Supervision,
} from "../core/index.js";
import type { FormatOptions } from "../generic/index.js";
import { type Analysis, mistake, type Report } from "./analysis.js";
import { Input, readSource, type TableSource } from "./input.js";
import { type ReportOptions, writeReport } from "./page.js";
import { type Answers, readAnswers } from "./question.js";
import { type Drawn, type DrawOptions, type Library, type PlotModule, Script } from "./script.js";
import { listAnalyses } from "./table.js";

/** What an analysis found, with the means to print, draw and report it. */
export interface Outcome extends Omit<Report, "printed" | "figures" | "askedFigure"> {
  /** The notes on what was chosen, and the results' warnings. `explain` words them in a front end's own terms. */
  diagnostics: Diagnostic[];
  /** The names of the figures that suit the data, the default first. */
  figures: string[];
  /** The files that a sheet of samples listed, and that were read. */
  listedFiles: string[];
  /** The calls that were made, as a module. It ends with the variable `result`, which is the table. */
  code: string;
  /** The results as text, with the options of `format`, and without their warnings. */
  summarize(style?: FormatOptions): Promise<string>;
  /** Draws one of `figures`, by default the first. `plots` is the module `eigengene/plot`, which need not be loaded before. */
  draw(plots: PlotModule, name?: string, options?: DrawOptions): Promise<Drawn>;
  /** One page of HTML with the notes, the figures and the first rows of the tables. It needs no other file. */
  report(plots: PlotModule, options?: ReportOptions): Promise<string>;
}

/** The notes on which way round a file lies, of which a sheet of samples leaves no doubt. */
const ON_LAYOUT = ["orientation", "samples-in-columns"];

/**
 * Reads a file and runs an analysis on it, as its command and the workbench do. It rejects with an `EigengeneError` if an
 * answer is unknown or does not apply, before anything is read, and if the file or its data do not suit the analysis.
 *
 * @param library A worker, or the exports of `eigengene` and `eigengene/io` in one object, to run on this thread.
 * @param name The name of one of `listAnalyses()`.
 * @example
 * const worker = createWorker();
 * const file = new File(["y,drug\n1,a\n2,a\n5,b\n7,b"], "trial.csv");
 * const { table, code } = await runAnalysis(worker, "lm", { file }, { formula: "y ~ drug" });
 * worker.terminate();
 */
export async function runAnalysis(
  library: Library,
  name: string,
  source: TableSource,
  answers?: Answers,
  options?: Supervision,
): Promise<Outcome> {
  const analyses = new Map(listAnalyses().map((analysis) => [analysis.name, analysis]));
  const wanted = readArgument("runAnalysis", "name", name, is.oneOf(...analyses.keys()));
  const analysis = analyses.get(wanted) as Analysis;
  const { questions, run, figures: labels, observationsIn } = analysis;
  const script = new Script("runAnalysis", library, options);
  const input = new Input(script, readSource("runAnalysis", source), observationsIn);
  const { printed, figures, askedFigure, ...report } = await run(
    script,
    input,
    readAnswers("runAnalysis", questions, answers),
  );

  const results: ({ diagnostics?: Diagnostic[] } | undefined)[] = [
    report.result,
    ...Object.values(report.extras ?? {}),
  ];
  const paragraphs = (printed ?? results).filter(Boolean).map((part) => script.print(part));
  const suitable = [...new Set([askedFigure ?? [], Object.keys(labels)].flat())].filter((figure) => figures[figure]);
  const notes = script.notes.filter(({ code }) => !input.listed || !ON_LAYOUT.includes(code));
  const outcome: Outcome = {
    ...report,
    listedFiles: input.listed?.files ?? [],
    diagnostics: withoutRepeats([...notes, ...results.flatMap((result) => result?.diagnostics ?? [])]),
    figures: suitable,
    code: script.code(),
    summarize: async (style) => (await Promise.all(paragraphs.map((paragraph) => paragraph(style)))).join("\n\n"),
    async draw(plots, figure = suitable[0], options) {
      const drawing = suitable.includes(figure) && figures[figure];
      if (drawing) return script.draw(drawing, plots, options);
      if (suitable.length === 0) throw mistake("no figure suits this analysis.", leaveOut("plot"));
      throw mistake(
        say`${option("plotType")} ${fact("figure", figure, figure)} does not suit this analysis.`,
        choose("plotType", suitable),
      );
    },
    report: (plots, options) => writeReport({ analysis, outcome, file: source.file }, plots, options),
  };
  return outcome;
}

/** A fit and what is derived from it often have the same warning, and the reading may have noted it already. */
function withoutRepeats(diagnostics: Diagnostic[]): Diagnostic[] {
  const texts = diagnostics.map((diagnostic) => JSON.stringify([diagnostic.code, diagnostic.problem]));
  return diagnostics.filter((_, at) => texts.indexOf(texts[at]) === at);
}
