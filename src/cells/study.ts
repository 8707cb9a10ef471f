// A study is a source and the record of what has been run on it. It never changes: a step gives another study.
import { type Diagnostic, type Factor, isFactor, pickRows } from "../core/index.js";
import {
  type Annotations,
  type Columns,
  type CountSet,
  hasSamples,
  listNames,
  pickAnnotations,
  select,
  type Selection,
} from "../io/index.js";
import type { Executor } from "./passes/pass.js";
import type { Given, Named, StepOutcome } from "./step.js";
import { keptGenesOf, keptIndices, keptNames, type View } from "./view.js";

export interface StepRecord {
  step: string;
  /** With the defaults filled in and fitted to the data. */
  settings: object;
  /** The steps whose results it used. */
  inputs: string[];
  result: unknown;
  named: Partial<Named>;
  /** The cells and genes that its named results describe, and whether it was this step that chose them. */
  view: View;
  narrows: boolean;
  /** The results of earlier steps, as they are since this one. */
  revises?: Record<string, unknown>;
  diagnostics: Diagnostic[];
  /** Whether it comes from a saved study, whose file lacks the cells and genes that were left out. */
  isRestored?: boolean;
}

/** The column of a subset that has the clusters of the whole. */
export const PARENT_CLUSTER = "parent_cluster";

type Fields = Pick<Study, "source" | "whole" | "executor" | "defaults"> & Partial<Pick<Study, "records">>;

export class Study {
  readonly source: CountSet;
  /** In the order in which they ran, so each comes after its inputs. */
  readonly records: readonly StepRecord[];
  /** Before any cell or gene was left out. */
  readonly whole: View;
  readonly executor: Executor;
  /** The options that stand where a step is not given them. */
  readonly defaults: Given;

  constructor({ source, whole, executor, defaults, records = [] }: Fields) {
    this.source = source;
    this.whole = whole;
    this.executor = executor;
    this.defaults = defaults;
    this.records = records;
  }

  /** The cells and genes that are kept. */
  get view(): View {
    return this.records.findLast(({ narrows }) => narrows)?.view ?? this.whole;
  }

  /** A source with a map of its own has been filtered by its author, so all its cells count until it is filtered again. */
  get isFinished(): boolean {
    return Object.keys(this.source.embeddings).length > 0;
  }

  get diagnostics(): Diagnostic[] {
    return [...(this.source.diagnostics ?? []), ...this.records.flatMap(({ diagnostics }) => diagnostics)];
  }

  recordOf(step: string): StepRecord | undefined {
    return this.records.find((record) => record.step === step);
  }

  resultOf(step: string): unknown {
    return this.records.findLast(({ revises }) => revises?.[step])?.revises?.[step] ?? this.recordOf(step)?.result;
  }

  /** The study without a step and all that was made from it. */
  without(step: string): Study {
    const gone = new Set([step]);
    for (const record of this.records) {
      if (record.inputs.some((input) => gone.has(input))) gone.add(record.step);
    }
    return this.holding(this.records.filter((record) => !gone.has(record.step)));
  }

  /** The study with one more step, which it does not have yet. */
  with(step: string, settings: object, inputs: string[], outcome: StepOutcome<object, unknown>): Study {
    const { result, used, view, revises, diagnostics = [], ...named } = outcome;
    const made = { result, named, view: view ?? this.view, narrows: view !== undefined, revises, diagnostics };
    return this.holding([...this.records, { step, settings: { ...settings, ...used }, inputs, ...made }]);
  }

  /** The study with an annotation of its kept cells, which the others lack. A step that read one of that name is discarded. */
  withColumn(name: string, column: Factor | Float64Array): Study {
    const { keptCells } = this.view;
    const kept = keptIndices(keptCells);
    const all = isFactor(column)
      ? new Int32Array(keptCells.length).fill(-1)
      : new Float64Array(keptCells.length).fill(NaN);
    for (const [row, value] of (isFactor(column) ? column.codes : column).entries()) all[kept[row]] = value;
    const whole = isFactor(column) ? { ...column, codes: all as Int32Array } : all;
    const isReplaced = Object.hasOwn(this.source.cellData, name);
    const stale = this.records.filter(({ settings }) => isReplaced && Object.values(settings).flat().includes(name));
    const fresh = stale.reduce((study: Study, { step }) => study.without(step), this);
    return new Study({ ...fresh, source: { ...this.source, cellData: { ...this.source.cellData, [name]: whole } } });
  }

  /** What the steps have made, by name, for the kept cells and genes. */
  annotations(): Annotations {
    const all = this.records.map(({ named, view }) => this.narrowed(named, view));
    const [cellData, geneData, embeddings] = (["cellData", "geneData", "embeddings"] as const).map((kind) =>
      Object.assign({}, ...all.map((one) => one[kind])),
    );
    return { cellData, geneData, embeddings };
  }

  /** The clusters that stand, whichever method made them. */
  clusterColumn(): Factor | undefined {
    return Object.values(this.recordOf("cluster")?.named.cellData ?? {}).find(isFactor);
  }

  /** All that is known of the kept cells. */
  columns(): Columns {
    const cells = keptIndices(this.view.keptCells);
    const { cellData } = select({ ...this.source, embeddings: {} }, cells, [], { ...this.annotations(), geneData: {} });
    const cluster = this.clusterColumn();
    return { barcode: listNames(keptNames(this.view)), ...(cluster && { cluster }), ...cellData };
  }

  /** What describes the sample of each kept cell. */
  sampleColumns(): Columns {
    const { cellData, sampleColumns = [] } = this.source;
    const own = Object.fromEntries(sampleColumns.map((name) => [name, cellData[name]]));
    return this.narrowed({ cellData: own }, this.whole).cellData;
  }

  /** Where each kept cell comes from: what describes its sample, and its cluster in the study that this is a subset of. */
  originColumns(): Columns {
    const { cellData, samples } = this.source;
    const own: Columns = {};
    // Where `samplesBy` names another column, the source's own `sample` is still needed to tell repeated barcodes apart.
    if (cellData.sample && !hasSamples(this.source, "sample")) {
      own[samples ? "sample_source" : "sample"] = cellData.sample;
    }
    if (cellData[PARENT_CLUSTER]) own[PARENT_CLUSTER] = cellData[PARENT_CLUSTER];
    return { ...this.sampleColumns(), ...this.narrowed({ cellData: own }, this.whole).cellData };
  }

  /** What an AnnData file of the study holds. */
  selection(): Selection {
    return select(this.source, keptIndices(this.view.keptCells), keptGenesOf(this.view), this.annotations());
  }

  /** Results that describe the cells and genes of a wider view, for those that are kept now. */
  narrowed({ cellData = {}, geneData = {}, embeddings = {} }: Partial<Annotations>, wider: View): Annotations {
    const { view } = this;
    if (wider === view) return { cellData, geneData, embeddings };
    const cells = keptIndices(view.keptCells, wider.keptCells);
    return {
      cellData: pickAnnotations(cellData, cells),
      geneData: pickAnnotations(geneData, keptIndices(view.keptGenes, wider.keptGenes)),
      embeddings: Object.fromEntries(
        Object.entries(embeddings).map(([name, matrix]) => [name, pickRows(matrix, cells)]),
      ),
    };
  }

  holding(records: StepRecord[]): Study {
    return new Study({ ...this, records });
  }
}
