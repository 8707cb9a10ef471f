// The flags of the single-cell commands, from the descriptions of the library's options.
import { type Command, InvalidArgumentError, Option } from "commander";
import type { CellOptionInfo } from "../../cells/index.js";
import { isRecord } from "../../core/index.js";
import { type Flag, flagName, listFlag, numberFlag, sizeFlag, toOption } from "../flags.js";

export function addFlags(command: Command, options: CellOptionInfo[]): void {
  for (const option of options) {
    command.addOption(toOption(option.name, flagOf(option)));
    if (option.takes === "switch") command.addOption(new Option(oppositeFlag(option.name), "or do not"));
  }
}

export function addThreadsFlag(command: Command): void {
  command.addOption(toOption("threads", numberFlag("how many threads to use (default: one for each core)")));
}

/** The flags, each with its value if it takes one, that give an option this value. */
export function typedFlags(option: string, value: unknown): [flag: string, value?: string][] {
  if (value === undefined) return [];
  if (typeof value === "boolean") return [[value ? flagName(option) : oppositeFlag(option)]];
  if (!isRecord(value)) return [[flagName(option), String(value)]];
  const conditions = Object.entries(value).flatMap(([column, labels]) =>
    [labels].flat().map((label) => `${column}=${String(label)}`),
  );
  return conditions.map((condition) => [flagName(option), condition]);
}

function oppositeFlag(option: string): string {
  return flagName(option).replace("--", "--no-");
}

function flagOf({ takes, help: meaning, usual }: CellOptionInfo): Flag {
  const shown = typeof usual === "boolean" ? (usual ? "yes" : "no") : usual;
  const help = shown === undefined ? meaning : `${meaning} (default: ${shown})`;
  if (takes === "switch") return { help };
  if (takes === "number") return numberFlag(help);
  if (takes === "list") return listFlag("a,b,...", help);
  if (takes === "conditions") return { value: "column=label", help: `${help}; may be repeated`, parse: parseCondition };
  return takes === "size" ? sizeFlag(help) : { value: takes, help };
}

/** A column that is named again may have either label. */
function parseCondition(text: string, earlier: Record<string, string[]> = {}): Record<string, string[]> {
  const [, column, label] = /^\s*([^=]+?)\s*==?\s*(.+?)\s*$/.exec(text) ?? [];
  if (!column) throw new InvalidArgumentError("Give a column and a label, such as type=T.");
  return { ...earlier, [column]: [...(Object.hasOwn(earlier, column) ? earlier[column] : []), label] };
}
