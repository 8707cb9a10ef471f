// Dose-response curves, and the ratios of their EC50s.
import { choose, factor, note, say, set } from "../../core/index.js";
import { rowsByLevel } from "../../describe/index.js";
import type { Columns } from "../../io/index.js";
import { columnsIn, spellName } from "../../models/index.js";
import { defineAnalysis, mistake } from "../analysis.js";
import { BLOCK } from "../common/design.js";
import { DATA_QUESTIONS, formula, readData } from "../common/formula.js";
import { NONE, number, text } from "../question.js";
import type { Script } from "../script.js";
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

/** Where a well lies on its plate. */
const POSITION = /^(well|row|col(umn)?)s?$/i;

/** Such a column tells curves apart even if it holds numbers, or is headed like a block, as "compound ID" is. */
const DRUG = /drug|compound|inhibitor|agonist|treatment/i;

/** A group with fewer doses is a control or a blank, not a curve. */
const FEWEST_DOSES = 3;

/** The column of labels that sorts the rows into series of doses. One curve through several drugs would describe none. */
function usualCurves(script: Script, formula: string, data: Columns): string | undefined {
  const used = columnsIn("doseResponse", formula);
  const doses = data[used[used.length - 1]];
  if (!(doses instanceof Float64Array)) return undefined;
  const isSeries = (rows: number[]): boolean => new Set(rows.map((row) => doses[row])).size >= FEWEST_DOSES;
  const seen = new Set<string>();
  const found = Object.keys(data).filter((name) => {
    const isUnlikely = data[name] instanceof Float64Array || BLOCK.test(name) || POSITION.test(name);
    if (used.includes(name) || (isUnlikely && !DRUG.test(name))) return false;
    const curves = rowsByLevel(factor(data[name])).filter(isSeries);
    // A drug's name and its code are one choice.
    const partition = curves.map(String).sort().join(";");
    if (curves.length < 2 || seen.has(partition)) return false;
    seen.add(partition);
    return true;
  });
  if (found.length > 1) {
    throw mistake(
      say`each of the columns ${{ columns: found }} could tell the curves apart.`,
      choose("by", [...found, NONE]),
    );
  }
  const [column] = found;
  if (column === undefined) return undefined;
  script.note(
    note("chose-curves", say`Each level of ${{ column }} has its own curve.`, say`${set("by", NONE)} for one`),
  );
  return column;
}

export const DOSE = defineAnalysis({
  name: "dose",
  title: "Dose-response",
  summary: "fit dose-response curves, and give each EC50",
  description:
    "Fits a four-parameter logistic curve to each group, and compares their EC50s. Give the doses, not their logarithms, and 0 for a control.",
  example: 'plate.csv "viability ~ dose" --by drug --plot curves.svg',
  questions: {
    formula: { ...formula(likelyCurve), help: 'the response and the dose in quotes, such as "viability ~ dose"' },
    by: text({
      label: "A curve for each",
      help: `the column whose levels each get a curve, or ${NONE} for one curve`,
      value: "column",
      open: "a column of labels, such as the drug",
      menu: (table) => [...groupings(table), [NONE, "One curve for all"]],
    }),
    bottom: number({ label: "Lower plateau", help: "hold the lower plateau at this value", open: "estimated" }),
    top: number({ label: "Upper plateau", help: "hold the upper plateau at this value", open: "estimated" }),
    hill: number({
      label: "Slope",
      help: "hold the Hill slope at this value; negative for a response that falls",
      open: "estimated",
    }),
    ...DATA_QUESTIONS,
  },
  table: "each curve's EC50, slope and plateaus",
  figures: { curves: "Curves", ratios: "Ratios" },
  progress: "Curves",
  async run(script, input, answers) {
    const { formula, bottom, top, hill } = answers;
    const { data, weights } = await readData(script, input, answers);
    const by = answers.by === NONE ? undefined : (answers.by ?? usualCurves(script, formula, data));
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
