// What a command calls the library's options, and how it says that one is to be set.
import type { Command } from "commander";
import { isRecord, type Mention, type Plain, show, type Terms } from "../core/index.js";

/** Options that a flag of another name sets, in the commands that have that flag. */
const FLAG_FOR = { columnTypes: "text", rank: "components", width: "plotWidth", height: "plotHeight" };

/** Arguments that a command fills from its file. */
const FROM_FILE = { x: "the matrix", data: "the table" };

export function termsOf(command: Command): Terms {
  const { options, registeredArguments } = command;
  // A flag comes before its opposite, which has the same attribute.
  const flags = Object.fromEntries(options.toReversed().map((flag) => [flag.attributeName(), flag.long as string]));
  const renamed = Object.entries(FLAG_FOR).flatMap(([option, flag]) => (flags[flag] ? [[option, flags[flag]]] : []));
  const operands = registeredArguments.map((operand) => [operand.name(), `the ${operand.name()}`]);
  const switches = options.filter((flag) => flag.isBoolean()).map((flag) => flag.long);

  function action({ option, action, value }: Mention, flag: string): string | undefined {
    const opposite = options.find((other) => other.negate && other.attributeName() === option);
    // What was chosen for the user has no flag to leave out.
    if (opposite && action === "leaveOut" && command.getOptionValue(option) === undefined) {
      return `add ${opposite.long}`;
    }
    if (action !== "set") return undefined;
    if (opposite && value === false) return `add ${opposite.long}`;
    if (switches.includes(flag)) return `${value === false ? "leave out" : "add"} ${flag}`;
    if (option === "samples") return `give ${flag}`;
    if (option === "columnTypes" && isRecord(value)) return `add ${flag} ${typed(Object.keys(value))}`;
    return value === undefined ? undefined : `set ${flag} to ${typed(value)}`;
  }
  return { names: { ...FROM_FILE, ...Object.fromEntries([...operands, ...renamed]), ...flags }, action };
}

/** A value as it is typed after its flag. */
function typed(value: Plain): string {
  return show(Array.isArray(value) ? value.join(",") : value);
}
