// Makes the docs' tables and chart from the recorded results.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readResults, recordedRaces } from "../results.js";
import { drawChart } from "./chart.js";
import { headlineRows, TABLES } from "./tables.js";

export const DOCS = join(import.meta.dirname, "../../docs");

const PAGES = ["benchmarks.md", "guides/large-studies.md"];

const MARKED_TABLE = /(<!-- table: ([\w-]+) -->\n).*?(<!-- end -->)/gs;

/** Laid out as Prettier would. */
function markdownTable(lines) {
  if (lines.length === 0) return "Not measured.";
  const titles = Object.keys(lines[0]).filter((title) => lines.some((line) => line[title] !== ""));
  const body = lines.map((line) => titles.map((title) => String(line[title]).replaceAll("|", "\\|")));
  const widths = titles.map((title, at) => Math.max(3, title.length, ...body.map((cells) => cells[at].length)));
  return [titles, widths.map((width) => "-".repeat(width)), ...body]
    .map((cells) => `| ${cells.map((cell, at) => cell.padEnd(widths[at])).join(" | ")} |`)
    .join("\n");
}

/** The text that each generated file of docs/ should have, by its path there. */
export function makePages(resultsFolder) {
  function rowsOf(...races) {
    return (races.length > 0 ? races : recordedRaces(resultsFolder)).flatMap((race) => {
      const { machine, rows } = readResults(race, resultsFolder);
      return rows.map((row) => ({ ...row, race, machine }));
    });
  }
  const filled = (path) =>
    readFileSync(join(DOCS, path), "utf8").replace(MARKED_TABLE, (_, start, name, end) => {
      if (!TABLES[name]) throw new Error(`docs/${path} asks for the table "${name}", which tables.js lacks.`);
      return `${start}\n${markdownTable(TABLES[name](rowsOf))}\n\n${end}`;
    });
  const pages = Object.fromEntries(PAGES.map((path) => [path, filled(path)]));
  return { ...pages, "images/speed.svg": drawChart(headlineRows(rowsOf)) };
}

export function writePages(resultsFolder, docsFolder = DOCS) {
  for (const [path, text] of Object.entries(makePages(resultsFolder))) writeFileSync(join(docsFolder, path), text);
}
