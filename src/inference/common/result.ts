import type { Diagnosed } from "../../core/index.js";

/** The side of the null value on which the parameter lies, under the alternative hypothesis. */
export type Alternative = "two.sided" | "less" | "greater";

/** The lower and the upper limit. One is infinite, or the end of the parameter's range, for a one-sided test. */
export type Interval = [number, number];

/** What a test's numbers are called where they are printed. */
export interface TestLabels {
  /** The statistic's symbol, such as "t" or "W". */
  statistic?: string;
  /** What the hypothesis is about, such as "difference in means". */
  parameter?: string;
  /** A name for each estimate, such as "mean of x". */
  estimate?: string[];
}

/** The result of a hypothesis test. It has `statistic`, `df`, `confInt` and `estimate` where R's has them. */
export interface TestResult extends Diagnosed {
  kind: "test";
  /** The test's name, as R prints it. */
  method: string;
  statistic?: number;
  /** Two numbers for an F statistic: the numerator's, then the denominator's. */
  df?: number | number[];
  pValue: number;
  confInt?: Interval;
  confLevel?: number;
  /** An array where there are several, such as two means. */
  estimate?: number | number[];
  /** The parameter's value under the null hypothesis. */
  nullValue?: number | number[];
  alternative?: Alternative;
  /** How many values, pairs or rows were left out as incomplete. */
  omitted: number;
  /** What `format` calls the numbers. */
  labels: TestLabels;
}

/** A `TestResult` that is sure to have the fields that are named. */
export type TestWith<Field extends keyof TestResult> = TestResult & Required<Pick<TestResult, Field>>;

type Filled = Pick<TestResult, "kind" | "omitted" | "labels"> & Diagnosed;

/** Makes a test result of its findings: by default nothing was omitted and there is nothing to warn of. */
export function testResult<Findings extends Omit<TestResult, keyof Filled> & Partial<Filled>>(
  findings: Findings,
): Findings & Filled {
  return { kind: "test", omitted: 0, warnings: [], diagnostics: [], labels: {}, ...findings };
}
