// The Cells view: from a drop, through the filters, to a map to explore.
import { box, button, element, fill, focusHeading, hint, reveal } from "../ui/element.js";
import { dropZone, takeDrops } from "../ui/drop-zone.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { question } from "./question.js";
import { type Session, startSession } from "./session.js";
import { exampleSource, openInWorker, type Source, droppedSource, STEP_LABELS } from "./source.js";

export function mount(container: HTMLElement): void {
  const task = Object.assign(new TaskRunner(STEP_LABELS), { isRevealed: true });
  const asking = box("asking");
  const zone = dropZone({
    title: "Drop single-cell data here",
    description:
      "A 10x, Parse or kallisto folder or archive; an .h5, .h5ad, .loom or .rds file; a folder of samples, with or without their sheet; or a saved study. It is read in this tab, and not uploaded.",
    folders: true,
    actions: [button("Try the example", () => open(exampleSource), "primary")],
    onFiles: (files) => open(async () => droppedSource(await files)),
  });
  const workspace = box("stack");
  let session: Session | undefined;

  /** What is open stays until the new source has been read, so a wrong file costs nothing. */
  function open(locate: (supervision: Supervision) => Promise<Source | undefined>): void {
    fill(asking);
    void task.run("Opening", async (supervision) => {
      const source = await locate(supervision);
      if (!source) return;
      try {
        const opened = await openInWorker(source, supervision);
        const next = await startSession(opened, supervision, { onClose: leave, onAnswer: reopen });
        if (session && !session.mayClose()) return next.close();
        show(next);
        focusHeading(next.element);
      } catch (error) {
        const asked = question(error, source, reopen);
        if (!asked || supervision.signal.aborted) throw error;
        fill(asking, asked);
        reveal(asked);
      }
    });
  }
  function reopen(source: Source): void {
    open(async () => source);
  }
  function show(next?: Session): void {
    session?.close();
    session = next;
    if (next) fill(workspace, task.element, asking, next.element);
    fill(container, next ? workspace : box("stack start", zone, task.element, asking, credit()));
  }
  function leave(): void {
    if (!session?.mayClose()) return;
    task.cancel();
    fill(asking);
    show();
    zone.querySelector("button")?.focus();
  }
  async function sourceUnlessMarkers(dropped: Promise<File[]>): Promise<Source | undefined> {
    const files = await dropped;
    const isMarkerFile = files.length === 1 && /\.gmt(\.gz)?$/i.test(files[0].name);
    return isMarkerFile && session?.nameByMarkers(files[0]) ? undefined : droppedSource(files);
  }

  takeDrops(workspace, { folders: true, onFiles: (files) => open(() => sourceUnlessMarkers(files)) });
  addEventListener("beforeunload", (event) => {
    if (session?.hasUnsaved()) event.preventDefault();
  });
  show();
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
