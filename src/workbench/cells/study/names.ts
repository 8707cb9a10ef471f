// Naming the clusters, by hand or from a file of marker genes.
import type { Factor } from "eigengene";
import type { CellLabels, GivenLabels, MarkerLabels } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { dataTable } from "../../ui/data-table.js";
import { fileButton } from "../../ui/drop-zone.js";
import { box, button, card, element, fill, hint } from "../../ui/element.js";
import { form, submitButton, textField } from "../../ui/fields.js";
import { diagnosticMessages } from "../../ui/messages.js";
import type { Supervision } from "../../ui/task.js";
import type { Subset } from "../atlas.js";
import { worker } from "../source.js";
import type { State } from "../state.js";
import { groupMenu, type Groups, groupColumns, UNKNOWN } from "./groups.js";

export interface NamesPanel {
  element: HTMLElement;
  nameByMarkers(file: File): void;
}

/** Nothing where the cells have no groups. */
export function namesPanel(state: State, data: WorkerCellDataSet): NamesPanel | undefined {
  const { atlas } = state;
  if (groupColumns(atlas).length === 0) return undefined;
  const task = state.formRunner();
  const menu = groupMenu(state, "Groups to name");
  const title = textField("Save the names as", atlas.subset ? "subtype" : "type");
  title.control.required = true;
  const [list, outcome] = [box("fields names"), box("stack")];
  /** The annotations that were made here. Those are replaced without a question. */
  const given = new WeakSet<Factor>();
  let listed: Groups | undefined;
  let inputs = new Map<string, HTMLInputElement>();

  const titled = (): Groups | undefined => groupColumns(atlas).find(({ by }) => by === title.control.value.trim());

  function listGroups(): void {
    const groups = menu.chosen();
    if (!groups || groups.factor === listed?.factor) return;
    listed = groups;
    const earlier = titled();
    const names = earlier && labelsOfGroups(earlier.factor, groups.factor);
    const used = [...new Set(groups.factor.codes)].filter((code) => code >= 0).sort((a, b) => a - b);
    const fields = used.map((code) => {
      const level = groups.factor.levels[code];
      return { level, ...textField(`${groups.name} ${level}`, typable(names?.get(code)), UNKNOWN) };
    });
    inputs = new Map(fields.map(({ level, control }) => [level, control]));
    fill(list, ...fields.map((field) => field.element));
    fill(outcome);
  }
  function mayReplace(name: string): boolean {
    const [earlier] = [...atlas.titles].find(([, own]) => own === name) ?? [];
    if (!earlier || given.has(earlier as Factor)) return true;
    return confirm(`Replace the annotation “${name}”?\n\nTo keep it, cancel and save the names as another.`);
  }
  function adopt(name: string, { labels, table, diagnostics }: CellLabels): void {
    given.add(labels);
    table.group.forEach((group, row) => Object.assign(inputs.get(group) ?? {}, { value: typable(table.label[row]) }));
    const warnings = diagnostics.filter(({ code }) => code !== "column-replaced");
    state.adopt(name, labels);
    fill(outcome, ...diagnosticMessages(warnings), fitTable(table), atlas.subset && copier(atlas.subset, name, labels));
  }
  function copier({ parentName, copyNames }: Subset, name: string, labels: Factor): HTMLElement {
    const status = element("p", { className: "hint", role: "status" });
    async function copy(supervision: Supervision): Promise<void> {
      await copyNames(name, labels, supervision);
      status.textContent = `Copied as “${name}”.`;
    }
    return box(
      "row",
      button(`Copy the names to ${parentName}`, () => task.run("Waiting to copy the names", copy)),
      status,
    );
  }
  function annotate(request: (supervision: Supervision) => Promise<GivenLabels | MarkerLabels>): void {
    const name = title.control.value.trim();
    const by = listed?.by;
    if (!mayReplace(name)) return;
    void task.run("Waiting to name the groups", async (supervision) => {
      adopt(name, await data.annotate(name, await request(supervision), { by, ...supervision }));
    });
  }
  async function typedNames(): Promise<GivenLabels> {
    const typed = [...inputs].map(([group, { value }]) => [group, value.trim()] as const).filter(([, name]) => name);
    if (typed.length === 0) throw new Error("No group has a name yet. Type one, or choose a marker file.");
    return new Map(typed);
  }
  function nameByMarkers(file: File): void {
    details.open = true;
    annotate(async ({ signal }) => ({ markers: await worker.readGeneSets(file, { signal }) }));
  }

  menu.control.onchange = listGroups;
  state.grouping.watch(listGroups);
  listGroups();
  const chooser = fileButton("Marker file (GMT)", {}, ([file]) => nameByMarkers(file));
  const buttons = box("row", submitButton("Apply the names", ""), chooser);
  const details = element(
    "details",
    {},
    element("summary", {}, "By hand, or from marker genes"),
    form(() => annotate(typedNames), menu.element, title.element, list, buttons),
  );
  return { element: card("Name the clusters", details, task.element, outcome), nameByMarkers };
}

function typable(label = UNKNOWN): string {
  return label === UNKNOWN ? "" : label;
}

/** The label that an annotation gives each group, by its code. Nothing if it splits the cells of any group. */
function labelsOfGroups(annotation: Factor, groups: Factor): Map<number, string> | undefined {
  const labels = new Map<number, string>();
  for (const [cell, code] of groups.codes.entries()) {
    const label = annotation.levels[annotation.codes[cell]] ?? "";
    if ((labels.get(code) ?? label) !== label) return undefined;
    labels.set(code, label);
  }
  return labels;
}

/** Only names from markers have a fit. */
function fitTable({ group, label, fit, alternative = [] }: CellLabels["table"]): HTMLElement | undefined {
  if (!fit) return undefined;
  const columns = { Group: group, Name: label, Fit: fit, "Next best": alternative.map((name) => name ?? "") };
  const table = dataTable(columns, { label: "Names from markers", render: { Fit: (row) => fit[row].toFixed(2) } });
  return box(
    "stack",
    table,
    hint("The fit is the share of a type's genes that the group has. Check it by the markers."),
  );
}
