// The library's errors and warnings, as the user of a command should read them.
import type { Command } from "commander";
import { type Diagnostic, EigengeneError, explain, isRecord, plainText, type Remedy } from "../core/index.js";
import { termsOf } from "./terms.js";

/** A mistake in the use of a command. Its message speaks of flags already. */
export function usageError(message: string): EigengeneError {
  return new EigengeneError("invalid-option", "eigengene", message);
}

/** Writes an error as one line. Control characters from a file or its name must not reach the terminal. */
export function writeError(message: string): void {
  console.error(`eigengene: ${oneLine(message.replace(/^error: /, ""))}`);
}

export function oneLine(text: string): string {
  return plainText(text.replace(/[\t\n\r]+/g, " ").trim());
}

/** A diagnostic with the command's flags in place of the library's options, and only the remedies that it has a flag for. */
export function inFlags(diagnostic: Diagnostic, command: Command): string {
  // No flag says how to read the sample sheet.
  const terms = diagnostic.facts.inSampleSheet ? { names: {} } : termsOf(command);
  const remedies = diagnostic.remedies.filter((remedy) => !readsAsNumbers(remedy));
  const { text } = explain({ ...diagnostic, remedies }, terms);
  // Between double quotes, a shell would run what is between backticks.
  return diagnostic.facts.backticks ? `${text} The formula then needs single quotes.` : text;
}

/** `--text` makes a column labels, and no flag does the reverse. */
function readsAsNumbers({ option, value }: Remedy): boolean {
  return option === "columnTypes" && isRecord(value) && Object.values(value).includes("number");
}
