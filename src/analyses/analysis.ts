// The description of an analysis, from which both the command and the workbench make theirs.
import { type Diagnostic, EigengeneError, type Words } from "../core/index.js";
import type { Columns } from "../io/index.js";
import type { Input } from "./input.js";
import type { AnswersTo, Questions } from "./question.js";
import type { Drawing, Script } from "./script.js";

/** An analysis of a table, described so that a command or a form can be made from it. */
export interface Analysis<Asked extends Questions = Questions, Figure extends string = string> {
  /** Its name for `runAnalysis`, which is also its command's. */
  name: string;
  /** A word or two, for a tab. */
  title: string;
  /** A clause, for a list of commands. */
  summary: string;
  /** What it does, in sentences that suit both a command's help and a form. */
  description: string;
  /** Further sentences for a command's help, which may speak of flags. */
  usage?: string;
  /** The arguments of a command line that works, starting with the file. */
  example: string;
  /** Set where a file has the observations in its columns unless it is transposed, as for `de`. */
  observationsIn?: "columns";
  /** A `Question` for each answer that it takes, in the order of a form. None depends on a later one. */
  questions: Asked;
  /** What the outcome's `table` holds, in words. */
  table: string;
  /** Further tables, by name. A command writes the one called `sets` to `--sets-out`. */
  tables?: Record<string, FurtherTable<keyof NoInfer<Asked> & string>>;
  /** How many rows of a result a command prints by default, if not all. */
  shown?: number;
  /** The label of each figure, by its name. The first that suits the data is the default. */
  figures: Record<Figure, string>;
  /** What to call the work beside a progress bar. */
  progress?: string;
  /**
   * It calls the library only through `script`, which may be a worker's and writes down the code.
   * @internal
   */
  run(script: Script, input: Input, answers: AnswersTo<Asked>): Promise<Report<NoInfer<Figure>>>;
}

export interface FurtherTable<Name extends string = string> {
  /** A word or two, for a tab. */
  label: string;
  /** What it holds, in words. */
  holds: string;
  /** The question that must be answered for it to be made. Without one it is always there. */
  needs?: Name;
  /** Its first headings. Given these, a command writes it beside `--out` unasked, and knows an earlier run's file by them. */
  firstColumns?: string[];
}

export interface RankedTable {
  /** The table, by column, as a command writes it. */
  table: Columns;
  /** The column to sort by, smallest first, where only the top of the table is shown. */
  rankBy?: string;
}

/** A part of an analysis's report. One that has neither a figure nor a table is left out. */
export interface Section<Figure extends string = string> {
  title: string;
  /** Sentences on how to read it. */
  text: string;
  /** The names of its figures. Those that suit the data are drawn. */
  figures?: Figure[];
  /** A table, of which the first rows are shown. */
  table?: RankedTable;
}

/** What an analysis found. Its `table` is the script's variable `result`. */
export interface Report<Figure extends string = string> extends RankedTable {
  title: string;
  /** The main result of the library, such as a fit. */
  result: object;
  /** Further results by name, such as `means` or `roc`. */
  extras?: Record<string, object | undefined>;
  /** What is printed, where that is not the result and its extras. */
  printed?: unknown[];
  /** The analysis's further tables, by name. */
  tables?: Record<string, RankedTable | undefined>;
  /** Those that suit the data. */
  figures: Partial<Record<Figure, Drawing | false>>;
  /** The figure that the answers ask for, which then comes first. */
  askedFigure?: Figure;
  /** The few numbers that sum it up, for the head of a page. */
  facts?: { value: string; label: string }[];
  /** Sentences on what was tested and how, where they say more than the analysis's description. */
  method?: string;
  /** The parts of its report, after the notes. Any figure or table that they leave out follows them. */
  sections?: Section<Figure>[];
  /** For a classifier or a panel: whether it predicts better than chance, and the evidence or the doubt. */
  verdict?: { isGood: boolean; reason: Diagnostic };
}

/** Checks a description against its own questions and figures. */
export function defineAnalysis<Asked extends Questions, Figure extends string>(
  analysis: Analysis<Asked, Figure>,
): Analysis {
  return analysis as Analysis;
}

/** Answers that do not suit each other or the data. */
export function mistake(problem: Words, ...remedies: Words[]): EigengeneError {
  return new EigengeneError("invalid-option", "runAnalysis", problem, remedies);
}

/** Defines the script's `result` as a table with labels of its rows after its own columns, except any whose heading is taken. */
export function withLabels(script: Script, table: Columns, labels: Columns): Columns {
  const free = Object.entries(labels).filter(([name]) => !Object.hasOwn(table, name));
  return script.merge("result", table, Object.fromEntries(free));
}
