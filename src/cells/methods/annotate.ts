import {
  type AsyncSteps,
  EigengeneError,
  type Factor,
  inCode,
  is,
  isFactor,
  isRecord,
  option,
  readArgument,
  readOptions,
  type Rules,
  say,
  show,
  type Supervision,
  SUPERVISION_OPTIONS,
} from "../../core/index.js";
import { type GeneSets, readSets } from "../../inference/index.js";
import type { StudySource } from "../../io/index.js";
import { labelByHand } from "../labels/by-hand.js";
import { labelByMarkers } from "../labels/by-markers.js";
import { labelByReference, REFERENCE_PHASES } from "../labels/by-reference.js";
import { type CellLabels, type Labelling, cellLabels } from "../labels/labelling.js";
import { runPhases } from "../progress.js";
import { groupsBy } from "../questions/groups.js";
import { findSets } from "../questions/sets.js";
import { CLUSTERS, contextNow, needGroups } from "./ask.js";
import { addColumns, requireFreeNames } from "./new-columns.js";
import { startReference } from "./reference.js";
import { needCells, type Session } from "./session.js";

export interface AnnotateOptions extends Supervision {
  /**
   * The annotation whose groups are labelled. Finer groups tell more types apart. By default the clusters or, until
   * there are some, the source's own column `cluster`.
   */
  by?: string;
}

/**
 * Each group gets the name of the set whose genes it has most fully: in enough of its cells, and at a mean near that of
 * the highest group. The `fit` is the share of the set's genes that it has.
 */
export interface MarkerLabels extends AnnotateOptions {
  /**
   * The genes that mark each type, by its name. Give each set genes that its relatives lack. A type without a set can
   * be claimed by a close relative's, as NK cells are by cytotoxic T cells.
   */
  markers: GeneSets;
}

/**
 * Each cell gets the reference's likeliest type, by naive Bayes on the types' mean profiles and by its neighbours'
 * votes. A factor for each gene takes up the difference of batch. The `fit` is how far a group and its types have each
 * other's markers, so a state that changes most of those, such as strong stimulation, may come out unknown.
 */
export interface ReferenceLabels extends AnnotateOptions {
  /** Another data set, or a source such as a saved study, with at least two types. Genes are matched by id or name. */
  reference: StudySource | { columns: () => Promise<unknown> };
  /** The reference's annotation that holds its labels. By default, the one with the name that is being given. */
  column?: string;
}

/** A label for each cluster, by its name or number, as in `{ 0: "T", 1: "B" }`. */
export type GivenLabels = Readonly<Record<string, string>> | ReadonlyMap<string | number, string> | readonly string[];

const CALLER = "annotate";

const OPTIONS = { by: is.string().optional(), ...SUPERVISION_OPTIONS } satisfies Rules<AnnotateOptions>;

/** Finds the groups and labels them, in the data set's turn. */
type Labeller = (supervision: Supervision) => Promise<[Factor, Labelling]>;

export function annotateMethod(
  session: Session,
): (
  name: string,
  labels: GivenLabels | Factor | MarkerLabels | ReferenceLabels,
  options?: AnnotateOptions,
) => Promise<CellLabels> {
  return async (column, labels, options) => {
    const name = readArgument(CALLER, "name", column, is.string());
    const [settings, label] = chooseLabeller(session, name, labels, options);
    return session.queue.add(CALLER, settings, async (supervision) => {
      requireFreeNames(CALLER, session, [name]);
      const [groups, labelling] = await label(supervision);
      const replaced = addColumns(session, { [name]: cellLabels(CALLER, groups, labelling).labels });
      return cellLabels(CALLER, groups, { ...labelling, diagnostics: [...labelling.diagnostics, ...replaced] });
    });
  };
}

