// What the page calls the options of an analysis, on its form and in the library's diagnostics.
import type { OptionField } from "../ui/advice.js";
import { STEPS } from "./source.js";

/** The mitochondrial limit that sets none, and so leaves it to be fitted. */
export const FITTED = 100;

const LABELLED = STEPS.flatMap(({ name: step, options }) =>
  options.flatMap(({ name, label, usual }) => (label ? [{ step, name, label, usual }] : [])),
);

/** The options of the filter that have a label are its form. */
export const FILTER_FIELDS = LABELLED.filter(({ step }) => step === "filter").map(({ name, label, usual }) => {
  return { name, label, usual: typeof usual === "number" ? usual : FITTED };
});

export const SAMPLES_BY = { name: "samplesBy", label: "Samples by" };
export const INTEGRATE = { name: "integrate", label: "Integrate the samples", kind: "tick" };
export const INTEGRATE_BY = { name: "integrateBy", label: "Integrate by" };

/** For an analysis that has no form, as that of a subset. */
export const FIXED_OPTIONS: OptionField[] = LABELLED.map(({ name, label }) => ({ name, label, isFixed: true }));

export const ANALYSIS_FIELDS: OptionField[] = [
  ...FILTER_FIELDS,
  SAMPLES_BY,
  INTEGRATE,
  INTEGRATE_BY,
  ...FIXED_OPTIONS.filter((fixed) => FILTER_FIELDS.every(({ name }) => name !== fixed.name)),
];
