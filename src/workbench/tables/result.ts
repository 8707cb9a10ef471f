// A result on the page: its figure, its table, its text and its code.
import type { Diagnostic, Labels } from "eigengene";
import type { Analysis, Outcome, RankedTable } from "eigengene/analyses";
import * as plots from "eigengene/plot";
import type { EigengeneWorker } from "eigengene/worker";
import { inLabels } from "../ui/advice.js";
import { type Cell, dataTable } from "../ui/data-table.js";
import { download, fileStem } from "../ui/download.js";
import { box, button, card, type Child, element, fill, hint } from "../ui/element.js";
import { figureButtons, type NamedFigure } from "../ui/figure-buttons.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { advice, type ControlsFor, errorAdvice } from "./advice.js";
import { tabs } from "./tabs.js";

/** Below this a figure is drawn to the page's width, since one that is shrunk has too small a type. */
const NARROW = 560;

interface Result {
  analysis: Analysis;
  outcome: Outcome;
  summary: string;
}

interface Surroundings {
  worker: EigengeneWorker;
  /** The files that are saved are named after it. */
  file: File;
  controlsFor: ControlsFor;
}

/** Fills `container`, which must be on the page. */
export function showResult(container: HTMLElement, result: Result, { worker, file, controlsFor }: Surroundings): void {
  const { analysis, outcome } = result;
  const { title, verdict, diagnostics } = outcome;
  const stem = fileStem(file.name);
  // Two names may stand for one figure, which then has one label.
  const figures = new Map(outcome.figures.map((name) => [analysis.figures[name], name]));
  const labels = [...figures.keys()];
  const figure = box("figure");
  const code = element("code", {}, outcome.code);
  const drawing = new TaskRunner({}, (error) => errorAdvice(error, controlsFor));
  let [shown] = labels;

  async function draw(label: string): Promise<void> {
    const width = toolbar.clientWidth;
    const size = width > 0 && width < NARROW ? { width } : {};
    shown = label;
    fill(figure);
    const drawn = await drawing.run("Drawing", ({ signal }) =>
      outcome.draw(plots, figures.get(label), { size, signal }),
    );
    if (!drawn) return;
    code.textContent = drawn.code;
    fill(figure, drawn.figure);
  }
  /** Drawn again at its usual size, since the width of a phone cuts its labels short. */
  async function figureToSave({ signal }: Supervision): Promise<NamedFigure> {
    const name = `${stem}-${shown.toLowerCase().replaceAll(" ", "-")}`;
    const drawn = await outcome.draw(plots, figures.get(shown), { signal });
    return { name, figure: drawn.figure };
  }
  async function saveReport({ signal }: Supervision): Promise<void> {
    const wordingOf = (one: Diagnostic): string => inLabels(one, controlsFor(one));
    download(`${stem}-report.html`, await outcome.report(plots, { wordingOf, signal }));
  }
  const saving = new TaskRunner();
  const reportButton = button("Report", () => void saving.run("Writing the report", saveReport));
  reportButton.ariaLabel = "Download report";
  const toolbar = box(
    "row spread",
    labels.length > 1 && tabs("Figure", labels, labels[0], (label) => void draw(label)),
    box(
      "downloads",
      hint("Download"),
      ...(labels.length > 0 ? figureButtons("Figure", saving, figureToSave) : []),
      reportButton,
    ),
  );
  const [warnings, notes] = ["warning", "note"].map((wanted) =>
    diagnostics
      .filter((one) => one.severity === wanted && one !== verdict?.reason)
      .map((one) => advice(one, controlsFor)),
  );
  const className = `message verdict ${verdict?.isGood ? "good" : "error"}`;
  const main = card(
    title,
    verdict && element("p", { className }, inLabels(verdict.reason, controlsFor(verdict.reason))),
    ...warnings,
    keyNumbers(outcome),
    toolbar,
    saving.element,
    drawing.element,
    figure,
    box("notes", ...notes),
  );
  fill(container, main, details(result, code, stem, worker));
  if (labels.length > 0) void draw(labels[0]);
}

function keyNumbers({ facts = [] }: Outcome): Child {
  const numbers = facts.map(({ value, label }) => box("", element("strong", {}, value), hint(label)));
  return numbers.length > 0 && box("key-numbers", ...numbers);
}

interface Part {
  action?: HTMLElement;
  content: Child[];
}

function details(result: Result, code: HTMLElement, stem: string, worker: EigengeneWorker): HTMLElement {
  const { analysis, outcome, summary } = result;
  const task = new TaskRunner();
  const taskButton = (label: string, work: Parameters<TaskRunner["run"]>[1]): HTMLElement =>
    button(label, () => void task.run(label, work));
  const listing = (content: Child): HTMLElement => element("pre", { className: "scroller", tabIndex: 0 }, content);
  const tablePart = (name: string, label: string, shown: RankedTable): Part => ({
    action: taskButton("Download CSV", async ({ signal }) => {
      download(`${stem}-${name}.csv`, await worker.writeTable(shown.table, { signal }));
    }),
    content: [dataTable(ranked(shown), { label })],
  });
  const further = Object.entries(analysis.tables ?? {}).flatMap(([name, { label }]): [string, Part][] => {
    const shown = outcome.tables?.[name];
    return shown && shown.table !== outcome.table ? [[label, tablePart(name, label, shown)]] : [];
  });
  const copy = taskButton("Copy code", async () => {
    // A page that is not served securely has no clipboard, and leaves the copying to the user.
    getSelection()?.selectAllChildren(code);
    await navigator.clipboard?.writeText(code.textContent);
  });
  const parts: Record<string, Part> = {
    Table: tablePart("table", "Result", outcome),
    ...Object.fromEntries(further),
    Summary: { content: [listing(summary)] },
    Code: {
      action: copy,
      content: [listing(code), hint("Save it as a .mjs file beside the data, and run it with Node.")],
    },
  };

  const [action, content] = [box(""), box("stack")];
  function show(name: string): void {
    fill(action, parts[name].action);
    fill(content, ...parts[name].content);
  }
  show("Table");
  return box(
    "card",
    box("row spread", tabs("Details", Object.keys(parts), "Table", show), action),
    task.element,
    content,
  );
}

/** The table as it is shown. The file that is saved keeps the data's own order. */
function ranked({ table, rankBy }: RankedTable): Record<string, ArrayLike<Cell>> {
  const columns = Object.fromEntries(Object.entries(table).map(([name, column]) => [name, cellsOf(column)]));
  if (rankBy === undefined) return columns;
  const keys = Float64Array.from(columns[rankBy], (value) =>
    Number.isFinite(value) ? Number(value) : Number.MAX_VALUE,
  );
  const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
  return Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, order.map((row) => values[row])]));
}

function cellsOf(column: Labels): ArrayLike<Cell> {
  return "codes" in column ? Array.from(column.codes, (code) => column.levels[code]) : (column as ArrayLike<Cell>);
}
