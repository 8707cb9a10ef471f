// What is tested, as weights on the design's coefficients and in words.
import {
  choose,
  countOf,
  didYouMean,
  EigengeneError,
  factor,
  inWords,
  leaveOut,
  note,
  option,
  referenceLevel,
  rowsByCode,
  say,
  set,
  type Words,
} from "../../core/index.js";
import { meanOf } from "../../describe/index.js";
import { columnsWhere, combinations, type Design, layOutDesign } from "../design/design.js";
import type { Model } from "../design/model.js";
import type { Categorical } from "../design/values.js";
import { spellName } from "../formula/expression.js";
import type { ExpressionContrast, ExpressionSettings } from "./options.js";
import type { Study } from "./study.js";

export interface Hypothesis {
  design: Design;
  /** Each is a weight for every column of the design. The test is that all these sums of coefficients are 0. */
  weights: Float64Array[];
  /** The name of the last sum, which is the one that is estimated. */
  coefficient: string;
  comparison: string;
  /** Where groups are compared: the samples of each, with the baseline first and the estimated one last. */
  groups?: Int32Array[];
}

const WAYS_TO_ASK = ["contrast", "term", "coefficient"] as const;

export function readHypothesis(study: Study, settings: ExpressionSettings): Hypothesis {
  const [first, second] = WAYS_TO_ASK.filter((name) => settings[name] !== undefined);
  if (second) {
    const problem = say`${option(first)} and ${option(second)} each say what to test.`;
    throw refusal(study, problem, leaveOut(second), leaveOut(first));
  }
  const { contrast, term, coefficient } = settings;
  const { caller, model } = study;
  if (model.design.columnNames.length === 0) {
    throw new EigengeneError("invalid-argument", caller, `the formula has no term to test. Add one, as in "~ group".`);
  }
  if (Array.isArray(contrast) && typeof contrast[0] === "string") return compareLevels(study, contrast);
  if (contrast) return weighCoefficients(study, contrast);
  if (coefficient !== undefined) return testColumn(study, model.design, coefficientNamed(study, coefficient));
  const design = withIntercept(study);
  return term === undefined ? testLastColumn(study, design) : testWholeTerm(study, design, term);
}

function refusal({ caller }: Study, problem: Words, ...remedies: Words[]): EigengeneError {
  return new EigengeneError("invalid-option", caller, problem, remedies);
}

/** `~ 0 + group` fits what `~ group` does, whose coefficients are differences and not means. */
function withIntercept({ caller, model: { design, frame } }: Study): Design {
  const terms = design.terms.map(({ variables }) => variables);
  const hasMeans = terms.some((term) => term.length === 1 && frame.values[term[0]].kind === "factor");
  return layOutDesign(caller, { terms, intercept: design.intercept || hasMeans }, frame, design.contrasts);
}

function unitWeights({ columnNames }: Design, column: number): Float64Array {
  return Float64Array.from(columnNames, (_, other) => Number(other === column));
}

/** A term of one column stands for that column, so that a numbered group keeps its name. */
function coefficientNamed(study: Study, coefficient: string, asked = "coefficient"): number {
  const { design } = study.model;
  const names = design.columnNames;
  if (names.includes(coefficient)) return names.indexOf(coefficient);
  const columns = columnsWhere(design, (term) => design.terms[term]?.label === coefficient);
  if (columns.length === 1) return columns[0];
  const problem = say`the design has no coefficient ${{ coefficient }}.${didYouMean(coefficient, names)}`;
  throw refusal(
    study,
    problem,
    asked === "coefficient" ? choose("coefficient", names) : say`weigh any of ${{ names }}`,
  );
}

/** The column of the sample table that a variable is, bare or in `factor()`; else the variable's own label. */
function nameOf({ table }: Study, label: string): string {
  const spellings = (name: string): string[] => [spellName(name), `factor(${spellName(name)})`];
  return [...table.columns.keys()].find((name) => spellings(name).includes(label)) ?? label;
}

