// Where an analysis's tables go: the main one to --out, and each further one to a flag of its own or beside that.
import { openAsBlob } from "node:fs";
import { stat } from "node:fs/promises";
import type { Analysis, Outcome } from "../../analyses/index.js";
import { show } from "../../core/index.js";
import { type Columns, delimiterFor } from "../../io/index.js";
import { type Flag, flagName } from "../flags.js";
import { usageError } from "../messages.js";
import { namesStream } from "./destinations.js";

export interface TableOutput {
  option: string;
  place: string;
  pick(outcome: Outcome): Columns;
}

export function tableFlags({ tables = {} }: Analysis): Record<string, Flag> {
  const flags = Object.entries(tables).map(([name, { holds, firstColumns }]) => {
    const usual = firstColumns ? ` (default: beside --out, as file-${name}.csv)` : "";
    return [`${name}Out`, { value: "file", help: `write ${holds}${usual}` }];
  });
  return Object.fromEntries(flags);
}

/** `flags` are all the command's, with the answers to its questions. */
export async function tableOutputs({ tables = {} }: Analysis, flags: Record<string, unknown>): Promise<TableOutput[]> {
  const out = flags.out as string | undefined;
  const outputs: TableOutput[] = out === undefined ? [] : [{ option: "--out", place: out, pick: ({ table }) => table }];
  for (const [name, { needs, firstColumns }] of Object.entries(tables)) {
    const option = flagName(`${name}Out`);
    const lacking = needs !== undefined && flags[needs] === undefined ? flagName(needs) : undefined;
    let place = flags[`${name}Out`] as string | undefined;
    if (place !== undefined && lacking) throw usageError(`${option} needs ${lacking}.`);

    if (place === undefined && firstColumns && out && !namesStream(out)) {
      place = out.replace(/(\.\w+)?$/, `-${name}$1`);
      // Nobody named this file, so it must be neither destroyed nor left to pass for this run's.
      const found = await whatIsAt(place, firstColumns);
      if (found === "table" && lacking) {
        throw usageError(`${show(place)} is from an earlier run. Remove it, set ${lacking}, or choose another --out.`);
      }
      if (found === "other" && !lacking) {
        throw usageError(`${show(place)} holds something else, and would be overwritten. Set ${option}.`);
      }
    }
    if (place === undefined || lacking) continue;
    outputs.push({ option, place, pick: (outcome) => outcome.tables?.[name]?.table ?? {} });
  }
  for (const { option, place } of outputs) {
    if (place === "" || /\.(xlsx?|parquet|gz|json|svg|png|pdf)$/i.test(place)) {
      throw usageError(`${option} writes a table as text. End its name in .csv or .tsv.`);
    }
  }
  return outputs;
}

/** A table that starts with these columns, another file, or nothing that can be read. */
async function whatIsAt(place: string, firstColumns: string[]): Promise<"table" | "other" | undefined> {
  const header = [...firstColumns, ""].join(delimiterFor(place));
  const stats = await stat(place).catch(() => undefined);
  if (!stats?.isFile()) return undefined;
  const start = (await openAsBlob(place)).slice(0, 2 * header.length).text();
  return (await start.catch(() => "")).startsWith(header) ? "table" : "other";
}
