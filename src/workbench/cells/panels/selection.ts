import { dataTable } from "../../ui/data-table.js";
import { box, button, card, element, fill } from "../../ui/element.js";
import { quantityOf } from "../../ui/numbers.js";
import type { Atlas } from "../atlas.js";
import { FIXED_OPTIONS } from "../fields.js";
import type { Selection, State } from "../state.js";
import { analyseSubset } from "../study/subset.js";
import { tableSaver } from "./export.js";

/** The selected cells, their barcodes, and the way to an analysis of their own. */
export function selectionPanel(state: State, onSubset: (atlas: Atlas) => void): HTMLElement {
  const { data } = state.atlas;
  const task = state.formRunner(FIXED_OPTIONS);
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
    const [save, saving] = tableSaver(state, "Barcodes (CSV)", "barcodes", table);
    const subCluster =
      data &&
      button("Sub-cluster", () =>
        task.run("Waiting to sub-cluster", async (supervision) => {
          onSubset(await analyseSubset(state, data, selection, supervision));
        }),
      );
    const clear = button("Clear", () => state.selection.set(undefined));
    const list = element(
      "details",
      {},
      element("summary", {}, "List the barcodes"),
      dataTable(table, { label: "Barcodes", pageSize: 8 }),
    );
    fill(summary, element("strong", {}, quantityOf(selection.cells.length, "cell")), ` ${selection.description}`);
    fill(details, box("row", save, subCluster, clear), saving, list);
  }
  state.selection.watch(show);
  show();
  return card("Selection", summary, details, task.element);
}
