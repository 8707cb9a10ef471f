import { dataTable } from "../../ui/data-table.js";
import { box, button, card, element, fill } from "../../ui/element.js";
import { countOf } from "../../ui/numbers.js";
import type { Atlas } from "../atlas.js";
import type { Selection, State } from "../state.js";
import { subsetButton } from "../study/subset.js";
import { saveTable } from "./export.js";

/** The selected cells, their barcodes, and the way to an analysis of their own. */
export function selectionPanel(state: State, onSubset: (atlas: Atlas) => void): HTMLElement {
  const task = state.formRunner();
  const subsetTask = state.formRunner();
  const summary = element("p", { role: "status" });
  const details = box("stack");

  function show(selection?: Selection): void {
    if (!selection) {
      fill(
        summary,
        element(
          "span",
          { className: "hint" },
          "Lasso cells, choose groups in the legend, or set a threshold on a gene.",
        ),
      );
      return fill(details);
    }
    const table = { barcode: selection.cells.map((cell) => state.atlas.cellNames[cell]) };
    const save = button("Barcodes (CSV)", () =>
      task.run("Writing", (supervision) => saveTable(state, "barcodes", table, supervision)),
    );
    const clear = button("Clear", () => state.selection.set(undefined));
    const list = element(
      "details",
      {},
      element("summary", {}, "List the barcodes"),
      dataTable(table, { label: "Barcodes", pageSize: 8 }),
    );
    fill(summary, element("strong", {}, countOf(selection.cells.length, "cell")), ` ${selection.description}`);
    fill(details, box("row", save, subsetButton(state, selection, subsetTask, onSubset), clear), list);
  }
  state.selection.watch(show);
  show();
  return card("Selection", summary, details, task.element, subsetTask.element);
}
