// The tests of a fit's terms, of the type that does not depend on their order.
import { type Diagnostic, leaveOut, listSome, note, option, say, set, warning } from "../../../core/index.js";
import {
  type AnovaResult,
  type AnovaRow,
  type AnovaType,
  type AovFit,
  type AovStrata,
  type LmerFit,
  type MixedAnova,
  type StratumRow,
  usualType,
} from "../../../models/index.js";
import { significant } from "../../../report/index.js";
import { mistake, type Report } from "../../analysis.js";
import type { Script } from "../../script.js";

export type AnalysedFit = AovFit | LmerFit | (AovStrata & Pick<AovFit, "model">);

type TestedTerms = Exclude<AnalysedFit, LmerFit> | AnovaResult | MixedAnova;

/** Sums of squares this near to each other differ by rounding alone. */
const SAME = 1e-9;

const MEANINGS = {
  2: "Each term is tested after all the terms that do not contain it (type 2), whatever their order.",
  3: "Each term is tested after all the others (type 3), whatever their order. For a factor, that tests its marginal means.",
};

/** Whether the terms are of factors whose combinations all have as many rows. */
function hasEqualCells({ model: { design, frame } }: AnalysedFit): boolean {
  const labels = new Set(design.terms.flatMap(({ variables }) => variables));
  const factors = [...labels].map((label) => frame.values[label]).filter((values) => values.kind === "factor");
  const cells = factors.reduce((count, { levels }) => count * levels.length, 1);
  if (factors.length < labels.size || cells > frame.rows) return false;
  const sizes = new Int32Array(cells);
  for (let row = 0; row < frame.rows; row++) {
    sizes[factors.reduce((cell, { levels, codes }) => cell * levels.length + codes[row], 0)]++;
  }
  return sizes.every((size) => size === sizes[0]);
}

function confoundedWarnings({ model }: AnalysedFit, table: { term: string }[]): Diagnostic[] {
  const untested = model.design.terms
    .map(({ label }) => label)
    .filter((label) => !table.some(({ term }) => term === label));
  if (untested.length === 0) return [];
  const problem = `The other terms leave nothing to test of ${listSome(untested)}.`;
  return [
    warning("confounded-term", problem, "if animals or patients lie within its groups, write them as (1 | animal)"),
  ];
}

/** The result that has the table. Where every type gives the same, that is the fit itself. */
export async function testTerms(script: Script, fit: AnalysedFit, type?: number): Promise<TestedTerms> {
  const hasOrder = fit.model.design.terms.length > 1;
  if (fit.kind === "aovStrata") {
    const random = "write a random term such as (1 | subject) in its place";
    if (type !== undefined) throw mistake(say`${option("type")} does not go with Error().`, leaveOut("type"), random);
    if (hasOrder && !hasEqualCells(fit)) {
      const problem = "With Error(), each term is tested after those before it (type 1), so their order matters here.";
      script.note(warning("sequential-tests", problem, `for tests that do not depend on it, ${random}`));
    }
    return fit;
  }

  const chosen = (type ?? usualType(fit)) as AnovaType & number;
  if (fit.kind === "aov" && type === undefined) {
    const { table } = hasOrder ? await script.aside.anova(fit, { type: chosen }) : fit;
    const total = fit.table.reduce((sum, { sumSq }) => sum + sumSq, 0);
    const isSame = fit.table.every(
      ({ sumSq }, row) => Math.abs(sumSq - table[row]?.sumSq) <= SAME * (sumSq + SAME * total),
    );
    if (isSame) return fit;
  }
  const result = (await script.define("terms").anova(fit as AovFit, { type: chosen })) as AnovaResult | MixedAnova;
  if (type === undefined && chosen !== 1 && hasOrder) {
    script.note(note("type-of-tests", MEANINGS[chosen], say`${set("type", 1)} to test each after those before it`));
  }
  script.note(...confoundedWarnings(fit, result.table));
  return result;
}

/** Each term's F test as a paper gives it. */
export function testsInBrief({ table }: TestedTerms): Report["facts"] {
  return table.flatMap((row, at) => {
    if (Number.isNaN(row.pValue)) return [];
    // Each stratum ends with its own residuals.
    const residuals = (table as AnovaRow[]).slice(at).find(({ term }) => term === "Residuals");
    const degrees = "numDf" in row ? [row.numDf, row.denDf] : [row.df, residuals?.df ?? NaN];
    const { pCorrected = row.pValue } = row as StratumRow;
    const p = pCorrected === 0 ? "p < 1e-300" : `p = ${significant(pCorrected)}`;
    return {
      value: `F(${degrees.map(significant).join(", ")}) = ${significant(row.statistic)}, ${p}`,
      label: pCorrected === row.pValue ? row.term : `${row.term}, with p corrected for sphericity`,
    };
  });
}