/** The factor that is a term by itself. */
function factorOfTerm({ frame }: Model, design: Design, term: number): Categorical | undefined {
  const variables = design.terms[term]?.variables ?? [];
  const values = variables.length === 1 ? frame.values[variables[0]] : undefined;
  return values?.kind === "factor" ? values : undefined;
}

function testColumn(study: Study, design: Design, column: number): Hypothesis {
  const coefficient = design.columnNames[column];
  const hypothesis = { design, weights: [unitWeights(design, column)], coefficient, comparison: coefficient };
  const term = design.termOfColumn[column];
  const groups = factorOfTerm(study.model, design, term);
  if (!groups || design.terms[term].everyLevel[0]) return hypothesis;

  const { label } = design.terms[term];
  const level = 1 + column - design.termOfColumn.indexOf(term);
  const [name, tested, baseline] = [nameOf(study, label), groups.levels[level], groups.levels[0]];
  if (referenceLevel(groups.levels) === level) {
    const problem = say`${{ tested }} is tested against ${{ baseline }}, so a positive change is higher in ${{ tested }}.`;
    const remedy = say`${set("contrast", [name, baseline, tested])} to turn that round`;
    study.diagnostics.push(note("reference-tested", problem, remedy));
  }
  // Beside an interaction, the coefficient is the difference at the other variables' baselines.
  const partners = design.terms.flatMap(({ variables }) => (variables.includes(label) ? variables : []));
  const conditions = [...new Set(partners)].flatMap((partner) => {
    const values = study.model.frame.values[partner];
    return partner === label ? [] : `${nameOf(study, partner)} is ${values.kind === "factor" ? values.levels[0] : 0}`;
  });
  const rows = rowsByCode(groups.codes, groups.levels.length);
  return {
    ...hypothesis,
    comparison: `${name}: ${tested} against ${baseline}${conditions.length > 0 ? `, where ${conditions.join(" and ")}` : ""}`,
    groups: [rows[0], rows[level]],
  };
}

/** Names of what a design adjusts for and nobody asks about, wherever it is written: "seq_batch", "Donor ID". */
const NUISANCE =
  /(^| )(batch|plate|chip|lane|flowcell|replicate|subject|patient|donor|litter|cage)( ?(id|no|number))?$/;

function testLastColumn(study: Study, design: Design): Hypothesis {
  const last = design.columnNames.length - 1;
  const isNuisance = design.terms.map(
    ({ variables }) => variables.length === 1 && NUISANCE.test(inWords(nameOf(study, variables[0]))),
  );
  const column = design.termOfColumn.findLastIndex((term) => isNuisance[term] === false);
  const hypothesis = testColumn(study, design, column < 0 ? last : column);
  if (design.columnNames.length > 2) {
    const which = column < 0 || column === last ? "" : " apart from those of batches and subjects";
    const problem = say`Testing ${{ tested: hypothesis.coefficient }}, the design's last coefficient${which}.`;
    const remedies = [say`${set("contrast")} for another comparison`, say`${set("term")} to test a whole term`];
    study.diagnostics.push(note("chose-coefficient", problem, ...remedies));
  }
  return hypothesis;
}

function testWholeTerm(study: Study, design: Design, wanted: string): Hypothesis {
  // The variables of an interaction may come in any order.
  const keyOf = (parts: string[]): string => String(parts.map((part) => nameOf(study, part.trim())).sort());
  const keys = [keyOf([wanted]), keyOf(wanted.split(":"))];
  const term = design.terms.findIndex(({ label, variables }) => label === wanted || keys.includes(keyOf(variables)));
  if (term < 0) {
    const labels = design.terms.map(({ label }) => label);
    throw refusal(study, say`the formula has no term ${{ term: wanted }}.`, choose("term", labels));
  }
  const columns = columnsWhere(design, (other) => other === term);
  if (columns.length === 1) return testColumn(study, design, columns[0]);
  const groups = factorOfTerm(study.model, design, term);
  return {
    design,
    weights: columns.map((column) => unitWeights(design, column)),
    coefficient: design.columnNames[columns[columns.length - 1]],
    comparison: `${nameOf(study, design.terms[term].label)}: any ${groups ? `difference among ${groups.levels.length} levels` : "effect"}`,
    groups: groups && rowsByCode(groups.codes, groups.levels.length),
  };
}

