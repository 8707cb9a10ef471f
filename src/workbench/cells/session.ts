// One open source: its heading, and below that either its filters or a map.
import type { Diagnostic } from "eigengene";
import { fileStem } from "../ui/download.js";
import { box, button, element, fill, focusHeading, hint } from "../ui/element.js";
import { diagnosticMessages, errorMessage } from "../ui/messages.js";
import { quantityOf } from "../ui/numbers.js";
import { type Supervision, TaskRunner } from "../ui/task.js";
import { analysedAtlas, type Atlas, storedAtlas } from "./atlas.js";
import { explore, type Explorer } from "./explorer.js";
import { ANALYSIS_FIELDS } from "./fields.js";
import { type AnalysisPlan, qualityScreen } from "./quality.js";
import { question } from "./question.js";
import { type Counts, hasMap, type OpenedSource, type Source, STEP_LABELS, worker } from "./source.js";

interface Exits {
  onClose(): void;
  /** The user has said how the source is to be read again. */
  onAnswer(source: Source): void;
}

export interface Session {
  element: HTMLElement;
  /** Whether there are results that no file has, or an analysis is running. */
  hasUnsaved(): boolean;
  /** Asks the user, if closing would lose something. */
  mayClose(): boolean;
  /** Hands a file of marker genes to the map on show, and tells whether there is one that takes it. */
  nameByMarkers(file: File): boolean;
  close(): void;
}

const DISCARD = "This analysis has not been saved. Discard it?\n\nTo keep it, cancel and press “Save study”.";
const DISCARD_SUBSET =
  "The analysis of this subset has not been saved. Discard it?\n\nNames that you have copied stay.";

export async function startSession(opened: OpenedSource, supervision: Supervision, exits: Exits): Promise<Session> {
  const { source, counts, problem } = opened;
  const task = new TaskRunner(STEP_LABELS, (error) => errorMessage(error, ANALYSIS_FIELDS));
  task.isRevealed = true;
  const name = [source.name, source.options.sample, source.options.genome].filter(Boolean).join(" · ");
  const [title, size, screen] = [element("h2"), hint(), box("screen")];
  const [actions, notes] = [box("row"), box("notes")];
  const ofReading = counts?.data.diagnostics;
  const heading = box("row heading", title, size, actions);
  /** That of all the cells, and then each subset of the one before it. The last is the one to show. */
  const explorers: Explorer[] = [];
  let filters: HTMLElement | undefined;
  let running = 0;

  function show(content: HTMLElement, cells: Pick<Atlas, "cellNames" | "geneNames">, way?: HTMLElement): void {
    const genes = cells.geneNames.length;
    fill(screen, content);
    fill(title, [name, ...explorers.flatMap(({ state }) => state.atlas.subset?.name ?? [])].join(" › "));
    fill(size, quantityOf(cells.cellNames.length, "cell") + (genes > 0 ? ` × ${quantityOf(genes, "gene")}` : ""));
    fill(actions, way, button("Open other data", exits.onClose));
    focusHeading(heading);
  }
  function showNotes(diagnostics: Diagnostic[] = []): void {
    fill(
      notes,
      ...diagnosticMessages(
        diagnostics.filter(({ severity }) => severity === "note"),
        ANALYSIS_FIELDS,
      ),
    );
  }
  function showFilters(counts: Counts): void {
    showNotes(ofReading);
    filters ??= qualityScreen(counts, task.element, (plan) => analyse(counts, plan));
    show(filters, counts.quality, explorers.length > 0 ? button("Back to the map", showMap) : undefined);
  }
  function showMap(): void {
    // An analysis that went on unseen would replace the map without warning.
    task.cancel();
    const { element, state } = explorers[explorers.length - 1];
    const label = state.atlas.isNew ? "Change the filters" : "Analyse afresh";
    const toFilters = counts && button(label, () => showFilters(counts));
    const { subset } = state.atlas;
    showNotes(state.atlas.data?.diagnostics);
    show(element, state.atlas, subset ? button(`Back to ${subset.parentName}`, leaveSubset) : toFilters);
  }
  function showAtlas(atlas: Atlas): void {
    explorers.push(explore(atlas, showAtlas));
    showMap();
  }
  function leaveSubset(): void {
    if (explorers.at(-1)?.state.hasUnsaved && !confirm(DISCARD_SUBSET)) return;
    explorers.pop()?.close();
    showMap();
  }
  function closeExplorers(): void {
    for (const explorer of explorers.splice(0)) explorer.close();
  }

  /** A map that is on show keeps its data set until the new analysis has ended, so the source is then read again. */
  async function analysis(
    counts: Counts,
    { filters, opening }: AnalysisPlan,
    supervision: Supervision,
  ): Promise<Atlas> {
    const isReused = explorers.length === 0 && Object.keys(opening).length === 0;
    const options = { ...source.options, ...opening, resume: false, ...supervision };
    const data = isReused ? counts.data : await worker.openCells(source.content, options);
    try {
      const atlas = await analysedAtlas(fileStem(source.name), data, filters, supervision);
      supervision.signal.throwIfAborted();
      return atlas;
    } catch (error) {
      if (!isReused) void data.close();
      throw error;
    }
  }
  async function analyse(counts: Counts, plan: AnalysisPlan): Promise<void> {
    if (explorers.some(({ state }) => state.hasUnsaved) && !confirm(DISCARD)) return;
    running++;
    await task.run("Analysing", async (supervision) => {
      const atlas = await analysis(counts, plan, supervision);
      closeExplorers();
      if (atlas.data !== counts.data) void counts.data.close();
      showAtlas(atlas);
    });
    running--;
  }

  function hasUnsaved(): boolean {
    return running > 0 || explorers.some(({ state }) => state.hasUnsaved);
  }
  function nameByMarkers(file: File): boolean {
    const shown = explorers.find(({ element }) => element.isConnected);
    shown?.nameByMarkers?.(file);
    return shown?.nameByMarkers !== undefined;
  }
  function close(): void {
    task.cancel();
    closeExplorers();
    void counts?.data.close();
  }

  try {
    if (counts && !counts.saved && !hasMap(opened)) showFilters(counts);
    else showAtlas(await storedAtlas(opened, supervision));
    supervision.signal.throwIfAborted();
  } catch (error) {
    close();
    throw error;
  }
  const notice =
    !counts &&
    box(
      "stack notice",
      hint("This is the file's own map. Colouring by gene and finding markers need its values too."),
      question(problem, source, exits.onAnswer) ?? errorMessage(problem),
    );
  return {
    element: box("stack", heading, notes, notice, screen),
    hasUnsaved,
    mayClose: () => !hasUnsaved() || confirm(DISCARD),
    nameByMarkers,
    close,
  };
}
