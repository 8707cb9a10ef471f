// The report of an analysis: one page of its words, figures and tables, the same from a command and from the workbench.
import { version } from "#generated/version";
import {
  countOf,
  type Diagnostic,
  EigengeneError,
  explain,
  indicesBelow,
  is,
  isFactor,
  type Labels,
  readOptions,
  type Rules,
} from "../core/index.js";
import type { Columns } from "../io/index.js";
import {
  type Content,
  figure,
  type Html,
  html,
  htmlPieces,
  page,
  section,
  significant,
  htmlTable,
} from "../report/index.js";
import type { Analysis, RankedTable, Section } from "./analysis.js";
import type { Outcome } from "./run.js";
import type { PlotModule } from "./script.js";

type Wording = (diagnostic: Diagnostic) => string;

export interface ReportOptions {
  /** Words a note or a warning for the page's readers. By default as the library does. */
  wordingOf?: Wording;
  /** Stops the drawing of its figures. */
  signal?: AbortSignal;
}

/** What a page shows of a table. The rest is for a file. */
const SHOWN = { rows: 30, columns: 12, characters: 90 };

const OPTIONS = {
  wordingOf: is.satisfying("a function", (value): value is Wording => typeof value === "function").optional(),
  signal: is.signal().optional(),
} satisfies Rules<ReportOptions>;

interface Analysed {
  analysis: Analysis;
  outcome: Outcome;
  file: string | File;
}

export async function writeReport(
  { analysis, outcome, file }: Analysed,
  plots: PlotModule,
  options?: ReportOptions,
): Promise<string> {
  const { wordingOf = inLibrary, signal } = readOptions("report", options, OPTIONS);

  /** A figure that the data do not allow is replaced by the reason. */
  async function drawn(name: string): Promise<Content> {
    try {
      const { figure: svg } = await outcome.draw(plots, name, { signal });
      return figure(() => markupOf(svg));
    } catch (error) {
      if (!(error instanceof EigengeneError) || signal?.aborted) throw error;
      return html`<p class="absent">${analysis.figures[name]}: ${wordingOf(error.diagnostic)}</p>`;
    }
  }
  const sections: Content[] = [];
  for (const { title, text, figures = [], table: shown } of sectionsOf(analysis, outcome)) {
    const panels: Content[] = [];
    for (const name of figures.filter((name) => outcome.figures.includes(name))) panels.push(await drawn(name));
    if (shown) panels.push(topOf(shown));
    if (panels.length > 0) sections.push(section(title, text, panels, "pairs"));
  }

  const [warnings, notes] = ["warning", "note"].map((wanted) =>
    outcome.diagnostics.filter(({ severity }) => severity === wanted).map(wordingOf),
  );
  const done = [
    !outcome.sections && html`<pre>${await outcome.summarize({ maxRows: SHOWN.rows })}</pre>`,
    notes.length > 0 &&
      html`<ul class="notes">
        ${notes.map((note) => html`<li>${note}</li>`)}
      </ul>`,
  ];
  const report = page({
    kind: `${analysis.title} report`,
    title: outcome.title,
    facts: outcome.facts ?? [],
    warnings,
    sections: [
      section(
        "What was done",
        `${outcome.method ?? analysis.description} The data are from ${typeof file === "string" ? file : file.name}.`,
        done,
        "stacked",
      ),
      sections,
      section("Code", "These calls give the same result in Node.", html`<pre>${outcome.code}</pre>`, "stacked"),
    ],
    footer: `Made by eigengene ${version}.`,
  });
  return [...htmlPieces(report)].join("");
}

function inLibrary(diagnostic: Diagnostic): string {
  return explain(diagnostic, { names: {} }).text;
}

/** The analysis's own sections, and then whatever those leave out. */
function sectionsOf({ figures, table: holds, tables = {} }: Analysis, outcome: Outcome): Section[] {
  const { sections = [] } = outcome;
  const isShown = (table?: Columns): boolean => sections.some((section) => section.table?.table === table);
  const repeatsMain = (shown?: RankedTable): boolean => shown !== outcome && shown?.table === outcome.table;
  const others = outcome.figures.filter((name) => !sections.some((section) => section.figures?.includes(name)));
  // Two names may stand for one figure, which then has one label.
  const distinct = new Map(others.map((name) => [figures[name], name]));
  const ofTables = [
    { title: "Table", text: `It holds ${holds}.`, table: outcome },
    ...Object.entries(tables).map(([name, { label, holds }]) => {
      return { title: label, text: `It holds ${holds}.`, table: outcome.tables?.[name] };
    }),
  ];
  return [
    ...sections,
    { title: "Figures", text: "", figures: [...distinct.values()] },
    ...ofTables.filter(({ table }) => !isShown(table?.table) && !repeatsMain(table)),
  ];
}

/** In Node a figure is text already. */
function markupOf(svg: string | SVGElement): string {
  return typeof svg === "string" ? svg : new XMLSerializer().serializeToString(svg);
}

function topOf({ table: all, rankBy }: RankedTable): Html {
  const columns = Object.entries(all).map(([name, column]) => ({ name, values: entriesOf(column) }));
  const count = columns[0]?.values.length ?? 0;
  const order = [...indicesBelow(count)];
  const keys = columns.find(({ name }) => name === rankBy)?.values;
  const keyOf = (row: number): number => (Number.isFinite(keys?.[row]) ? Number(keys?.[row]) : Number.MAX_VALUE);
  if (keys) order.sort((a, b) => keyOf(a) - keyOf(b));

  const shown = columns.slice(0, SHOWN.columns);
  const rows = order.slice(0, SHOWN.rows).map((row) => shown.map(({ values }) => cellText(values[row])));
  const cuts = [
    count > rows.length && `${rows.length} of ${countOf(count, "row")}`,
    columns.length > shown.length && `${shown.length} of ${countOf(columns.length, "column")}`,
  ].filter(Boolean);
  const headings = shown.map(({ name }) => name);
  return htmlTable(headings, rows, {
    isText: shown.map(({ values }) => typeof values[order[0]] !== "number"),
    caption: cuts.length > 0 && `The first ${cuts.join(" and ")}${keys ? `, by ${rankBy}` : ""}.`,
  });
}

function entriesOf(column: Labels): ArrayLike<unknown> {
  return isFactor(column) ? Array.from(column.codes, (code) => column.levels[code]) : column;
}

function cellText(value: unknown): string {
  if (typeof value === "number") return significant(value);
  const text = String(value ?? "NA");
  return text.length > SHOWN.characters ? `${text.slice(0, SHOWN.characters)}…` : text;
}
