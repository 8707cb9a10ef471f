// The Cells view: from a drop, through the filters, to a map to explore.
import { box, button, element, fill, focusHeading, hint } from "../ui/element.js";
import { dropZone } from "../ui/drop-zone.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { question } from "./question.js";
import { startSession } from "./session.js";
import { exampleSource, openSource, type Source, sourceOf, STEP_LABELS } from "./source.js";

export function mount(container: HTMLElement): void {
  const task = new TaskRunner(STEP_LABELS);
  const asking = box("asking");
  const zone = dropZone({
    title: "Drop single-cell data here",
    description:
      "A 10x, Parse or kallisto folder or archive, or an .h5, .h5ad, .loom or .rds file. It is read in this tab, and not uploaded.",
    folders: true,
    actions: [button("Try the example", () => open(exampleSource), "primary")],
    onFiles: (files) => open(async () => sourceOf(await files)),
  });
  const start = box("stack start", zone, task.element, asking, credit());

  function open(locate: (supervision: Supervision) => Promise<Source>): void {
    fill(asking);
    fill(container, start);
    void task.run("Opening", async (supervision) => {
      const source = await locate(supervision);
      try {
        const opened = await openSource(source, supervision);
        fill(container, await startSession(opened, supervision, { onClose: showStart, onAnswer: reopen }));
        focusHeading(container);
      } catch (error) {
        const asked = question(error, source, reopen);
        if (!asked || supervision.signal.aborted) throw error;
        fill(asking, asked);
      }
    });
  }
  function reopen(source: Source): void {
    open(async () => source);
  }
  function showStart(): void {
    fill(container, start);
    zone.querySelector("button")?.focus();
  }
  fill(container, start);
}

function credit(): HTMLElement {
  const link = (text: string, href: string): HTMLElement => element("a", { href, target: "_blank" }, text);
  return hint(
    "The example is 700 human blood cells from 10x Genomics, as scanpy ships them, with their counts recovered: ",
    link("Zheng et al. (2017)", "https://doi.org/10.1038/ncomms14049"),
    ", ",
    link("CC BY 4.0", "https://creativecommons.org/licenses/by/4.0/"),
    ".",
  );
}
