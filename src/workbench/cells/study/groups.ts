// The groups of cells that a data set can be asked about.
import type { Factor } from "eigengene";
import { box, type Child, fill } from "../../ui/element.js";
import { type Choice, selectField, setChoices } from "../../ui/fields.js";
import { type Atlas, CLUSTER } from "../atlas.js";
import { MOST_GROUPS, type State } from "../state.js";

export interface Groups {
  /** As on the page. */
  name: string;
  factor: Factor;
  /** The option `by` of the data set's methods. */
  by: string;
}

/** What the library calls a group without a name. */
export const UNKNOWN = "unknown";

/** The data set's names for the current clusters. An annotation of the source that has one of them comes first. */
const CLUSTER_TITLES = ["cluster", "leiden"];

export function groupColumns({ columns, titles, analysed }: Atlas): Groups[] {
  const taken = new Set(titles.values());
  return [...columns].flatMap(([name, factor]) => {
    if (factor instanceof Float64Array || factor.levels.length > MOST_GROUPS) return [];
    const by = analysed && name === CLUSTER ? CLUSTER_TITLES.find((title) => !taken.has(title)) : titles.get(factor);
    return by === undefined ? [] : [{ name, factor, by }];
  });
}

export interface GroupMenu {
  element: HTMLElement;
  control: HTMLSelectElement;
  /** Nothing, where there are no groups or none are chosen. */
  chosen(): Groups | undefined;
}

interface GroupMenuOptions {
  /** The words for a choice of no groups, where that is one. */
  none?: string;
  /** Which groups are offered. By default, all. */
  offers?(groups: Groups): boolean;
  /** Whether it goes to the groups that colour the map, until the user has chosen others. */
  followsMap?: boolean;
}

/** A menu that keeps up with the annotations. */
export function groupMenu(state: State, label: string, options: GroupMenuOptions = {}): GroupMenu {
  const { none, offers = () => true, followsMap } = options;
  const { element, control } = selectField(label, []);
  const offered = (): Groups[] => groupColumns(state.atlas).filter(offers);
  let isChosen = false;
  control.addEventListener("change", () => (isChosen = true));

  function update(): void {
    const names = offered().map(({ name }) => name);
    const onMap = names.find((name) => name === state.grouping.value?.name);
    const choices: Choice[] = none === undefined ? names : [...names, ["", none]];
    const kept = control.options.length > 0 ? control.value : names[0];
    setChoices(control, choices, followsMap && !isChosen ? (onMap ?? kept) : kept);
  }
  state.grouping.watch(update);
  update();
  return { element, control, chosen: () => offered().find(({ name }) => name === control.value) };
}

export interface AnswerPlace {
  element: HTMLElement;
  show(groups: Groups | undefined, ...answer: Child[]): void;
}

/** A place for an answer about some groups. It empties once they are replaced, since their names then mean other cells. */
export function answerPlace({ atlas, grouping }: State): AnswerPlace {
  const element = box("stack");
  let subject: Groups | undefined;
  grouping.watch(() => {
    if (subject && atlas.columns.get(subject.name) !== subject.factor) fill(element);
  });
  return {
    element,
    show(groups, ...answer) {
      subject = groups;
      fill(element, ...answer);
    },
  };
}
