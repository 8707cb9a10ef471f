import { type Diagnostic, EigengeneError } from "eigengene";
import { inLabels, type OptionField } from "./advice.js";
import { element } from "./element.js";

/** What went wrong, to be shown where it happened. The library's errors are worded in terms of the `fields`. */
export function errorMessage(error: unknown, fields: OptionField[] = []): HTMLElement {
  const own = error instanceof Error ? error.message : String(error);
  const text = error instanceof EigengeneError ? inLabels(error.diagnostic, fields) : own;
  return element("p", { className: "message error", role: "alert" }, text);
}

/** Warnings that stand out, and notes in small print. */
export function diagnosticMessages(diagnostics: Diagnostic[], fields: OptionField[] = []): HTMLElement[] {
  return diagnostics.map((diagnostic) => {
    const className = diagnostic.severity === "note" ? "hint" : "message warning";
    return element("p", { className }, inLabels(diagnostic, fields));
  });
}
