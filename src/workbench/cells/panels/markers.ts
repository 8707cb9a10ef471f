// The marker genes of the groups that are on the map, or of the selected cells.
import type { Diagnostic, Factor } from "eigengene";
import type { CellMarkers, MarkerTable } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { dataTable } from "../../ui/data-table.js";
import { box, button, card, element, fill, hint } from "../../ui/element.js";
import { selectField } from "../../ui/fields.js";
import { diagnosticMessages } from "../../ui/messages.js";
import { shortNumber } from "../../ui/numbers.js";
import type { Supervision } from "../../ui/task.js";
import { type Atlas, CLUSTER } from "../atlas.js";
import { MOST_GROUPS, type Selection, type State } from "../state.js";
import { markerWarnings } from "../warnings.js";
import { Watched } from "../watched.js";

export interface MarkersPanel {
  element: HTMLElement;
  /** The markers of the selected cells or, with none selected, of every group. */
  shown: Watched<MarkerTable | undefined>;
  /** A data set saves the markers that it found last. This makes them those of the last groups shown, not of a selection. */
  prepareSaving(supervision: Supervision): Promise<void>;
}

type Subject = Factor | Selection;

type Found = CellMarkers & { warnings: Diagnostic[] };

const SELECTED = "selected";

export function markersPanel(state: State, showGene: (gene: string) => void): MarkersPanel {
  const { data } = state.atlas;
  if (data) return followMarkers(state, data, showGene);
  const element = card("Markers", hint("Markers need the file's values."));
  return { element, shown: new Watched<MarkerTable | undefined>(undefined), prepareSaving: async () => {} };
}

function followMarkers(state: State, data: WorkerCellDataSet, showGene: (gene: string) => void): MarkersPanel {
  const { atlas } = state;
  const task = state.taskRunner();
  const shown = new Watched<MarkerTable | undefined>(undefined);
  const content = box("stack");
  const known = new WeakMap<Subject, Found>();
  let inDataSet: Subject | undefined;
  let lastGroups: Factor | undefined;

  /** `chosen` is a group that is selected. The export then has only the group on show. */
  function showGroups(label: string, { groups, table, compared }: CellMarkers, chosen?: string): void {
    const menu = selectField(label, groups, chosen);
    const place = box("stack");
    function showGroup(): void {
      const rows = markersOfGroup(table, menu.control.value);
      fill(place, markerList(rows, showGene));
      shown.set(chosen === undefined ? table : rows);
    }
    menu.control.onchange = showGroup;
    const replicates = compared === "samples" ? [hint("The samples are the replicates, not their cells.")] : [];
    fill(content, box("fields", menu.element), ...replicates, place);
    showGroup();
  }
  function showSelected({ table }: CellMarkers): void {
    const rows = markersOfGroup(table, SELECTED);
    fill(content, hint("The selected cells against all others."), markerList(rows, showGene));
    shown.set(rows);
  }
  async function ask(subject: Subject, supervision: Supervision): Promise<Found> {
    // A call that is cancelled may have ended or not.
    inDataSet = undefined;
    const markers = await data.markers(markerLabels(subject, atlas), supervision);
    inDataSet = subject;
    return { ...markers, warnings: markerWarnings(data) };
  }
  async function find(subject: Subject, show: (markers: CellMarkers) => void): Promise<void> {
    fill(content);
    const retry = button("Find the markers", update);
    const found =
      known.get(subject) ??
      (await task.run("Waiting to find markers", (supervision) => ask(subject, supervision), retry));
    if (!found) return;
    known.set(subject, found);
    if ("codes" in subject) lastGroups = subject;
    show(found);
    content.append(...diagnosticMessages(found.warnings));
  }
  async function prepareSaving(supervision: Supervision): Promise<void> {
    const stands = lastGroups && [...atlas.columns.values()].includes(lastGroups);
    if (lastGroups && stands && lastGroups !== inDataSet) await ask(lastGroups, supervision);
  }
  function update(): void {
    const [grouping, selection] = [state.grouping.value, state.selection.value];
    const groupCount = grouping?.sizes.filter(Boolean).length ?? 0;
    const isComparable = groupCount >= 2 && groupCount <= MOST_GROUPS;
    const explain = (text: string): void => fill(content, hint(text));
    task.cancel();
    shown.set(undefined);
    // One chosen group is among the grouping's own markers, where it has them.
    if (selection && !(isComparable && selection.groups?.length === 1)) {
      if (selection.cells.length === atlas.cellNames.length) {
        explain("Every cell is selected, so there are none to compare them with.");
      } else void find(selection, showSelected);
    } else if (!grouping || groupCount < 2) explain("Markers need two groups or more, or a selection.");
    else if (!isComparable) {
      explain(`${grouping.name} has over ${shortNumber(MOST_GROUPS)} groups. Select cells to see their markers.`);
    } else {
      const chosen = grouping.factor.levels[selection?.groups?.[0] ?? -1];
      void find(grouping.factor, (markers) => showGroups(`${grouping.name}, against the rest`, markers, chosen));
    }
  }
  state.grouping.watch(update);
  state.selection.watch(update);
  update();
  return { element: card("Markers", task.element, content), shown, prepareSaving };
}

/** Groups go by their title, since only that tells a condition from a type, and tells a saved file whose markers it has. */
function markerLabels(subject: Subject, { cellNames, columns, titles, analysed }: Atlas): string | Factor | undefined {
  if ("cells" in subject) return selectionLabels(subject, cellNames.length);
  // Without labels, the groups are the clusters.
  return analysed && subject === columns.get(CLUSTER) ? undefined : (titles.get(subject) ?? subject);
}

function selectionLabels({ cells }: Selection, total: number): Factor {
  const codes = new Int32Array(total).fill(1);
  for (const cell of cells) codes[cell] = 0;
  return { kind: "factor", levels: [SELECTED, "others"], codes };
}

/** A group's rows are together. */
function markersOfGroup(table: MarkerTable, group: string): MarkerTable {
  const [start, end] = [table.group.indexOf(group), table.group.lastIndexOf(group) + 1];
  return Object.fromEntries(
    Object.entries(table).map(([name, column]) => [name, column.slice(start, end)]),
  ) as MarkerTable;
}

function markerList(rows: MarkerTable, showGene: (gene: string) => void): HTMLElement {
  const { gene, auc, log2FoldChange, share, shareRest, pAdj } = rows;
  const percent = (value: number): string => `${Math.round(100 * value)}`;
  const table = dataTable(
    { Gene: gene, AUC: auc, "log₂ FC": log2FoldChange, "% in / out": share, "Adj. p": pAdj },
    {
      label: "Marker genes",
      pageSize: 10,
      render: {
        Gene: (row) =>
          element("button", { className: "quiet", title: gene[row], onclick: () => showGene(gene[row]) }, gene[row]),
        AUC: (row) => auc[row].toFixed(2),
        "log₂ FC": (row) => log2FoldChange[row].toFixed(1),
        "% in / out": (row) => `${percent(share[row])} / ${percent(shareRest[row])}`,
        "Adj. p": (row) => (pAdj[row] < 1e-300 ? "<1e-300" : shortNumber(pAdj[row])),
      },
    },
  );
  return box("markers", table);
}
