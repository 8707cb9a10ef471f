/// <reference lib="esnext.disposable" preserve="true" />
import {
  EigengeneError,
  is,
  readArgument,
  readOptions,
  type Rule,
  type Settings,
  type Steps,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../core/index.js";
import type { KnnResult, TsneResult, UmapResult } from "../explore/index.js";
import {
  CLUSTER_OPTIONS,
  FILTER_OPTIONS,
  NEIGHBORS_OPTIONS,
  OPEN_OPTIONS,
  PCA_OPTIONS,
  SELECT_GENES_OPTIONS,
  TSNE_OPTIONS,
  UMAP_OPTIONS,
} from "./options.js";
import { runStep } from "./progress.js";
import * as recipe from "./recipe.js";
import { expressionOfGene } from "./steps/expression.js";
import { findGene } from "./steps/genes.js";
import { loadCells } from "./steps/load.js";
import type { CellData } from "./steps/pass.js";
import type {
  CellClusters,
  CellPca,
  CellPcaOptions,
  CellSource,
  CellTsneOptions,
  CellUmapOptions,
  ClusterOptions,
  FilterOptions,
  FilterResult,
  NeighborsOptions,
  OpenCellsOptions,
  SelectGenesOptions,
} from "./types.js";

/** What each step has made, and under "read" the counts. */
interface Outcomes {
  read: CellData;
  filter: recipe.FilterOutcome;
  selectGenes: recipe.GenesOutcome;
  pca: recipe.PcaOutcome;
  neighbors: recipe.NeighborsOutcome;
  cluster: recipe.Outcome<CellClusters>;
  tsne: recipe.Outcome<TsneResult>;
  umap: recipe.Outcome<UmapResult>;
}

type StepName = Exclude<keyof Outcomes, "read">;

/** The result of each step that has run and has not been discarded since. */
export type CellResults = { [Name in StepName]?: Outcomes[Name]["result"] };

interface Step<Outcome> {
  after: keyof Outcomes;
  rules: Record<string, Rule<unknown>>;
  run(caller: string, outcomes: Outcomes, settings: object): Steps<Outcome>;
}

function step<After extends keyof Outcomes, R extends Record<string, Rule<unknown>>, Outcome>(
  after: After,
  rules: R,
  run: (caller: string, input: Outcomes[After], settings: Settings<R>) => Steps<Outcome>,
): Step<Outcome> {
  return { after, rules, run: (caller, outcomes, settings) => run(caller, outcomes[after], settings as Settings<R>) };
}

const STEPS: { [Name in StepName]: Step<Outcomes[Name]> } = {
  filter: step("read", FILTER_OPTIONS, recipe.filter),
  selectGenes: step("filter", SELECT_GENES_OPTIONS, recipe.selectGenes),
  pca: step("selectGenes", PCA_OPTIONS, recipe.pca),
  neighbors: step("pca", NEIGHBORS_OPTIONS, recipe.neighbors),
  cluster: step("pca", CLUSTER_OPTIONS, recipe.cluster),
  tsne: step("pca", TSNE_OPTIONS, recipe.tsne),
  umap: step("neighbors", UMAP_OPTIONS, recipe.umap),
};

const STEP_NAMES = Object.keys(STEPS) as StepName[];

/**
 * Opens single-cell counts to work on step by step. Close the data set when done, or declare it with `await using`.
 *
 * @example
 * const cells = await openCells("examples/pbmc700");
 * await cells.pca({ components: 20 });
 * const { cluster } = await cells.cluster({ k: 8 });
 * await cells.close();
 */
export async function openCells(source: CellSource, options?: OpenCellsOptions): Promise<CellDataSet> {
  const settings = readOptions("openCells", options, OPEN_OPTIONS);
  return new CellDataSet(await runStep("openCells", "read", loadCells("openCells", source, settings), settings));
}

/**
 * Counts, and the steps that have been taken on them. A step first runs those that it needs and lacks, with their
 * defaults. Once it succeeds, it discards what was made from its earlier result. Calls run in the order they are made.
 */
export class CellDataSet {
  /** All the cells, before filtering. */
  readonly cellNames: string[];
  /** All the genes, before filtering. */
  readonly geneNames: string[];
  private outcomes: Partial<Outcomes>;
  private queue: Promise<unknown> = Promise.resolve();
  private readonly closing = new AbortController();

  /** Use `openCells`. */
  constructor(data: CellData) {
    this.cellNames = [...data.cellNames];
    this.geneNames = [...data.geneNames];
    this.outcomes = { read: data };
  }

  /** A copy of the results that stand, by step. */
  results(): CellResults {
    return structuredClone(Object.fromEntries(this.standing().map(([name, { result }]) => [name, result])));
  }

  /** The warnings of the steps that stand. */
  get warnings(): string[] {
    return this.standing().flatMap(([, { warnings }]) => warnings);
  }

  /** Measures the quality of every cell, and filters the cells and then the genes. */
  filter(options?: FilterOptions): Promise<FilterResult> {
    return this.redo("filter", options);
  }

  /** Selects the variable genes, and returns their names. */
  selectGenes(options?: SelectGenesOptions): Promise<string[]> {
    return this.redo("selectGenes", options);
  }

  /** The principal components of the variable genes. */
  pca(options?: CellPcaOptions): Promise<CellPca> {
    return this.redo("pca", options);
  }

  /** Each cell's nearest other cells among the principal components. */
  neighbors(options?: NeighborsOptions): Promise<KnnResult> {
    return this.redo("neighbors", options);
  }

  cluster(options?: ClusterOptions): Promise<CellClusters> {
    return this.redo("cluster", options);
  }

  tsne(options?: CellTsneOptions): Promise<TsneResult> {
    return this.redo("tsne", options);
  }

  /** A UMAP of the neighbour graph. */
  umap(options?: CellUmapOptions): Promise<UmapResult> {
    return this.redo("umap", options);
  }

  /** The log-normalised expression of a gene, given by name or id, in each kept cell. */
  async expression(gene: string, options?: Supervision): Promise<Float64Array> {
    const caller = "expression";
    const name = readArgument(caller, "gene", gene, is.string());
    return this.inTurn(caller, readOptions(caller, options, SUPERVISION_OPTIONS), async (supervision) => {
      const { filtered } = await this.need(caller, "filter", supervision);
      return runStep(
        caller,
        caller,
        expressionOfGene(caller, filtered, findGene(caller, filtered.data, name)),
        supervision,
      );
    });
  }

  /** Stops any step that is running, and releases the counts and the results. */
  async close(): Promise<void> {
    this.closing.abort();
    await this.queue;
    this.outcomes = {};
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  private standing(): [string, recipe.Outcome<unknown>][] {
    return STEP_NAMES.flatMap((name) => (this.outcomes[name] ? [[name, this.outcomes[name]]] : []));
  }

  private async redo<Name extends StepName>(name: Name, options: unknown): Promise<Outcomes[Name]["result"]> {
    const settings = readOptions(name, options, { ...STEPS[name].rules, ...SUPERVISION_OPTIONS });
    return this.inTurn(name, settings, async (supervision) => {
      const { result } = await this.run(name, name, settings, supervision);
      // The caller may change or transfer what it gets, and later steps need it as it is.
      return structuredClone(result);
    });
  }

  private async need<Name extends StepName>(
    caller: string,
    name: Name,
    supervision: Supervision,
  ): Promise<Outcomes[Name]> {
    return this.outcomes[name] ?? this.run(caller, name, readOptions(caller, {}, STEPS[name].rules), supervision);
  }

  private async run<Name extends StepName>(
    caller: string,
    name: Name,
    settings: object,
    supervision: Supervision,
  ): Promise<Outcomes[Name]> {
    const { after, run } = STEPS[name];
    if (after !== "read") await this.need(caller, after, supervision);
    const outcome = await runStep(caller, name, run(caller, this.outcomes as Outcomes, settings), supervision);
    this.discardAfter(name);
    this.outcomes[name] = outcome;
    return outcome;
  }

  private discardAfter(name: StepName): void {
    for (const later of STEP_NAMES) {
      if (STEPS[later].after !== name) continue;
      this.discardAfter(later);
      this.outcomes[later] = undefined;
    }
  }

  /** Runs work once the earlier calls have ended. Closing the data set stops it, as its own signal does. */
  private inTurn<Result>(
    caller: string,
    { onProgress, signal }: Supervision,
    work: (supervision: Supervision) => Promise<Result>,
  ): Promise<Result> {
    const closed = this.closing.signal;
    const turn = this.queue.then(async () => {
      try {
        closed.throwIfAborted();
        return await work({ onProgress, signal: signal ? AbortSignal.any([signal, closed]) : closed });
      } catch (error) {
        if (!closed.aborted) throw error;
        throw new EigengeneError("aborted", `${caller}: the data set has been closed. Open it again with openCells.`);
      }
    });
    this.queue = turn.catch(() => undefined);
    return turn;
  }
}
