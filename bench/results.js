// The recorded results: a file for each race, `{ machine, rows }`, so that one race can be run again alone.
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";
import { isDeepStrictEqual } from "node:util";

const FOLDER = join(import.meta.dirname, "results");

/** Repeats of a measurement differ in the second digit. */
const DIGITS = 4;

export const MACHINE = { processor: cpus()[0].model.trim(), cores: availableParallelism(), node: process.version };

export const describeMachine = ({ processor, cores, node }) => `${processor}, ${cores} cores, Node ${node}`;

export function recordedRaces(folder = FOLDER) {
  return (existsSync(folder) ? readdirSync(folder) : []).map((file) => basename(file, ".json")).sort();
}

/** A race that has not been run has no rows. */
export function readResults(race, folder = FOLDER) {
  const path = join(folder, `${race}.json`);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : { rows: [] };
}

/** Replaces a race's results. After a run of only a part, its other rows stay if they are from this machine. */
export function writeResults(race, rows, { isPart, folder = FOLDER }) {
  const earlier = readResults(race, folder);
  const kept = isPart && isDeepStrictEqual(earlier.machine, MACHINE) ? earlier.rows : [];
  const byWork = new Map([...kept, ...rows].map((row) => [row.work, row]));
  const lines = [...byWork.values()].map((row) => `    ${JSON.stringify(row, rounded)}`);
  const text = `{\n  "machine": ${JSON.stringify(MACHINE)},\n  "rows": [\n${lines.join(",\n")}\n  ]\n}\n`;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, `${race}.json`), text);
}

function rounded(_, value) {
  return typeof value === "number" && !Number.isInteger(value) ? Number(value.toPrecision(DIGITS)) : value;
}
