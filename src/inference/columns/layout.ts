import type { TestResult } from "../common/result.js";

export const CALLER = "testColumns";

export interface ColumnLayout {
  /** What is compared, in the user's names. */
  subject: string;
  /** Which column is taken as the groups of the other. */
  groups?: number;
  /** The tests that suit it, the usual one first. */
  tests: Record<string, (options: object) => TestResult>;
}
