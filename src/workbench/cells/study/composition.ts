// The groups whose shares of the cells differ between conditions.
import { transpose } from "eigengene";
import type { CellComposition } from "eigengene/cells";
import { plotCounts } from "eigengene/plot";
import type { OptionField } from "../../ui/advice.js";
import { dataTable } from "../../ui/data-table.js";
import { box, type Child, element, hint } from "../../ui/element.js";
import { diagnosticMessages } from "../../ui/messages.js";
import { tableSaver } from "../panels/export.js";
import type { State } from "../state.js";
import { savableFigure } from "./figure.js";

/** With more groups or samples, the bars cannot be told apart. */
const MOST_DRAWN = 30;

export function compositionResult(
  state: State,
  formula: string,
  { comparison, table, counts, diagnostics }: CellComposition,
  fields: OptionField[],
): Child[] {
  const { group, shareBaseline, shareTested, estimate, pValue, pAdj } = table;
  const columns = {
    Group: group,
    ...(shareBaseline && shareTested && { "Baseline %": inPercent(shareBaseline), "Tested %": inPercent(shareTested) }),
    "log₂ OR": estimate,
    p: pValue,
    "Adj. p": pAdj,
  };
  const [save, saving] = tableSaver(state, "Shares (CSV)", "shares", table);
  const isLegible = Math.max(counts.rows, counts.cols) <= MOST_DRAWN;
  const bars = (width: number): SVGSVGElement => plotCounts(transpose(counts), { stack: "shares", width });
  return [
    element("p", { className: "verdict", role: "status" }, comparison),
    hint(`Design ${formula}. Shares add up to 100%, so where one group grows the others seem to shrink.`),
    ...diagnosticMessages(diagnostics, fields),
    dataTable(columns, { label: "Shares of the cells" }),
    box("row", save),
    saving,
    isLegible && savableFigure(state, bars, "Shares", "shares"),
  ];
}

function inPercent(shares: Float64Array): Float64Array {
  return shares.map((share) => 100 * share);
}
