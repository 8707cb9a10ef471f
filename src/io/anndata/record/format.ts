// The record of a saved study is plain data in `uns/eigengene`. That group has a `version`, JSON in the bytes of `text`,
// and the typed arrays in `arrays`. The JSON is `{ checksums, data }`. What JSON lacks is an object with a field "$":
//
//   { "$": "undefined" }   { "$": "number", "value": "NaN" }   { "$": "Int32Array", "at": "obs/leiden" }
//
// `at` names one of the `arrays`, or a part of the file that has the same values. A name of the data's own that starts
// with "$" gets another.
import { type Diagnostic, say, warning } from "../../../core/index.js";
import type { Annotations } from "../../counts/annotations.js";

export const RECORD_NAME = "eigengene";
export const RECORD_PATH = `uns/${RECORD_NAME}`;

/** It rises when a record would no longer do as it stands. Every earlier version must still be read. */
export const RECORD_VERSION = 1;

/** Far deeper than any result is, and a cycle ends here. */
export const DEEPEST = 100;

export interface StoredRecord {
  /** Anybody may have written it, so nothing is known of its form. */
  data: unknown;
  /** What another program has put in the file since. */
  added: Annotations;
}

/** What is thrown at the first fault in a record. Its message names that part. */
export class UnsoundRecord extends Error {}

/** The warning for a record with a fault. It throws any other error again. */
export function refuseRecord(error: unknown): Diagnostic {
  if (!(error instanceof UnsoundRecord)) throw error;
  const problem = say`The file's record of steps is damaged at ${{ part: error.message }}, so it was read as any AnnData file is.`;
  return warning("record-damaged", problem, "save the study again");
}
