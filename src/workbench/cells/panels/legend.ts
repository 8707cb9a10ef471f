// What the colours of a gene or a number mean, and selecting cells by them.
import { box, element, hint } from "../../ui/element.js";
import { form, numberField, submitButton } from "../../ui/fields.js";
import { quantityOf } from "../../ui/numbers.js";
import type { Gradient, State } from "../state.js";

/** The map's own legend, with a form that selects the cells above a value. */
export function gradientLegend(state: State, { name, values, isGene }: Gradient): HTMLElement {
  const threshold = numberField("Cells above", 0);
  const outcome = element("p", { className: "hint", role: "status" });

  function select(): void {
    const least = threshold.control.valueAsNumber;
    state.select((cell) => values[cell] > least, `with ${name} above ${least}`);
    outcome.textContent = state.selection.value ? "" : `No cell is above ${least}.`;
  }
  const expressing = values.reduce((count, value) => count + Number(value > 0), 0);
  return box(
    "stack gradient",
    state.legend,
    isGene && hint(`Log-normalised. Found in ${quantityOf(expressing, "cell")}.`),
    form(select, threshold.element, submitButton("Select", "")),
    outcome,
  );
}
