// The Tables view: a place to drop a file, and then that file's workspace.
import { createWorker, type EigengeneWorker } from "eigengene/worker";
import { dropZone } from "../ui/drop-zone.js";
import { box, element, fill, focusHeading } from "../ui/element.js";
import { fetchExample } from "../ui/examples.js";
import { TaskRunner } from "../ui/task.js";
import { type Example, EXAMPLES } from "./examples.js";
import { type OpenedFiles, Workspace } from "./workspace.js";

export function mount(container: HTMLElement): void {
  const worker = createWorker();
  const task = new TaskRunner();

  async function open(find: (signal: AbortSignal) => Promise<OpenedFiles>, example?: Example): Promise<void> {
    const files = await task.run("Opening", ({ signal }) => find(signal));
    if (!files) return;
    const analysis = example?.analysis ?? (files.companions ? "de" : "test");
    const choices = { analysis, answers: { [analysis]: { ...example?.answers } } };
    const workspace = new Workspace(worker, files, choices, { isExample: example !== undefined, onClose: showStart });
    fill(container, workspace.element);
    focusHeading(container);
    const panel = await workspace.read();
    if (example) await panel?.run({ isRevealed: false });
  }

  function exampleButton(example: Example): HTMLElement {
    const names = [example.file, example.samples].filter((name) => name !== undefined);
    const onclick = (): Promise<void> =>
      open(async (signal) => {
        const [file, samples] = await Promise.all(names.map((name) => fetchExample(name, signal)));
        return { file, samples };
      }, example);
    return element(
      "button",
      { type: "button", onclick },
      element("strong", {}, example.title),
      element("span", { className: "hint" }, example.description),
    );
  }

  const zone = dropZone({
    title: "Drop a table",
    description:
      "CSV, TSV, Excel, Parquet or a GEO series matrix, gzipped or not. Or a sample sheet with the aligner's files that it lists.",
    folders: true,
    onFiles: (files) => void open(async (signal) => sortOut(worker, await files, signal)),
  });
  const start = box(
    "stack start",
    zone,
    task.element,
    element("h3", {}, "Or try an example"),
    box("examples", ...EXAMPLES.map(exampleButton)),
  );
  function showStart(): void {
    fill(container, start);
    zone.querySelector("button")?.focus();
  }
  fill(container, start);
}

/** Several files must be a sample sheet and those that it lists. */
async function sortOut(worker: EigengeneWorker, files: File[], signal: AbortSignal): Promise<OpenedFiles> {
  if (files.length === 1) return { file: files[0] };
  const sheets = await worker.findSampleSheets(files, { signal });
  const file = files.find(({ name }) => name === sheets[0]);
  if (!file) {
    throw new Error(
      "Drop one table at a time. Its sample sheet can be added next. Several files need a sheet whose column “path” lists them.",
    );
  }
  if (sheets.length > 1) {
    throw new Error(`There are several sample sheets: ${sheets.join(", ")}. Drop only one, with its files.`);
  }
  const companions = files.filter((other) => other !== file);
  const tables = companions.filter(({ name }) => /(tx2gene|t2g)[^/]*$/i.test(name));
  return { file, companions, tx2gene: tables.length === 1 ? tables[0] : undefined };
}
