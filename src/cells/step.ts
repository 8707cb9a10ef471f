// What a step of the recipe is. steps/index.ts has the table of them.
import {
  type AsyncSteps,
  type Diagnostic,
  EigengeneError,
  type Matrix,
  option,
  type Rule,
  say,
  set,
  type Shape,
  type Steps,
  warning,
  type Words,
} from "../core/index.js";
import type { NeighborLists } from "../explore/index.js";
import type { Annotations, Columns } from "../io/index.js";
import type { Pass, Passes, SampleWork } from "./passes/pass.js";
import type { Phases } from "./progress.js";
import type { KeptSample } from "./samples.js";
import type { Cells, View } from "./view.js";

/** An option, with what a command or a form says of it. */
export interface DescribedOption<Value> {
  rule: Rule<Value>;
  /** `"number"`, `"list"`, `"size"`, `"switch"` or `"conditions"`, or else a word for its text, such as `"method"`. */
  takes: string;
  /** A phrase that says what it does. */
  help: string;
  /** The default, or words for one that is fitted to the data. */
  usual?: number | string | boolean;
  /** What a form calls it. */
  label?: string;
  /** Whether only the step's own method takes it, and no whole analysis. */
  isStepwiseOnly?: boolean;
}

/** The options of any number of steps. Each takes its own. */
export type Given = Record<string, unknown>;

/** The later options stand over the earlier, as far as they are given. */
export function overlaid(...layers: object[]): Given {
  return Object.fromEntries(layers.flatMap(Object.entries).filter(([, value]) => value !== undefined));
}

/** Those of the checked `settings` that the user has stated in `options`, so that no rule's default overrides a study's own. */
export function stated(options: unknown, settings: Given): Given {
  return Object.fromEntries(Object.keys(overlaid(options ?? {})).map((name) => [name, settings[name]]));
}

export type Options = Record<string, DescribedOption<unknown>>;

/** The options with the rules' defaults filled in. */
export type SettingsOf<Table extends Options> = {
  [Name in keyof Table]: Table[Name] extends DescribedOption<infer Value> ? Value : never;
};

/** The options as a user gives them. */
export type OptionsOf<Table extends Options> = Partial<SettingsOf<Table>>;

export function rulesOf<Table extends Options>(options: Table): { [Name in keyof Table]: Table[Name]["rule"] } {
  return Object.fromEntries(Object.entries(options).map(([name, { rule }]) => [name, rule])) as never;
}

export interface NeighborGraph {
  /** The embedding that was searched, and its name. */
  basis: string;
  points: Matrix;
  /** Each cell is tied to the `k` nearest other cells in its list. */
  k: number;
  lists: NeighborLists;
}

/** Results by name, as in AnnData: a row for each kept cell or gene. Later steps ask for them, and files hold them. */
export interface Named extends Annotations {
  graphs: Record<string, NeighborGraph>;
}

/** What a step works with. Whatever it takes from here becomes an input, whose redoing discards the step's result. */
export interface Context extends Passes {
  /** Whether the user takes one step at a time, and so sees the result of each. */
  isStepwise: boolean;
  /** The cells and genes that are kept so far. */
  view(): View;
  /** A column of the source, or else of a step, for the kept cells. The remedies are for a name that none has. */
  column(name: string, ...remedies: Words[]): Columns[string];
  /** The names of the source's columns. */
  columnNames(): string[];
  /** The name of the embedding in which cells are compared, unless the user has `given` one. */
  basis(given?: string): string;
  /** An embedding that a step has made, or else one of the source's, for the kept cells. */
  embedding(name: string): Matrix;
  graph(name: string): NeighborGraph;
  resultOf<Table extends Options, Result>(step: Step<Table, Result>): Result;
  /** Runs a pass over the kept cells, or over those of another view. */
  pass<Parameters, Value>(pass: Pass<Parameters, Value>, parameters: Parameters, view?: Cells): AsyncSteps<Value>;
  /** Does some work on each sample of a view, and gives its value to `take`, in the order of the samples. */
  eachSample<Input, Value>(
    work: SampleWork<Input, Value>,
    view: View,
    inputOf: (sample: KeptSample) => Input,
    take: (value: Value, sample: KeptSample) => void,
  ): AsyncSteps<void>;
}