/** The difference of two marginal means: other factors' levels weigh equally, and covariates are at their means. */
function compareLevels(study: Study, [wanted, ...pair]: readonly (string | number | boolean)[]): Hypothesis {
  const { design, frame } = study.model;
  const factors = Object.keys(frame.values).filter((label) => frame.values[label].kind === "factor");
  const label = factors.find((known) => known === wanted || nameOf(study, known) === wanted);
  if (label === undefined) {
    const problem = say`${option("contrast")} starts with ${{ column: wanted }}, but the formula's factors are ${{ factors }}.`;
    throw refusal(
      study,
      factors.length > 0 ? problem : say`the formula has no factor ${{ column: wanted }}.`,
      "add it to the formula",
    );
  }
  const name = nameOf(study, label);
  const { levels, codes } = frame.values[label] as Categorical;
  const [tested, baseline] = pair.map((given) => {
    const [level] = factor([given]).levels;
    if (levels.includes(level)) return levels.indexOf(level);
    throw refusal(study, say`${{ column: name }} has no level ${{ level }}. It has ${{ levels }}.`);
  });
  if (tested === baseline) throw refusal(study, say`${option("contrast")} names one level twice.`, "name two");

  const ofTerms = design.terms.flatMap(({ variables, everyLevel }) => {
    const parts = variables.map((variable, k): number[] => {
      const values = frame.values[variable];
      if (values.kind === "numeric") return values.columns.map(meanOf);
      const shares = values.levels.map((_, level) =>
        variable === label ? Number(level === tested) - Number(level === baseline) : 1 / values.levels.length,
      );
      return shares.slice(everyLevel[k] ? 0 : 1);
    });
    return combinations(parts, (a, b) => a * b).map((weight) => (variables.includes(label) ? weight : 0));
  });
  const rows = rowsByCode(codes, levels.length);
  return {
    design,
    weights: [Float64Array.from(design.intercept ? [0, ...ofTerms] : ofTerms)],
    coefficient: `${label}${levels[tested]} - ${label}${levels[baseline]}`,
    comparison: `${name}: ${levels[tested]} against ${levels[baseline]}`,
    groups: [rows[baseline], rows[tested]],
  };
}

function weighCoefficients(study: Study, contrast: ExpressionContrast): Hypothesis {
  const { design } = study.model;
  const names = design.columnNames;
  if (Array.isArray(contrast) && contrast.length !== names.length) {
    const problem = say`${option("contrast")} has ${countOf(contrast.length, "weight")} for the coefficients ${{ names }}.`;
    throw refusal(study, problem, "give one for each");
  }
  const weights = new Float64Array(names.length);
  for (const [key, weight] of Object.entries(contrast)) {
    weights[Array.isArray(contrast) ? Number(key) : coefficientNamed(study, key, "contrast")] += weight as number;
  }
  const parts = names.flatMap((name, column) => {
    const size = Math.abs(weights[column]);
    return size === 0
      ? []
      : `${weights[column] < 0 ? "-" : "+"} ${size === 1 ? "" : `${+size.toPrecision(3)} `}${name}`;
  });
  if (parts.length === 0) throw refusal(study, say`every weight of ${option("contrast")} is 0.`);
  const positiveFirst = parts.sort((a, b) => Number(a[0] === "-") - Number(b[0] === "-"));
  const coefficient = positiveFirst.join(" ").replace(/^\+ /, "");
  return { design, weights: [weights], coefficient, comparison: coefficient };
}
