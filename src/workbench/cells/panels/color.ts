// Choosing what colours the cells: a column, a gene, or the clusters at another resolution.
import type { Factor } from "eigengene";
import type { CellClusters } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { box, card, element, fill } from "../../ui/element.js";
import { type Choice, form, numberField, selectField, setChoices, submitButton, textField } from "../../ui/fields.js";
import { quantityOf } from "../../ui/numbers.js";
import type { TaskRunner } from "../../ui/task.js";
import { CLUSTER, clusterColumn } from "../atlas.js";
import type { State } from "../state.js";
import { gradientLegend } from "./legend.js";

const MOST_SUGGESTIONS = 30;

const SUPPORTED = "that the counts support";

export interface ColorPanel {
  element: HTMLElement;
  showGene(gene: string): void;
}

export function colorPanel(state: State): ColorPanel {
  const { columns, geneNames, data, analysed } = state.atlas;
  const task = state.formRunner();
  const menu = selectField("Annotation", []);
  const search = geneSearch(geneNames, showGene);
  const legend = box("legend");

  function showGene(name: string): void {
    if (!data) return;
    void task.run(`Reading ${name}`, async (supervision) => {
      const values = await data.expression(name, supervision);
      supervision.signal.throwIfAborted();
      state.gradient.set({ name, values, isGene: true });
    });
  }
  menu.control.onchange = () => {
    task.cancel();
    state.colorBy([...columns.keys()][Number(menu.control.value)]);
  };
  state.gradient.watch((gradient) => {
    // Values are places, since a column may have any name.
    const names = [...columns.keys()];
    const choices = names.map((name, place): Choice => [`${place}`, name]);
    const chosen = gradient?.isGene ? -1 : names.indexOf((gradient ?? state.grouping.value)?.name ?? "");
    setChoices(menu.control, chosen < 0 ? [["-1", "None"], ...choices] : choices, `${chosen}`);
    search.control.value = gradient?.isGene ? gradient.name : "";
    fill(legend, gradient ? gradientLegend(state, gradient) : state.legend);
  });

  const clustering = analysed && resolutionForm(state, analysed, state.formRunner());
  const panel = card("Colour", box("fields", menu.element), data && search.element, task.element, legend, clustering);
  panel.classList.add("color-panel");
  return { element: panel, showGene };
}

function geneSearch(
  genes: string[],
  onChoose: (gene: string) => void,
): { element: HTMLElement; control: HTMLInputElement } {
  const { element: label, control } = textField("Gene", "", "Search by name");
  const suggestions = element("datalist", { id: "gene-suggestions" });
  const folded = genes.map((gene) => gene.toLowerCase());
  control.setAttribute("list", suggestions.id);

  function choose(): void {
    const typed = control.value.trim();
    if (typed) onChoose(genes.includes(typed) ? typed : (genes[folded.indexOf(typed.toLowerCase())] ?? typed));
  }
  control.oninput = (event) => {
    // This is how browsers report that a suggestion was taken.
    if (!(event instanceof InputEvent) || event.inputType === "insertReplacementText") return choose();
    const typed = control.value.trim().toLowerCase();
    const starting = genes.filter((_, gene) => folded[gene].startsWith(typed)).sort((a, b) => a.length - b.length);
    const containing = genes.filter((_, gene) => folded[gene].indexOf(typed) > 0);
    fill(
      suggestions,
      ...[...starting, ...containing].slice(0, MOST_SUGGESTIONS).map((value) => element("option", { value })),
    );
  };
  return { element: form(choose, label, submitButton("Show", ""), suggestions), control };
}

/** The components and the neighbours are kept, so only the clustering is done again. With no resolution, the counts decide. */
function resolutionForm(state: State, data: WorkerCellDataSet, task: TaskRunner): HTMLElement {
  const resolution = numberField("Cluster resolution", 1, { min: 0 });
  Object.assign(resolution.control, { required: false, value: "", placeholder: "Automatic" });
  // The field may hold a value that was cancelled, or never applied.
  const applied = element("p", { className: "hint", role: "status" });
  function showApplied(basis: string): void {
    const { levels } = state.atlas.columns.get(CLUSTER) as Factor;
    applied.textContent = `${quantityOf(levels.length, "cluster")} ${basis}.`;
  }
  /** A cancellation may come too late, and the page must show the clusters that would be saved. */
  async function madeAnyway(): Promise<CellClusters | undefined> {
    // Opening other data cancels the work too, and closes these.
    const standing = (await data.results().catch(() => undefined))?.cluster;
    const { codes } = state.atlas.columns.get(CLUSTER) as Factor;
    return standing?.cluster.some((code, cell) => code !== codes[cell]) ? standing : undefined;
  }
  async function recluster(): Promise<void> {
    const { value, valueAsNumber } = resolution.control;
    const options = { resolution: value === "" ? undefined : valueAsNumber };
    const answer = await task.run("Waiting to cluster", (supervision) => data.cluster({ ...options, ...supervision }));
    const clusters = answer ?? (await madeAnyway());
    if (!clusters) return;
    state.atlas.columns.set(CLUSTER, clusterColumn(clusters));
    state.colorBy(CLUSTER);
    showApplied(value === "" ? SUPPORTED : `at resolution ${valueAsNumber}`);
  }
  showApplied(state.atlas.isNew ? SUPPORTED : "as they were saved");
  return box("stack resolution", form(recluster, resolution.element, submitButton("Apply", "")), applied, task.element);
}
