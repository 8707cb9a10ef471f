/// <reference lib="esnext.disposable" preserve="true" />
// The worker's types, derived from the entry points.
import type * as Cells from "../cells.js";
import type { IntervalPredictor, PredictedKind } from "../generic/index.js";
import type * as Main from "../index.js";
import type * as Io from "../io.js";
import type { Comparisons, KindWith } from "../models/index.js";

/** These take or give a function, which cannot be posted, or have no meaning as a call. */
export const NOT_OFFERED = ["bootstrap", "createRng", "EigengeneError", "explain", "init", "mcmc"] as const;

/** Every call to a worker takes this with its options, or last where it has none. */
export interface Abortable {
  /** Rejects the call with the code `aborted`, and stops its work. Other calls go on. */
  signal?: AbortSignal;
}

type Data = string | number | boolean | ArrayLike<unknown> | { kind: string } | { rows: number };

type IsOptions<T> = [Extract<T, Data>] extends [never] ? (string extends keyof T ? false : true) : false;

type WithSignal<List extends unknown[]> =
  Required<List> extends [...infer Leading, infer Last]
    ? IsOptions<Last> extends true
      ? { [Place in keyof List]: Place extends keyof Leading ? List[Place] : List[Place] & Abortable }
      : [...List, options?: Abortable]
    : [...List, options?: Abortable];

type Signature<List extends unknown[], Result> = (...parameters: WithSignal<List>) => Promise<Awaited<Result>>;

/**
 * A function as a call to a worker. TypeScript can take overloads apart only by matching a fixed number of them, and
 * some generic functions match only a single one.
 */
type Remote<F> = F extends {
  (...parameters: infer P1 extends unknown[]): infer R1;
  (...parameters: infer P2 extends unknown[]): infer R2;
  (...parameters: infer P3 extends unknown[]): infer R3;
  (...parameters: infer P4 extends unknown[]): infer R4;
  (...parameters: infer P5 extends unknown[]): infer R5;
  (...parameters: infer P6 extends unknown[]): infer R6;
}
  ? Signature<P1, R1> &
      Signature<P2, R2> &
      Signature<P3, R3> &
      Signature<P4, R4> &
      Signature<P5, R5> &
      Signature<P6, R6>
  : F extends (...parameters: infer List) => infer Result
    ? Signature<List, Result>
    : unknown;

/** Type parameters are lost on the way. This restores those of a function that gives a number for a number. */
type Elementwise<F> = F extends (x: infer X, ...rest: infer Rest) => infer Result
  ? [number | Float64Array, number | Main.Numbers] extends [Result, X]
    ? [Result] extends [number | Float64Array]
      ? Signature<[x: number, ...Rest], number> & Signature<[x: Main.Numbers, ...Rest], Float64Array>
      : unknown
    : unknown
  : never;

type Library = Omit<typeof Main & typeof Io & typeof Cells, (typeof NOT_OFFERED)[number] | "openCells">;

/** An overload for each entry of a table. */
type Overloads<Table> = { [Key in keyof Table]: (entry: Table[Key]) => void }[keyof Table] extends (
  entry: infer All,
) => void
  ? All
  : never;

type Kinds<F extends (...parameters: never) => unknown> = Parameters<F>[0] extends { kind: infer Kind } ? Kind : never;

/** The other generic functions, with their type parameters restored. */
interface Generic {
  anova: Overloads<{ [K in KindWith<"anova">]: Remote<typeof Main.anova<K>> }> &
    Overloads<{ [K in keyof Comparisons]: Remote<Comparisons[K]> }>;
  influence: Overloads<{ [K in Kinds<typeof Main.influence>]: Remote<typeof Main.influence<K>> }>;
  predict: Remote<IntervalPredictor> & Overloads<{ [K in PredictedKind]: Remote<typeof Main.predict<K>> }>;
  residuals: Overloads<{ [K in Kinds<typeof Main.residuals>]: Remote<typeof Main.residuals<K>> }>;
  readTable<Name extends string = string>(
    source: Io.Source,
    options?: Io.ReadTableOptions,
  ): Promise<Io.Table<NoInfer<Name>>>;
  tidy<Result extends Main.Tidiable>(
    result: Result,
    options?: Main.TidyOptions & Abortable,
  ): Promise<Main.Tidied<Result>>;
  revive<Result = Main.AnyResult>(text: string, options?: Abortable): Promise<Result>;
  aov<Formula extends string>(
    formula: Formula,
    data: Main.ModelData,
    options?: Main.LmOptions & Abortable,
  ): Promise<ReturnType<typeof Main.aov<Formula>>>;
  sample<T>(x: Main.Drawable<T>, options?: Main.SampleOptions & Abortable): Promise<T[]>;
}

type Functions = {
  [Name in keyof Library]: (Name extends keyof Generic ? Generic[Name] : Elementwise<Library[Name]>) &
    Remote<Library[Name]>;
};

/** The library as asynchronous calls, each under its own name. */
export interface EigengeneWorker extends Functions, Disposable {
  /** Opens single-cell counts, which stay in a worker until the data set is closed. */
  openCells(...parameters: Parameters<typeof Cells.openCells>): Promise<WorkerCellDataSet>;
  /** Stops all work, closes the data sets and rejects every pending call. */
  terminate(): void;
}

/** A `CellDataSet` that stays in a worker. */
export interface WorkerCellDataSet extends Omit<Cells.CellDataSet, "results" | "subset"> {
  /** The subset stays in the same worker, which ends once both are closed. */
  subset(...parameters: Parameters<Cells.CellDataSet["subset"]>): Promise<WorkerCellDataSet>;
  /** A copy of the results that stand, by step, once the earlier calls have ended. */
  results(): Promise<Cells.CellResults>;
}

/** What a data set holds from the start, and the names of its methods. */
export interface CellDataSetFields extends Pick<
  Cells.CellDataSet,
  "cellNames" | "geneNames" | "cellData" | "embeddings" | "notes" | "diagnostics"
> {
  /** Its number in its worker. */
  target: number;
  methods: string[];
}
