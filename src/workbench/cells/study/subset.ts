// Analysing the selected cells by themselves, and bringing their names back.
import { factor, type Factor } from "eigengene";
import type { WorkerCellDataSet } from "eigengene/worker";
import type { Supervision } from "../../ui/task.js";
import { analysedAtlas, type Atlas, type Subset } from "../atlas.js";
import type { Selection, State } from "../state.js";
import { groupColumns, UNKNOWN } from "./groups.js";

export async function analyseSubset(
  state: State,
  data: WorkerCellDataSet,
  { cells, groups, description }: Selection,
  supervision: Supervision,
): Promise<Atlas> {
  const { atlas } = state;
  const grouping = state.grouping.value;
  const labels = groups?.map((code) => grouping?.factor.levels[code]);
  const name = labels ? `${grouping?.name} ${labels.join(", ")}` : `cells ${description}`;
  const own = await data.subset(cells, supervision);
  try {
    const { kept, ...analysed } = await analysedAtlas(`${atlas.name}-${name}`, own, {}, supervision);
    supervision.signal.throwIfAborted();
    const rows = kept.map((cell) => cells[cell]);
    const copyNames: Subset["copyNames"] = async (title, names, supervision) => {
      // The other cells keep the names of an earlier copy, or else those that they had on the map.
      const others = groupColumns(atlas).find(({ by }) => by === title)?.factor ?? grouping?.factor;
      const all = withNamesAt(others, rows, names, atlas.cellNames.length);
      state.adopt(title, (await data.annotate(title, all, supervision)).labels);
      state.selection.set(undefined);
    };
    return { ...analysed, subset: { name, parentName: atlas.subset?.name ?? "all cells", copyNames } };
  } catch (error) {
    void own.close();
    throw error;
  }
}

/** The labels of all `count` cells, with `names` in place of those of some `rows`. An unknown name replaces none. */
function withNamesAt(labels: Factor | undefined, rows: number[], names: Factor, count: number): Factor {
  const texts = Array.from({ length: count }, (_, cell) => labels?.levels[labels.codes[cell]] ?? UNKNOWN);
  for (const [cell, row] of rows.entries()) {
    const name = names.levels[names.codes[cell]];
    if (name !== UNKNOWN) texts[row] = name;
  }
  return factor(texts);
}
