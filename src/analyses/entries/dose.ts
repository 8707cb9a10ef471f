// Dose-response curves, and the ratios of their EC50s.
import { spellName } from "../../models/index.js";
import { defineAnalysis } from "../analysis.js";
import { DATA_QUESTIONS, formula, readData } from "../common/formula.js";
import { number, text } from "../question.js";
import { groupings, measurements, type Overview } from "../survey.js";

/** More curves have too many pairs to print. */
const MOST_COMPARED = 8;

/** More make a figure that nobody could read. */
const MOST_DRAWN = 24;

function likelyCurve(table: Overview): string {
  const dose = measurements(table).find((name) => /dose|conc|^[munµ]m$/i.test(name));
  const response = measurements(table).find((name) => name !== dose);
  return dose === undefined || response === undefined
    ? "response ~ dose"
    : `${spellName(response)} ~ ${spellName(dose)}`;
}

export const DOSE = defineAnalysis({
  name: "dose",
  title: "Dose-response",
  summary: "fit dose-response curves, and give each EC50",
  description:
    "Fits a four-parameter logistic curve to each group, and compares their EC50s. Give the doses themselves, and 0 for a control.",
  example: 'plate.csv "viability ~ dose" --by drug --plot curves.svg',
  questions: {
    formula: { ...formula(likelyCurve), help: 'the response and the dose in quotes, such as "viability ~ dose"' },
    by: text({
      label: "A curve for each",
      help: "the column whose levels each get a curve",
      value: "column",
      menu: groupings,
    }),
    bottom: number({ label: "Lower plateau", help: "hold the lower plateau at this", open: "estimated" }),
    top: number({ label: "Upper plateau", help: "hold the upper plateau at this", open: "estimated" }),
    hill: number({
      label: "Slope",
      help: "hold the slope at this; negative for a response that falls",
      open: "estimated",
    }),
    ...DATA_QUESTIONS,
  },
  table: "each curve's EC50, slope and plateaus",
  figures: { curves: "Curves", ratios: "Ratios" },
  progress: "Curves",
  async run(script, input, answers) {
    const { formula, by, bottom, top, hill } = answers;
    const { data, weights } = await readData(script, input, answers);
    const options = { by, bottom, top, hill, weights, onProgress: script.onProgress };
    const result = await script.define("fit").doseResponse(formula, data, options);
    const known = result.curves.filter(({ ec50 }) => !Number.isNaN(ec50)).length;
    const isComparable = by !== undefined && known > 1 && known <= MOST_COMPARED;
    const potencies = isComparable ? await script.define("potencies").emmeans(result, by) : undefined;
    const ratios = potencies && (await script.define("ratios").contrast(potencies, "pairwise"));
    return {
      title: `Dose-response: ${formula}`,
      result,
      extras: { ratios },
      table: await script.define("result").tidy(result),
      figures: {
        curves: result.curves.length <= MOST_DRAWN && (({ plot }) => plot(result)),
        ratios: ratios && (({ plot }) => plot(ratios)),
      },
    };
  },
});