export interface StepOutcome<Settings, Result> extends Partial<Named> {
  /** What the user gets. */
  result: Result;
  /** The settings that were fitted to the data. */
  used?: Partial<Settings>;
  /** For a step that leaves out cells or genes. Its named results follow this view. */
  view?: View;
  /** Earlier steps' results as they are now, by step. */
  revises?: Record<string, unknown>;
  diagnostics?: Diagnostic[];
}

/** What decides which steps another one needs. */
export interface Facts {
  /** Whether the source has its own map, and so has been filtered already. */
  isFinished: boolean;
  /** The embedding in which cells are compared, unless the user names another. */
  usualBasis: string;
}

/** For a question about the options alone. */
export const ANY_STUDY: Facts = { isFinished: false, usualBasis: "X_pca" };

/** The cells and their components, and how many neighbours each has in the graph. */
export interface GraphSize extends Shape {
  neighbors: number;
}

/** Another step by its name, or whichever step makes an embedding. */
export type Need = string | { embedding: string };

export interface Step<Table extends Options = Options, Result = unknown> {
  title: string;
  options: Table;
  /** What has to run first. */
  needs(settings: SettingsOf<Table>, caller: string, facts: Facts): Need[];
  run(
    context: Context,
    settings: SettingsOf<Table>,
  ): Steps<StepOutcome<SettingsOf<Table>, Result>> | AsyncSteps<StepOutcome<SettingsOf<Table>, Result>>;

  /** The name of the embedding that it makes, if any. */
  embedding?: string;
  /** Whether that is a map, which `analyzeCells` makes only where its option `embedding` says so. A map reads no counts. */
  isMap?: boolean;
  /** Whether `analyzeCells` takes it only where another step needs it. */
  isOnDemand?: boolean;
  /** Whether it may leave out cells, so that taking it discards every later step. */
  leavesOutCells?: boolean;
  /** The step right after which it is taken, if it is wanted. That step's method takes its options too. */
  sequel?: { of: string; isWanted(settings: SettingsOf<Table>, view: View): boolean };
  /** The step of which this is a hidden first part. That step's method takes its options, and reports its progress. */
  partOf?: string;
  /** An option that the step's method takes as its first argument. */
  argument?: string;
  /** Without these, the step has a single phase. */
  phases?: Phases;
  /** The engine memory that it takes. Only steps whose need grows with the cells say. */
  memory?(size: GraphSize, settings: SettingsOf<Table>): number;
  /** The largest value of each option that so many cells allow. Only the steps that are taken on a sketch say. */
  largestFor?(cells: number): Partial<Record<keyof Table, number>>;
  /** Refuses settings that do not fit the kept cells, so that `analyzeCells` need not find out at the end. */
  check?(context: Context, settings: SettingsOf<Table>): void;
  /** Where `analyzeCells` is to leave the step out: the warnings that say why, if any. `isAsked` is whether the user chose the maps. */
  skip?(context: Context, settings: SettingsOf<Table>, isAsked: boolean): Diagnostic[] | undefined;
  /** Its fields in the result of `analyzeCells`. By default the result, under the step's name. */
  fields?(result: Result): object;
}

/** Only infers the types. */
export function step<Table extends Options, Result>(definition: Step<Table, Result>): Step<Table, Result> {
  return definition;
}

export interface Fitted<Name extends string> {
  used: Record<Name, number>;
  diagnostics: Diagnostic[];
}

/** An option's value where the data allow no more than `most`: a default is lowered, and a given value is refused. */
export function fitToData<Name extends string>(
  caller: string,
  name: Name,
  { given, usual, most }: { given: number | undefined; usual: number; most: number },
  reason: string,
): Fitted<Name> {
  const wanted = given ?? usual;
  const used = { [name]: Math.min(wanted, most) } as Record<Name, number>;
  if (wanted <= most) return { used, diagnostics: [] };
  if (most < 1) {
    throw new EigengeneError("degenerate-data", caller, `${reason}, which is too few.`, [
      "loosen the filters",
      "use more data",
    ]);
  }
  if (given === undefined) {
    const problem = say`Used ${option(name)} ${{ used: most }} instead of ${{ usual }}, because ${reason}.`;
    return { used, diagnostics: [warning("default-lowered", problem)] };
  }
  const problem = say`${option(name)} is ${{ given }}, but ${reason}.`;
  throw new EigengeneError("degenerate-data", caller, problem, [say`${set(name, most)} or less`]);
}
