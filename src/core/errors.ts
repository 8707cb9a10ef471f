import { type Diagnostic, diagnostic, textOf } from "./diagnostic.js";
import type { Words } from "./phrase.js";

/**
 * What went wrong, for programs. Messages may be reworded; these stay.
 *
 * - `invalid-argument`: an argument has the wrong type or an impossible value.
 * - `invalid-option`: an option is unknown, or its value is not allowed.
 * - `shape-mismatch`: lengths or dimensions do not fit each other.
 * - `non-finite`: there is a missing or infinite value, where the method needs numbers.
 * - `degenerate-data`: the data are too few, constant or singular for the method.
 * - `no-convergence`: an iteration reached its cap without an answer.
 * - `limit-exceeded`: the input is past a stated limit of size or nesting.
 * - `out-of-memory`: the job needs more than `maxMemory`, or than the system gives.
 * - `file-access`: a file is missing, or cannot be opened or written.
 * - `invalid-file`: a file is truncated, malformed or at odds with its companions.
 * - `aborted`: a `signal` stopped the work.
 * - `engine-failure`: WebAssembly could not start, a kernel trapped or a thread died.
 */
export type ErrorCode =
  | "invalid-argument"
  | "invalid-option"
  | "shape-mismatch"
  | "non-finite"
  | "degenerate-data"
  | "no-convergence"
  | "limit-exceeded"
  | "out-of-memory"
  | "file-access"
  | "invalid-file"
  | "aborted"
  | "engine-failure";

/** Options, each with the values that it can take for the data at hand. */
export type Choices = Record<string, string[]>;

/** The one error that the library throws. Its message names the place, what arrived and the way out. */
export class EigengeneError extends Error {
  override readonly name = "EigengeneError";
  readonly code: ErrorCode;
  /** The error as data, which `explain` words for the users of an app. */
  declare readonly diagnostic: Diagnostic;
  /** Where data can be read in several ways: the options that say which, for a program to offer. */
  declare readonly choices?: Choices;

  /** `problem` is whole sentences that follow the caller's name. Each of the `remedies` is a clause. */
  constructor(code: ErrorCode, caller: string, problem: Words, remedies: Words[] = [], options?: ErrorOptions) {
    const data = { ...diagnostic("error", code, problem, remedies), caller };
    super(`${caller}: ${textOf(data)}`, options);
    this.code = code;
    // Not enumerable, or Node would print all of it below an uncaught error.
    Object.defineProperty(this, "diagnostic", { value: data });
    for (const { option, choices } of data.remedies) {
      if (choices) this.choices = { ...this.choices, [option as string]: choices };
    }
  }
}

/** The error of a diagnostic, perhaps with changes: one that comes from another thread, or is to say more of its place. */
export function errorFrom(
  { code, caller = "", problem, remedies }: Diagnostic,
  options?: ErrorOptions,
): EigengeneError {
  const phrases = remedies.map(({ phrase }) => phrase);
  return new EigengeneError(code as ErrorCode, caller, problem, phrases, options);
}
