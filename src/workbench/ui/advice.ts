// The library's diagnostics name its options, and the page has only fields.
import { type Diagnostic, explain, type Mention, type Terms } from "eigengene";
import type { Choice } from "./fields.js";

export interface OptionField {
  /** The library's name for the option. */
  name: string;
  label: string;
  /** A "tick" is ticked, where any other is set. */
  kind?: string;
  /** Whether the page has no field for it. Its label then only stands in a problem, and no remedy sets it. */
  isFixed?: boolean;
  /** A menu's, whose words stand for its values. */
  choices?: readonly Choice[];
  /** Own words for setting it to a value. */
  wording?(mention: Mention): string;
}

/** Arguments that the page fills from the file. */
const FROM_FILE = { x: "the table", data: "the table" };

/** More names than this would push a figure off the screen. */
const MOST_LISTED = 3;

export function termsOfFields(fields: OptionField[]): Terms {
  function action(mention: Mention, name: string): string | undefined {
    const { action, value } = mention;
    const field = fields.findLast(({ name }) => name === mention.option);
    if (field?.wording) return field.wording(mention);
    if (field?.kind === "tick") return `${action === "set" && value !== false ? "tick" : "untick"} ${name}`;
    if (action === "leaveOut") return `clear ${name}`;
    const typed = [value].flat().join(", ");
    const chosen = field?.choices?.find((choice) => typeof choice !== "string" && choice[0] === typed);
    if (chosen) return `set ${name} to “${chosen[1]}”`;
    return Array.isArray(value) ? `list ${JSON.stringify(value.at(-1))} in ${name}` : undefined;
  }
  const settable = fields.filter(({ isFixed }) => !isFixed);
  const names = Object.fromEntries(settable.map(({ name, label }) => [name, `“${label}”`]));
  return { names: { ...FROM_FILE, ...names }, action, mostListed: MOST_LISTED };
}

/** A diagnostic with the labels of a form in place of the library's options, and only the remedies that it has a field for. */
export function inLabels(diagnostic: Diagnostic, fields: OptionField[]): string {
  const problem = diagnostic.problem.map((piece) => {
    const named = typeof piece === "object" && "option" in piece && fields.find(({ name }) => name === piece.option);
    return named && named.isFixed ? `“${named.label}”` : piece;
  });
  const { text } = explain({ ...diagnostic, problem }, termsOfFields(fields));
  // An error's problem follows the name of a function, which nobody here has typed. A file's name keeps its case.
  const [first] = diagnostic.problem;
  return typeof first === "object" && "fact" in first ? text : capitalized(text);
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