function chooseLabeller(session: Session, name: string, given: unknown, options?: object): [Supervision, Labeller] {
  const common = readOptions(CALLER, options, OPTIONS);
  if (isFactor(given)) return [readOptions(CALLER, options, SUPERVISION_OPTIONS), byCell(session, name, given)];
  if (isRecord(given) && "reference" in given) {
    const rules = { reference: is.data(), column: is.string().or(name), ...OPTIONS };
    const { reference, column, by, ...settings } = readOptions(CALLER, { ...options, ...given }, rules);
    return [settings, byReference(session, by, startReference(CALLER, reference, column, settings.signal))];
  }
  if (isRecord(given) && "markers" in given) {
    const { markers, by, ...settings } = readOptions(
      CALLER,
      { ...options, ...given },
      { markers: is.data(), ...OPTIONS },
    );
    return [settings, byMarkers(session, by, markers)];
  }
  const pairs = readGivenLabels(given);
  return [
    common,
    async (supervision) => {
      const groups = await needGroups(session, CALLER, common.by, supervision);
      return [groups, labelByHand(CALLER, common.by ?? CLUSTERS, groups, pairs)];
    },
  ];
}

function byCell(session: Session, name: string, labels: Factor): Labeller {
  return async (supervision) => {
    const { cells } = (await needCells(session, CALLER, supervision)).view;
    const groups = groupsBy({ ...contextNow(session, CALLER), column: () => labels }, name);
    if (groups.codes.length === cells) {
      return [groups, { verdicts: groups.levels.map((label) => ({ label })), diagnostics: [] }];
    }
    const problem = say`there are ${{ length: groups.codes.length }} labels for ${{ cells }} kept cells.`;
    throw new EigengeneError("shape-mismatch", CALLER, problem, ["give one for each"]);
  };
}

function byMarkers(session: Session, by: string | undefined, markers: unknown): Labeller {
  if (!isRecord(markers)) {
    const problem = say`${option("markers")} must be an object with the genes of each type, but got ${show(markers)}.`;
    throw new EigengeneError("invalid-option", CALLER, problem, [inCode("read a file of them with readGeneSets")]);
  }
  const sets = readSets(CALLER, markers);
  return async (supervision) => {
    const { found, diagnostics } = findSets(CALLER, session.runner.study.view, sets);
    const groups = await needGroups(session, CALLER, by, supervision);
    const work = labelByMarkers(contextNow(session, CALLER), groups, found);
    return [groups, { verdicts: await runPhases(CALLER, CALLER, undefined, work, supervision), diagnostics }];
  };
}

function byReference(
  session: Session,
  by: string | undefined,
  getProfiles: ReturnType<typeof startReference>,
): Labeller {
  return async (supervision) => {
    const profiles = await getProfiles(session, supervision);
    const groups = await needGroups(session, CALLER, by, supervision);
    const context = contextNow(session, CALLER);
    // Making a graph could change the kept cells of a source that has its own map, so the cells vote only if there is one.
    const graph = session.runner.study.recordOf("neighbors") && context.graph("neighbors");
    const work: AsyncSteps<Labelling> = labelByReference(context, groups, profiles, graph);
    return [groups, await runPhases(CALLER, CALLER, REFERENCE_PHASES, work, supervision)];
  };
}

function readGivenLabels(given: unknown): [group: string, label: string][] {
  const entries: [unknown, unknown][] =
    given instanceof Map ? [...given] : isRecord(given) || Array.isArray(given) ? Object.entries(given) : [];
  const odd = entries.find(([, label]) => typeof label !== "string" || label.trim() === "");
  if (entries.length > 0 && !odd) return entries.map(([group, label]) => [String(group), label as string]);
  const got = odd ? `${show(odd[1])} for ${show(odd[0])}` : show(given);
  const problem = `the labels must give a text for each cluster, but got ${got}.`;
  throw new EigengeneError("invalid-argument", CALLER, problem, [
    inCode('write it as { 0: "T", 1: "B" }, as { markers: geneSets } or as { reference: otherStudy }'),
  ]);
}
