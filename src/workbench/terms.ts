// The terms in which each form of the page words the library's diagnostics, for the tests to check remedies against.
import type { Terms } from "eigengene";
import { listAnalyses } from "eigengene/analyses";
import { ANALYSIS_FIELDS } from "./cells/fields.js";
import { COMPARE_FIELDS } from "./cells/study/compare.js";
import { fileControls, newReading, readingControls } from "./tables/reading.js";
import { termsOfFields } from "./ui/advice.js";

/** By the name of an analysis, or `cells`, `compare`, `reading` and `sampleSheet`. An analysis has all the fields that it can show. */
export function formTerms(): Record<string, Terms> {
  const [reading, idle] = [newReading(new File([], "")), (): void => {}];
  const ofFile = fileControls(reading, false, idle, () => idle);
  const analyses = listAnalyses().map(({ name, questions }) => {
    const fields = Object.entries(questions).map(([name, { label, kind }]) => {
      return { name, label, kind: kind === "switch" ? "tick" : kind };
    });
    return [name, termsOfFields([...ofFile, ...fields])];
  });
  return {
    cells: termsOfFields(ANALYSIS_FIELDS),
    compare: termsOfFields(COMPARE_FIELDS),
    reading: termsOfFields(ofFile),
    sampleSheet: termsOfFields(readingControls(reading, "table", idle)),
    ...Object.fromEntries(analyses),
  };
}
