// The user's own genes in each group of cells.
import { plotMarkers } from "eigengene/plot";
import type { WorkerCellDataSet } from "eigengene/worker";
import { card } from "../../ui/element.js";
import { form, submitButton, textField } from "../../ui/fields.js";
import type { Supervision } from "../../ui/task.js";
import type { State } from "../state.js";
import { savableFigure } from "./figure.js";
import { answerPlace, groupMenu, groupColumns } from "./groups.js";

/** Nothing where the cells have no groups. */
export function dotPlotPanel(state: State, data: WorkerCellDataSet): HTMLElement | undefined {
  const { atlas } = state;
  if (groupColumns(atlas).length === 0) return undefined;
  const task = state.formRunner();
  const genes = textField("Genes to plot", "", "CD3D, MS4A1, LYZ");
  genes.control.required = true;
  genes.element.classList.add("wide");
  const menu = groupMenu(state, "Rows", { followsMap: true });
  const place = answerPlace(state);

  async function draw(supervision: Supervision): Promise<void> {
    const groups = menu.chosen();
    place.show(groups);
    const names = genesIn(genes.control.value, atlas.geneNames);
    const summary = await data.summarize(names, { by: groups?.by, ...supervision });
    supervision.signal.throwIfAborted();
    place.show(
      groups,
      savableFigure(state, () => plotMarkers(summary), "Dot plot", "dot-plot"),
    );
  }
  const fields = [genes.element, menu.element, submitButton("Draw")];
  const asking = form(() => task.run("Waiting to summarise", draw), ...fields);
  return card("Dot plot", asking, task.element, place.element);
}

/** A space separates two names, unless it is within the name of a gene. Letter case is forgiven, as in the search. */
function genesIn(text: string, known: string[]): string[] {
  const spell = (name: string): string | undefined =>
    known.includes(name) ? name : known.find((gene) => gene.toLowerCase() === name.toLowerCase());
  const entries = text.split(/[,;]/).map((entry) => entry.trim());
  const names = entries.flatMap((entry) => spell(entry) ?? entry.split(/\s+/)).filter(Boolean);
  return names.map((name) => spell(name) ?? name);
}
