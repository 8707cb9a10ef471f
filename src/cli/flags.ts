// Flags for the library's options. They only turn text into values: the library checks what the values may be.
import { InvalidArgumentError, Option } from "commander";

export interface Flag {
  /** What `--help` calls the value. A switch has none. */
  value?: string;
  /** Whether the value may be left out. The flag is then `true`. */
  isOptional?: boolean;
  short?: string;
  help: string;
  /** The help of `--no-…`, for a switch that may also be left open. */
  opposite?: string;
  parse?: (text: string) => unknown;
}

/** The flag of an option: `minGenes` is `--min-genes`, which commander turns back into `minGenes`. */
export function flagName(option: string): string {
  return `--${option.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`)}`;
}

export function toOption(name: string, { value, isOptional, short, help, parse }: Flag): Option {
  const option = new Option(
    [short && `${short},`, flagName(name), value && (isOptional ? `[${value}]` : `<${value}>`)]
      .filter(Boolean)
      .join(" "),
    help,
  );
  return parse ? option.argParser(parse) : option;
}

export function numberFlag(help: string): Flag {
  return { value: "n", help, parse: parseNumber };
}

/** A number of bytes, which may end in K, M or G for 2¹⁰, 2²⁰ or 2³⁰ of them. */
export function sizeFlag(help: string): Flag {
  const parse = (text: string): number => {
    const match = /^(\d+(?:\.\d+)?) ?(?:([kmg])(?:i?b)?)?$/.exec(text.trim().toLowerCase());
    if (!match) throw new InvalidArgumentError("Give a size, such as 500M or 2G.");
    return Number(match[1]) * 1024 ** (1 + ["k", "m", "g"].indexOf(match[2]));
  };
  return { value: "size", help, parse };
}

/** A list with commas between its entries. The flag may also be repeated. */
export function listFlag(value: string, help: string): Flag {
  const parse = (text: string, earlier: string[] = []): string[] => {
    return [...earlier, ...text.split(",").map((entry) => entry.trim())].filter((entry) => entry !== "");
  };
  return { value, help, parse };
}

function parseNumber(text: string): number {
  const number = Number(text);
  if (text.trim() === "" || Number.isNaN(number)) throw new InvalidArgumentError("Give a plain number, such as 10.");
  return number;
}
