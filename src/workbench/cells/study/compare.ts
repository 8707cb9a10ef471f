// Asking which genes, or which groups' shares, differ between conditions, with the samples as the replicates.
import type { Diagnostic } from "eigengene";
import type { CellReview } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { box, button, card, hint } from "../../ui/element.js";
import { checkboxField, type Choice, form, selectField, setChoices, submitButton } from "../../ui/fields.js";
import type { Supervision } from "../../ui/task.js";
import type { State } from "../state.js";
import { comparisonResult } from "./comparison.js";
import { compositionResult } from "./composition.js";
import { pairingColumn, varyingColumns } from "./design.js";
import { answerPlace, groupMenu } from "./groups.js";

const BY = { name: "by", label: "Within each" };
const CONTRAST = { name: "contrast", label: "Levels" };

export const COMPARE_FIELDS = [BY, CONTRAST];

const TITLE = "Compare conditions";

/** The pairs of more levels make too long a menu. */
const MOST_PAIRED = 30;

export function comparePanel(state: State, data: WorkerCellDataSet, review: CellReview): HTMLElement {
  const { design } = review;
  const levels = varyingColumns(review);
  const varying = [...levels];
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
    offers: ({ by }) => by !== "sample" && !Object.hasOwn(design, by),
    followsMap: true,
  });
  const place = answerPlace(state);
  let pairs: string[][] = [];

  function offerChoices(): void {
    const { value } = condition.control;
    const all = levels.get(value) ?? [];
    const own = design[value] instanceof Float64Array || all.length > MOST_PAIRED ? [] : all;
    pairs = own.flatMap((baseline) => own.filter((level) => level !== baseline).map((level) => [level, baseline]));
    const choices = pairs.map((pair, at): Choice => [`${at}`, pair.join(" against ")]);
    setChoices(contrast.control, [["", "Automatic"], ...choices], "");
    const pairing = pairingColumn(review, value);
    for (const { name, element, control } of covariates) {
      element.hidden = name === value;
      control.checked = name === pairing;
    }
  }
  async function compare(subject: "genes" | "shares", supervision: Supervision): Promise<void> {
    const within = groups.chosen();
    place.show(within);
    const tested = condition.control.value;
    const adjusted = covariates.filter(({ name, control }) => control.checked && name !== tested);
    const formula = `~ ${[...adjusted.map(({ name }) => name), tested].map(asTerm).join(" + ")}`;
    const pair = contrast.control.value === "" ? undefined : pairs[Number(contrast.control.value)];
    const options = { by: within?.by, contrast: pair && [tested, ...pair], ...supervision };
    const answer =
      subject === "genes"
        ? comparisonResult(state, formula, withoutCoefficientNote(await data.compare(formula, options)), COMPARE_FIELDS)
        : compositionResult(
            state,
            formula,
            withoutCoefficientNote(await data.composition(formula, options)),
            COMPARE_FIELDS,
          );
    supervision.signal.throwIfAborted();
    place.show(within, ...answer);
  }
  function start(subject: "genes" | "shares"): void {
    void task.run("Waiting to compare", (supervision) => compare(subject, supervision));
  }
  const shares = button("Compare shares", () => start("shares"));
  function offerShares(): void {
    shares.disabled = !groups.chosen();
  }
  groups.control.onchange = offerShares;
  state.grouping.watch(offerShares);
  offerShares();
  condition.control.onchange = offerChoices;
  offerChoices();

  const fields = [condition, contrast, groups, ...covariates].map(({ element }) => element);
  return card(
    TITLE,
    hint(
      "The counts of each sample's cells are summed, so the samples are the replicates. ",
      "A donor or a batch that has samples of each condition is adjusted for.",
    ),
    form(() => start("genes"), ...fields, box("row", submitButton("Compare genes"), shares)),
    task.element,
    place.element,
  );
}

/** An answer's heading says which levels were compared, so the note that names their coefficient is left out. */
function withoutCoefficientNote<Answer extends { diagnostics: Diagnostic[] }>(answer: Answer): Answer {
  return { ...answer, diagnostics: answer.diagnostics.filter(({ code }) => code !== "chose-coefficient") };
}

function asTerm(name: string): string {
  return /^[a-z]\w*$/.test(name) ? name : `\`${name.replace(/[`\\]/g, "\\$&")}\``;
}
