// Which groups of a fit get means, and how they are compared.
import { choose, EigengeneError, leaveOut, note, option, say, set, show } from "../../../core/index.js";
import {
  type ContrastResult,
  type FactorOfFit,
  factorsOf,
  type MarginalMeans,
  type TukeyResult,
} from "../../../models/index.js";
import { mistake } from "../../analysis.js";
import { BLOCK } from "../../common/design.js";
import { type Answers, type AnswersTo, list, text, tick } from "../../question.js";
import type { Script } from "../../script.js";
import type { ColumnOverview, Overview } from "../../survey.js";
import type { AnalysedFit } from "./terms.js";

/** The columns of few values that the right side of the formula names. */
function formulaGroupings({ columns }: Overview, { formula = "" }: Answers): ColumnOverview[] {
  const right = String(formula).replace(/^[^~]*~/, "");
  const words = Array.from(right.matchAll(/`([^`]*)`|[\p{L}\p{M}\p{N}._]+/gu), ([word, quoted]) => quoted ?? word);
  return columns.filter(({ name, levels }) => levels && words.includes(name));
}

const groupingNames = (table: Overview, earlier: Answers): string[] =>
  formulaGroupings(table, earlier).map(({ name }) => name);

export const COMPARISONS = {
  tukey: tick({ label: "Compare the groups in pairs (Tukey)", help: "compare each pair of groups by Tukey's method" }),
  control: text({
    label: "Compare with a control (Dunnett)",
    help: "compare each group with this one by Dunnett's method; write column=level if two factors have that level",
    value: "level",
    open: "none",
    menu: (table, earlier) => {
      const columns = formulaGroupings(table, earlier);
      return columns.flatMap(({ name, levels = [] }) =>
        levels.map((level) => (columns.length > 1 ? `${name}=${level}` : level)),
      );
    },
  }),
  by: list({
    label: "Within each level of",
    help: "compare the groups within each level of these factors",
    open: "those that interact with the control's factor",
    menu: groupingNames,
  }),
  compare: list({
    label: "Factor to compare",
    help: "the factors whose means are compared, averaged over any others that --by does not name",
    open: "the control's factor, or else the highest term that is not a block",
    menu: groupingNames,
  }),
};

export interface Compared {
  means?: MarginalMeans;
  tukey?: TukeyResult;
  comparisons?: ContrastResult;
  control?: { factor: string; level: string };
}

/** More means than this are shown only if they are asked for. */
const MOST_UNASKED = 100;

function findFactors(factors: FactorOfFit[], question: string, names: string[] = []): FactorOfFit[] {
  return names.map((wanted) => {
    const found = factors.find(({ name, label }) => name === wanted || label === wanted);
    if (found) return found;
    const known = factors.map(({ name }) => name);
    const problem = say`${option(question)} names ${show(wanted)}, which is no fixed factor of the formula.`;
    throw mistake(problem, known.length > 0 ? choose(question, known) : leaveOut(question), "add it to the formula");
  });
}

/** The factor and the level that `level` or `column=level` names. Letter case counts only where it must. */
function findControl(factors: FactorOfFit[], control: string): [FactorOfFit, string] {
  const all = factors.flatMap((factor) => factor.levels.map((level): [FactorOfFit, string] => [factor, level]));
  const inFull = ([{ name }, level]: [FactorOfFit, string]): string => `${name}=${level}`;
  const loosely = (words: string): string => words.toLowerCase().replace(/\s/g, "");
  const [found = []] = [(words: string) => words, loosely]
    .map((spell) => all.filter((own) => [own[1], inFull(own)].some((words) => spell(words) === spell(control))))
    .filter((matches) => matches.length > 0);
  if (found.length === 1) return found[0];
  if (found.length > 1) {
    throw mistake(say`several groups are called ${{ control }}.`, choose("control", found.map(inFull)));
  }
  const choices = all.map((own) => (factors.length > 1 ? inFull(own) : own[1]));
  throw mistake(
    say`no group to compare is called ${{ control }}.`,
    all.length > 0 ? choose("control", choices) : leaveOut("control"),
  );
}

/** The term that the study seems to be about: one that interacts with `by`, is no block, has most factors, or comes last. */
function usualFactors({ model }: AnalysedFit, free: FactorOfFit[], by: FactorOfFit[]): FactorOfFit[] {
  const terms = model.design.terms.map(({ variables }) => {
    const own = free.filter(({ label }) => variables.includes(label));
    const isWithin = by.some(({ label }) => variables.includes(label));
    return { own, merits: [Number(isWithin), Number(!own.some(({ name }) => BLOCK.test(name))), own.length] };
  });
  const ranked = terms
    .filter(({ own }) => own.length > 0)
    .sort((a, b) => a.merits.map((merit, k) => merit - b.merits[k]).find(Boolean) ?? 0);
  return ranked.at(-1)?.own ?? [];
}

/** Means that nobody asked for must not cost the table. */
async function unaskedMeans(
  script: Script,
  fit: AnalysedFit,
  factors: FactorOfFit[],
  level?: number,
): Promise<MarginalMeans | undefined> {
  const count = factors.reduce((product, { levels }) => product * levels.length, 1);
  if (factors.length === 0 || count > MOST_UNASKED) return undefined;
  const names = factors.map(({ name }) => name);
  try {
    await script.aside.emmeans(fit, names);
  } catch (error) {
    if (!(error instanceof EigengeneError) || error.code !== "degenerate-data") throw error;
    script.note(note("no-means", say`There are no means, since ${error.diagnostic.problem}`));
    return undefined;
  }
  return script.define("means").emmeans(fit, names, { level, type: "response" });
}

/**
 * The other factors on which the formula lets the differences depend. An average over their levels may hold at none, so
 * the groups are compared within each. Blocks are there to be averaged over.
 */
async function interactingFactors(
  script: Script,
  fit: AnalysedFit,
  compared: string[],
  by: string[],
): Promise<string[]> {
  const { diagnostics } = await script.aside.emmeans(fit, compared, { by: by.length > 0 ? by : undefined });
  const known = factorsOf(fit.model).map(({ name }) => name);
  const others = diagnostics
    .filter(({ code }) => code === "averaged-interaction")
    .map(({ facts }) => String(facts.variable))
    .filter((name) => known.includes(name) && !BLOCK.test(name));
  if (others.length > 0) {
    const problem = `The formula lets ${compared.join(":")} interact with ${others.join(" and ")}, so its groups are compared within each level of that.`;
    script.note(note("compared-within", problem, say`${set("compare", compared)} to average over those levels`));
  }
  return others;
}

export async function compareMeans(
  script: Script,
  fit: AnalysedFit,
  answers: AnswersTo<typeof COMPARISONS> & { confLevel?: number },
): Promise<Compared> {
  const { confLevel } = answers;
  if (answers.tukey && answers.control !== undefined) {
    throw mistake("the groups are compared either in pairs or with a control.", leaveOut("tukey"), leaveOut("control"));
  }
  const factors = factorsOf(fit.model);
  const [by, named] = (["by", "compare"] as const).map((question) => findFactors(factors, question, answers[question]));
  const free = factors.filter((factor) => !by.includes(factor));
  if (by.length === 0 && named.length === 0 && answers.control === undefined) {
    const tukey = answers.tukey ? await script.define("tukey").tukeyHSD(fit, { confLevel }) : undefined;
    return { tukey, means: await unaskedMeans(script, fit, usualFactors(fit, free, by), confLevel) };
  }

  if (named.some((factor) => by.includes(factor))) {
    throw mistake(say`${option("compare")} and ${option("by")} name the same factor.`, leaveOut("by"));
  }
  if (answers.control !== undefined && named.length > 1) {
    throw mistake(
      "a control is a level of one factor.",
      say`${set("compare")} to that one, and ${set("by")} to the others`,
    );
  }
  const control =
    answers.control === undefined ? undefined : findControl(named.length > 0 ? named : free, answers.control);
  const compared = control ? [control[0]] : named.length > 0 ? named : usualFactors(fit, free, by);
  if (compared.length === 0) throw mistake(say`${option("by")} leaves no factor to compare.`, leaveOut("by"));
  const [names, asked] = [compared, by].map((own) => own.map(({ name }) => name));
  const within = named.length > 0 ? asked : [...asked, ...(await interactingFactors(script, fit, names, asked))];
  const options = { by: within.length > 0 ? within : undefined, level: confLevel, type: "response" } as const;
  const means = await script.define("means").emmeans(fit, names, options);
  const comparisons = await script
    .define("comparisons")
    .contrast(means, control ? "control" : "pairwise", { control: control?.[1] });
  return { means, comparisons, control: control && { factor: control[0].name, level: control[1] } };
}
