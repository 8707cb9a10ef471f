// What a design can tell, before any value has been measured.
import { type Diagnostic, type ModelData, readModelData, readOptions, zeros } from "../../core/index.js";
import { arrangeDesign } from "./arrange.js";
import { withCodesAsGroups } from "./codes.js";
import { type Hypothesis, readHypothesis } from "./hypothesis.js";
import { OPTIONS, type QuestionOptions } from "./options.js";
import { readStudy } from "./study.js";

export const QUESTION_OPTIONS = { contrast: OPTIONS.contrast, term: OPTIONS.term, coefficient: OPTIONS.coefficient };

export interface Question extends Pick<Hypothesis, "comparison" | "groups"> {
  /** The samples whose covariates are complete, and the independent columns of their design. */
  samples: number;
  coefficients: number;
  /** Whether a mean would be tested against 0, and no difference. */
  testsLevel: boolean;
  diagnostics: Diagnostic[];
}

/** It refuses what `differentialExpression` would refuse of the formula, the samples and the options alone. */
export function readQuestion(caller: string, formula: string, samples: ModelData, options: QuestionOptions): Question {
  const settings = readOptions(caller, options, OPTIONS);
  const given = readStudy(caller, zeros(caller, readModelData(caller, "samples", samples).rows, 1), formula, samples);
  const study = { ...given, model: withCodesAsGroups(given, settings) };
  const hypothesis = readHypothesis(study, settings);
  const { columns, testsLevel } = arrangeDesign(study, hypothesis);
  const { comparison, groups } = hypothesis;
  const { values, diagnostics } = study;
  return { comparison, groups, samples: values.rows, coefficients: columns.length, testsLevel, diagnostics };
}
