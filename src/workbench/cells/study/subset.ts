// Analysing the selected groups by themselves.
import type { WorkerCellDataSet } from "eigengene/worker";
import { button } from "../../ui/element.js";
import type { Supervision, TaskRunner } from "../../ui/task.js";
import { analysedAtlas, type Atlas, CLUSTER } from "../atlas.js";
import type { Selection, State } from "../state.js";
import { type Groups, groupsOf } from "./groups.js";

/** Nothing for cells that were not selected by their groups, since a subset is made by labels. */
export function subsetButton(
  { atlas, grouping }: State,
  selection: Selection,
  task: TaskRunner,
  onSubset: (atlas: Atlas) => void,
): HTMLElement | undefined {
  const { data } = atlas;
  const groups = groupsOf(atlas).find(({ factor }) => factor === grouping.value?.factor);
  const labels = groups && selection.groups?.map((code) => groups.factor.levels[code]);
  if (!data || !groups || !labels) return undefined;
  const subset = `${groups.name} ${labels.join(", ")}`;

  const analyse = async (supervision: Supervision): Promise<void> => {
    const cells = await data.subset({ [await titleOf(data, groups, supervision)]: labels }, supervision);
    try {
      const analysed = await analysedAtlas(`${atlas.name}-${subset}`, cells, {}, supervision);
      supervision.signal.throwIfAborted();
      onSubset({ ...analysed, subset });
    } catch (error) {
      void cells.close();
      throw error;
    }
  };
  return button("Sub-cluster", () => task.run("Waiting to sub-cluster", analyse));
}

/** `subset` goes by the titles of `columns()`, where the source's own "leiden" makes way for the clusters that stand. */
async function titleOf(data: WorkerCellDataSet, { name, by }: Groups, supervision: Supervision): Promise<string> {
  if (by !== "leiden" || name === CLUSTER) return by;
  const { cluster, leiden_source } = await data.columns(supervision);
  return cluster && leiden_source ? "leiden_source" : by;
}
