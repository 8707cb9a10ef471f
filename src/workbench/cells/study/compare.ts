// Asking which genes differ between conditions, with the samples as the replicates.
import { factor, type Labels } from "eigengene";
import type { CellReview } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { card, hint } from "../../ui/element.js";
import { checkboxField, type Choice, form, selectField, setChoices, submitButton } from "../../ui/fields.js";
import type { Supervision } from "../../ui/task.js";
import type { State } from "../state.js";
import { comparisonResult } from "./comparison.js";
import { answerPlace, groupMenu } from "./groups.js";

const BY = { name: "by", label: "Within each" };
const CONTRAST = { name: "contrast", label: "Levels" };

export const COMPARE_FIELDS = [BY, CONTRAST];

const TITLE = "Compare conditions";

export function comparePanel(state: State, data: WorkerCellDataSet, { design }: CellReview): HTMLElement {
  const levels = new Map(Object.entries(design).map(([name, column]) => [name, levelsOf(column)]));
  const varying = [...levels].filter(([, own]) => own.length > 1);
  if (varying.length === 0) {
    const remedy = "Open them together with a sheet that has the columns sample, path and condition.";
    return card(TITLE, hint(`Nothing is known in which these samples differ. ${remedy}`));
  }
  const names = varying.map(([name]) => name);
  const task = state.formRunner(COMPARE_FIELDS);
  // A condition has fewer levels than the donors or the batches, and tends to be the last column.
  const [likeliest] = varying.reduce((best, other) => (other[1].length <= best[1].length ? other : best));
  const condition = selectField("Condition", names, likeliest);
  const contrast = selectField(CONTRAST.label, []);
  const covariates = names.map((name) => ({ name, ...checkboxField(`Adjust for ${name}`) }));
  const groups = groupMenu(state, BY.label, {
    none: "All cells together",
    offers: ({ by }) => by !== "sample" && !levels.has(by),
    followsMap: true,
  });
  const place = answerPlace(state);
  let pairs: string[][] = [];

  function offerChoices(): void {
    const { value } = condition.control;
    const own = design[value] instanceof Float64Array ? [] : (levels.get(value) ?? []);
    pairs = own.flatMap((baseline) => own.filter((level) => level !== baseline).map((level) => [level, baseline]));
    const choices = pairs.map((pair, at): Choice => [`${at}`, pair.join(" against ")]);
    setChoices(contrast.control, [["", "Automatic"], ...choices], "");
    for (const { name, element } of covariates) element.hidden = name === value;
  }
  async function compare(supervision: Supervision): Promise<void> {
    const within = groups.chosen();
    place.show(within);
    const tested = condition.control.value;
    const adjusted = covariates.filter(({ name, control }) => control.checked && name !== tested);
    const formula = `~ ${[...adjusted.map(({ name }) => name), tested].map(asTerm).join(" + ")}`;
    const pair = contrast.control.value === "" ? undefined : pairs[Number(contrast.control.value)];
    const options = { by: within?.by, contrast: pair && [tested, ...pair] };
    const comparison = await data.compare(formula, { ...options, ...supervision });
    supervision.signal.throwIfAborted();
    place.show(within, ...comparisonResult(state, formula, comparison, COMPARE_FIELDS));
  }
  condition.control.onchange = offerChoices;
  offerChoices();

  const fields = [condition, contrast, groups, ...covariates].map(({ element }) => element);
  return card(
    TITLE,
    hint(
      "The counts of each sample's cells are summed, so the samples are the replicates. ",
      "Where a donor or a batch has samples of each condition, adjust for it.",
    ),
    form(() => task.run("Waiting to compare", compare), ...fields, submitButton("Compare")),
    task.element,
    place.element,
  );
}

/** Those that a sample has. A subset may lack some of the whole study's. */
function levelsOf(column: Labels): string[] {
  const { levels, codes } = factor(column);
  return levels.filter((_, code) => codes.includes(code));
}

function asTerm(name: string): string {
  return /^[a-z]\w*$/.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}
