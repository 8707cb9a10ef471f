// The library's map, following an explorer's state.
import { type CellSelection, createCellMap } from "eigengene/map";
import type { State } from "./state.js";

export function mountMap(state: State, frame: HTMLElement, tools: HTMLElement): void {
  const data = { embedding: state.layout.value.points, names: state.atlas.cellNames };
  const map = createCellMap(frame, data, { tools, legend: state.legend });
  state.closed.addEventListener("abort", () => map.destroy());
  /** A task may end after the explorer has closed. */
  function whileOpen<Value>(follow: (value: Value) => void): (value: Value) => void {
    return (value) => (state.closed.aborted ? undefined : follow(value));
  }

  let shown = state.layout.value.name;
  state.layout.watch(
    whileOpen(({ name, points }) => {
      map.update({ embedding: points });
      if (name !== shown) map.fit();
      shown = name;
    }),
  );
  state.grouping.watch(
    whileOpen((grouping) =>
      map.update({ groups: grouping?.factor, groupLabel: grouping?.name, colors: grouping?.colors }),
    ),
  );
  state.gradient.watch(whileOpen((gradient) => map.update({ values: gradient?.values, valueLabel: gradient?.name })));

  let isFromMap = false;
  map.on("select", (selection) => {
    isFromMap = true;
    adopt(state, selection);
    isFromMap = false;
  });
  state.selection.watch(
    whileOpen((selection) => {
      if (isFromMap) return;
      const levels = state.grouping.value?.factor.levels ?? [];
      map.select(selection?.groups?.map((code) => levels[code]) ?? selection?.cells ?? []);
    }),
  );
}

function adopt(state: State, selection: CellSelection): void {
  const cells = Array.from(selection.cells);
  const grouping = state.grouping.value;
  if (cells.length === 0) return state.selection.set(undefined);
  if (!selection.groups || !grouping) return state.selection.set({ cells, description: "inside the lasso" });
  const groups = [...new Set(cells.map((cell) => grouping.factor.codes[cell]))];
  state.selection.set({ cells, description: `in ${grouping.name} ${selection.groups.join(", ")}`, groups });
}
