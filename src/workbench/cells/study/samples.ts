// The verdicts on an analysis and, for a study, how its samples fared and the comparison of them.
import type { CellReview } from "eigengene/cells";
import type { WorkerCellDataSet } from "eigengene/worker";
import { box, button, card, fill } from "../../ui/element.js";
import { diagnosticMessages } from "../../ui/messages.js";
import { CLUSTER } from "../atlas.js";
import { FILTER_FIELDS } from "../quality.js";
import type { State } from "../state.js";
import { comparePanel } from "./compare.js";
import { sampleTable } from "./sample-quality.js";

/** `onShown` is called once the panels are there. */
export function samplePanels(state: State, data: WorkerCellDataSet, onShown: () => void): HTMLElement[] {
  const { columns, analysed } = state.atlas;
  const task = state.taskRunner();
  const [verdicts, comparing] = [box("stack"), box("stack")];
  let clusters = columns.get(CLUSTER);

  async function update(): Promise<void> {
    const retry = button("Review the samples", update);
    const review = await task.run("Waiting to review the samples", (supervision) => data.review(supervision), retry);
    if (!review) return;
    if (analysed) fill(verdicts, verdictsCard(review));
    if (!comparing.hasChildNodes() && review.table.sample.length > 1) {
      fill(comparing, comparePanel(state, data, review));
    }
    onShown();
  }
  // Some verdicts name clusters by their numbers.
  state.grouping.watch(() => {
    if (columns.get(CLUSTER) === clusters) return;
    clusters = columns.get(CLUSTER);
    void update();
  });
  void update();
  return [task.element, verdicts, comparing];
}

function verdictsCard(review: CellReview): HTMLElement {
  const { sample, kept, pastLimit, empty, damaged, doublets } = review.table;
  const counts = { Kept: kept, "Past a limit": pastLimit, Empty: empty, Damaged: damaged, Doublets: doublets };
  const table = sample.length > 1 && sampleTable(review, counts);
  return card("Verdicts", ...diagnosticMessages(review.diagnostics, FILTER_FIELDS), table);
}
