// The library's errors and warnings, as the user of a command should read them.
import type { Command } from "commander";

/** Writes an error as one line. Control characters from a file or its name must not reach the terminal. */
export function writeError(message: string): void {
  console.error(`eigengene: ${oneLine(message.replace(/^error: /, ""))}`);
}

export function oneLine(text: string): string {
  return text.replace(/\p{Cc}+/gu, " ").trim();
}

/** Text in quotes is the user's own and a path is one word, so that no part of either is taken for an option. */
const QUOTE_OR_WORD = /"(?:[^"\\]|\\.)*"|[\w/\\-]+/g;

/** A message without its function's name, and with the command's flags in place of the library's options. */
export function inTermsOfFlags(message: string, command: Command): string {
  const flags = new Map(command.options.map((option) => [option.attributeName(), option.long]));
  const text = message.replace(/^\w+: /, "");
  return text.replace(QUOTE_OR_WORD, (word: string, at: number) => {
    const flag = flags.get(word);
    return flag && namesOption(word, text.slice(0, at), text.slice(at + word.length)) ? flag : word;
  });
}

/** `minGenes` can only be an option, but "components" is also a word and "input" may be a folder: the context decides. */
function namesOption(name: string, before: string, after: string): boolean {
  if (/[A-Z]/.test(name) || /\b(set|used) $/i.test(before)) return true;
  return before === "" && /^ (must be|is \d)/.test(after);
}
