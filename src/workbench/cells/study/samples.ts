// The verdicts on an analysis and, for a study, how its samples fared and the comparison of them.
import type { CellReview } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { box, button, card, fill } from "../../ui/element.js";
import { diagnosticMessages } from "../../ui/messages.js";
import { CLUSTER } from "../atlas.js";
import { ANALYSIS_FIELDS, FIXED_OPTIONS } from "../fields.js";
import type { State } from "../state.js";
import { analysisWarnings } from "../warnings.js";
import { comparePanel } from "./compare.js";
import { samplesDataTable } from "./sample-quality.js";

/** `onShown` is called once the panels are there. */
export function samplePanels(state: State, data: WorkerCellDataSet, onShown: () => void): HTMLElement[] {
  const { columns, maps, analysed, subset } = state.atlas;
  const task = state.taskRunner();
  const [verdicts, comparing] = [box("stack"), box("stack")];
  const fields = subset ? FIXED_OPTIONS : ANALYSIS_FIELDS;
  let [clusters, mapCount] = [columns.get(CLUSTER), maps.size];
  let review: CellReview | undefined;

  function show(): void {
    if (!review) return;
    // A file's own analysis has been filtered by its author, so there are no verdicts on that.
    const diagnostics = [...(analysed ? review.diagnostics : []), ...analysisWarnings(data)];
    const table = analysed && reviewTable(review);
    fill(verdicts, diagnostics.length > 0 && card("Verdicts", ...diagnosticMessages(diagnostics, fields), table));
    if (!comparing.hasChildNodes() && review.table.sample.length > 1) {
      fill(comparing, comparePanel(state, data, review));
    }
    onShown();
  }
  async function update(): Promise<void> {
    const retry = button("Review the samples", update);
    review = await task.run("Waiting to review the samples", (supervision) => data.review(supervision), retry);
    show();
  }
  // Some verdicts name clusters by their numbers.
  state.grouping.watch(() => {
    if (columns.get(CLUSTER) === clusters) return;
    clusters = columns.get(CLUSTER);
    void update();
  });
  // A new map may bring a warning.
  state.layout.watch(() => {
    if (maps.size === mapCount) return;
    mapCount = maps.size;
    show();
  });
  void update();
  return [task.element, verdicts, comparing];
}

function reviewTable(review: CellReview): HTMLElement | undefined {
  const { sample, kept, pastLimit, empty, damaged, doublets } = review.table;
  const counts = { Kept: kept, "Past a limit": pastLimit, Empty: empty, Damaged: damaged, Doublets: doublets };
  return sample.length > 1 ? samplesDataTable(review, counts) : undefined;
}
