/// <reference lib="esnext.disposable" preserve="true" />
import {
  type Diagnosed,
  diagnosed,
  EigengeneError,
  inCode,
  is,
  type Labels,
  type Noted,
  noted,
  option,
  readOptions,
  refuseOptions,
  say,
  SUPERVISION_OPTIONS,
} from "../core/index.js";
import {
  type Annotations,
  eachName,
  type Inputs,
  inputsOf,
  Shelf,
  type SpillOptions,
  type StudySource,
} from "../io/index.js";
import { withNamesListed } from "./listed-names.js";
import type { CellMarkers } from "./markers/find.js";
import { METHODS, type DataSetMethods } from "./methods/index.js";
import { type Session, SESSIONS } from "./methods/session.js";
import { OPEN_PHASES, OPEN_RULES, type OpenCellsOptions, openStudy } from "./open.js";
import { localExecutor } from "./passes/local.js";
import { runPhases } from "./progress.js";
import { Queue } from "./queue.js";
import { StepRunner } from "./runner.js";
import { type Given, rulesOf, stated, type Step } from "./step.js";
import {
  type FilterOptions,
  publicSteps,
  type RecipeOptions,
  type ResultOf,
  STEP_LIST,
  type StepName,
  type StepOptions,
  STEPS,
} from "./steps/index.js";
import type { MarkersOptions } from "./steps/markers.js";
import type { Study } from "./study.js";

/** The result of each step that has run and has not been discarded since. */
export type CellResults = { [Name in StepName]?: ResultOf<Name> };

type StepMethods = {
  [Name in keyof typeof STEPS as Exclude<Name, "quality" | "markers">]: (
    options?: Name extends "filter" ? FilterOptions : StepOptions<Name>,
  ) => Promise<ResultOf<Name>>;
};

/**
 * Counts, and the steps that have been taken on them. `warnings` are those of the steps that stand, and `notes` say
 * what the reader chose or set aside.
 *
 * A step first runs those that it needs and lacks, with their defaults. Once it succeeds, it discards what was made
 * from its earlier result: Leiden and `umap` are made from `neighbors`, k-means and `tsne` from the components,
 * `markers()` from `cluster`, and `markers(labels)` from `filter` alone. Calls run in the order in which they are made.
 *
 * A source with `embeddings` has been filtered by its author. Until `filter` or a step that needs it has run, the other
 * methods take all its cells, so they go with its own map.
 */
export interface CellDataSet extends StepMethods, DataSetMethods, Readonly<Diagnosed & Noted>, AsyncDisposable {
  /** All the cells, before filtering. */
  readonly cellNames: string[];
  /** All the genes, before filtering. */
  readonly geneNames: string[];
  /** The source's annotations of all the cells, by column. */
  readonly cellData: Annotations["cellData"];
  /** The source's embeddings of all the cells, by name. */
  readonly embeddings: Annotations["embeddings"];

  /**
   * The genes that mark each group off from the rest. The groups are the clusters, unless `labels` names an annotation,
   * or holds a label for each kept cell or for each cell of the source. Cells with a missing label take no part, so to
   * compare just two groups, make the other labels `null`. It throws unless there are from 2 to 1,000 groups.
   */
  markers(labels?: string | Labels, options?: MarkersOptions): Promise<CellMarkers>;

  /** A copy of the results that stand, by step. */
  results(): CellResults;

  /** Stops any step that is running, and releases the counts, their temporary file and the results. */
  close(): Promise<void>;
}

export interface ResumeOptions {
  /**
   * Whether the steps of a saved study stand, without being computed again. If not, its results are only annotations of
   * its cells. By default they do.
   */
  resume?: boolean;
}

/** The steps that others take unasked can be turned off, or told the batches, for the whole data set. */
type Switches = Pick<RecipeOptions, "doublets" | "integrate" | "integrateBy">;

const SWITCH_RULES = rulesOf({
  doublets: STEPS.doublets.options.doublets,
  integrate: STEPS.integrate.options.integrate,
  integrateBy: STEPS.integrate.options.integrateBy,
});

/**
 * Opens single-cell counts, or a saved study, to work on step by step. It reads and checks all the counts, and takes no
 * step. Close the data set when done, or declare it with `await using`.
 *
 * @param source As for `analyzeCells`.
 * @param options Those of `OpenCellsOptions` and `ResumeOptions`. `doublets`, `integrate` and `integrateBy` here hold
 * for the steps that others take unasked.
 * @example
 * const cells = await openCells("examples/pbmc700");
 * await cells.pca({ components: 20 }); // filters and selects the genes first
 * const { cluster } = await cells.cluster({ resolution: 0.5 });
 * const { table } = await cells.markers();
 * await cells.close();
 */
