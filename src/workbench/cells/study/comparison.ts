// The genes that differ between conditions, a group of cells at a time.
import type { CellComparison } from "eigengene/cells";
import { plotVolcano } from "eigengene/plot";
import type { OptionField } from "../../ui/advice.js";
import { dataTable } from "../../ui/data-table.js";
import { box, type Child, element, fill, hint } from "../../ui/element.js";
import { selectField } from "../../ui/fields.js";
import { diagnosticMessages } from "../../ui/messages.js";
import { tableSaver } from "../panels/export.js";
import type { State } from "../state.js";
import { savableFigure } from "./figure.js";

/** In pixels. */
const VOLCANO_HEIGHT = 380;

export function comparisonResult(
  state: State,
  formula: string,
  result: CellComparison,
  fields: OptionField[],
): Child[] {
  const { comparison, groups, table, fdr, diagnostics } = result;
  const { group, samples, cells, tested, differing } = groups;
  const [save, saving] = tableSaver(state, "Genes (CSV)", "genes", table);
  const menu = selectField("Genes of", group, group[differing.indexOf(Math.max(...differing))]);
  const genes = box("genes");
  const ofGroup = box("stack");
  function showGenes(): void {
    const { value } = menu.control;
    fill(
      ofGroup,
      ...diagnosticMessages(
        diagnostics.filter(({ facts }) => facts.group === value),
        fields,
      ),
    );
    fill(genes, ...genesOf(state, result, value));
  }
  menu.control.onchange = showGenes;
  showGenes();

  const general = diagnostics.filter(({ facts }) => !group.includes(facts.group as string));
  const counts = { Group: group, Differing: differing, Tested: tested, Samples: samples, Cells: cells };
  return [
    element("p", { className: "verdict", role: "status" }, comparison),
    hint(`Design ${formula}, at a false discovery rate of ${fdr}. Finding none does not show that nothing changed.`),
    ...diagnosticMessages(general, fields),
    dataTable(counts, { label: "Genes that differ in each group" }),
    box("fields", menu.element, save),
    saving,
    ofGroup,
    genes,
  ];
}

function genesOf(state: State, { table, comparison, fdr }: CellComparison, group: string): HTMLElement[] {
  const rows = [...table.group.keys()].filter((row) => table.group[row] === group && table.pAdj[row] >= 0);
  if (rows.length === 0) return [hint("No gene of this group has enough counts to be tested.")];
  rows.sort((a, b) => table.pValue[a] - table.pValue[b]);
  const feature = rows.map((row) => table.feature[row]);
  const [estimate, pValue, pAdj] = [table.estimate, table.pValue, table.pAdj].map((all) => rows.map((row) => all[row]));

  const list = dataTable(
    { Gene: feature, "log₂ FC": estimate, p: pValue, "Adj. p": pAdj },
    {
      label: "Genes by their p-values",
      render: { "log₂ FC": (row) => estimate[row].toFixed(2).replace("Infinity", "∞") },
    },
  );
  const options = { fdr, title: group, xLabel: "log₂ fold change", height: VOLCANO_HEIGHT };
  const volcano = (width: number): SVGSVGElement =>
    plotVolcano({ feature, estimate, pValue, pAdj, comparison }, { ...options, width });
  return [list, savableFigure(state, volcano, "Volcano", `${group}-volcano`)];
}