export async function openCells(
  source: StudySource,
  options?: OpenCellsOptions & ResumeOptions & Switches,
): Promise<CellDataSet> {
  const caller = "openCells";
  const rules = { ...OPEN_RULES, ...SWITCH_RULES, resume: is.boolean().or(true) };
  const { doublets, integrate, integrateBy, ...settings } = readOptions(caller, options, rules);
  const shelf = await Shelf.open(caller, settings);
  try {
    const opening = openStudy(caller, source, { ...settings, shelf, withEmbeddings: true }, localExecutor(settings), {
      doublets,
      integrate,
      integrateBy,
    });
    const study = await runPhases(caller, "read", OPEN_PHASES, opening, settings);
    const read = await inputsOf(caller, source, settings);
    const { spillAfter, spillFolder } = settings;
    return dataSetOf(study, { shelf, read, spilling: { spillAfter, spillFolder }, users: 0 });
  } catch (error) {
    await shelf.close();
    throw error;
  }
}

/** What a data set shares with its subsets. */
interface Held {
  shelf: Shelf;
  read: Inputs;
  spilling: SpillOptions;
  /** How many of them are open. */
  users: number;
}

function dataSetOf(study: Study, held: Held): CellDataSet {
  const { source } = study;
  const [runner, queue] = [new StepRunner(study, true), new Queue()];
  const session: Session = {
    runner,
    queue,
    read: held.read,
    spilling: held.spilling,
    share: (other) => dataSetOf(other, held),
  };
  held.users++;
  // The file of a saved study has the results among its annotations.
  const inFile = study.records.length > 0 ? study.selection() : source;

  function results(...extra: []): CellResults {
    refuseOptions("results", extra);
    const standing = publicSteps().filter(([name]) => runner.study.recordOf(name));
    return structuredClone(
      Object.fromEntries(standing.map(([name]) => [name, withNamesListed(runner.study.resultOf(name))])),
    );
  }

  let closing: Promise<void> | undefined;
  async function release(): Promise<void> {
    await queue.close();
    runner.study = runner.study.holding([]);
    if (--held.users === 0) await held.shelf.close();
  }
  async function close(...extra: []): Promise<void> {
    refuseOptions("close", extra);
    await (closing ??= release());
  }

  const steps = publicSteps().map(([name, step]) => [name, stepMethod(session, name, step)]);
  const methods = Object.entries(METHODS).map(([name, make]) => [name, make(session)]);
  const dataSet: CellDataSet = {
    ...(Object.fromEntries([...steps, ...methods]) as StepMethods & DataSetMethods & Pick<CellDataSet, "markers">),
    cellNames: [...eachName(source.cellNames)],
    geneNames: [...source.geneNames],
    cellData: structuredClone(inFile.cellData),
    embeddings: inFile.embeddings,
    ...noted(study.diagnostics),
    get diagnostics() {
      return runner.study.diagnostics;
    },
    get warnings() {
      return diagnosed(runner.study.diagnostics).warnings;
    },
    results,
    close,
    [Symbol.asyncDispose]: close,
  };
  SESSIONS.set(dataSet, session);
  return dataSet;
}

function stepMethod(
  { runner, queue }: Session,
  name: string,
  step: Step,
): (...parameters: unknown[]) => Promise<unknown> {
  const sequels = STEP_LIST.filter(([, { sequel }]) => sequel?.of === name);
  const all = [step, ...sequels.map(([, sequel]) => sequel)].flatMap(({ options }) => Object.entries(options));
  const options = Object.fromEntries(all.filter(([option]) => option !== step.argument));
  return async (...parameters) => {
    const first = step.argument ? { [step.argument]: parameters.shift() } : {};
    const settings = readOptions(name, parameters[0], { ...rulesOf(options), ...SUPERVISION_OPTIONS });
    if ((settings as Given)[name] === false) {
      const problem = say`${option(name)} is false, but this method takes that very step.`;
      throw new EigengeneError("invalid-option", name, problem, [
        inCode("give that to openCells to do without the step"),
      ]);
    }
    const given = { ...stated(parameters[0], settings), ...first };
    const turn = queue.add(name, settings, async (supervision) => {
      // The caller may change or transfer what it gets, and later steps need it as it is.
      return structuredClone(withNamesListed(await runner.take(name, name, given, supervision)));
    });
    if (step.leavesOutCells) queue.fence();
    return turn;
  };
}
