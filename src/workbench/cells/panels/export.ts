// Saving the results.
import type { DataFrame, Labels } from "eigengene";
import type { MarkerTable } from "eigengene/cells";
import { plotEmbedding } from "eigengene/plot";
import type { WorkerCellDataSet } from "eigengene/worker";
import { download } from "../../ui/download.js";
import { box, button, card } from "../../ui/element.js";
import type { Supervision } from "../../ui/task.js";
import { type Atlas, joined, pickCells } from "../atlas.js";
import { planeOf } from "../maps.js";
import { worker } from "../source.js";
import { isPlaced, type State } from "../state.js";
import type { Watched } from "../watched.js";

export function exportPanel(state: State, markers: Watched<MarkerTable | undefined>): HTMLElement {
  const { atlas } = state;
  const { data, analysed } = atlas;
  const tasks: HTMLElement[] = [];
  /** Each has a runner of its own, so that asking for a second file does not cancel the first. */
  function saver(label: string, save: (supervision: Supervision) => Promise<void>): HTMLButtonElement {
    const task = state.formRunner();
    tasks.push(task.element);
    return button(label, () => task.run(`Writing ${label}`, save));
  }
  /** For a file that holds the maps. The data set takes calls in turn, so any answer comes after a map that is forming. */
  function mapSaver(label: string, save: (supervision: Supervision) => Promise<void>): HTMLButtonElement {
    return saver(label, async (supervision) => {
      await analysed?.review(supervision);
      await save(supervision);
    });
  }

  const saveMarkers = saver("Markers (CSV)", (supervision) =>
    saveTable(state, "markers", markers.value ?? {}, supervision),
  );
  saveMarkers.disabled = !markers.value;
  markers.watch((table) => (saveMarkers.disabled = !table));
  const buttons = [
    mapSaver("Cells (CSV)", (supervision) => saveTable(state, "cells", cellTable(atlas), supervision)),
    saveMarkers,
    mapSaver("Map (SVG)", async () => download(`${atlas.name}-map.svg`, mapFigure(state))),
    data && saver("Save study (.h5ad)", (supervision) => saveStudy(state, data, supervision)),
  ];
  return card("Export", box("row", ...buttons), ...tasks);
}

export async function saveTable(
  { atlas }: State,
  subject: string,
  table: DataFrame,
  { signal }: Supervision,
): Promise<void> {
  download(`${atlas.name}-${subject}.csv`, await worker.writeTable(table, { signal }));
}

function cellTable({ cellNames, columns, maps }: Atlas): DataFrame {
  const added = new Map<string, Labels>([["barcode", cellNames]]);
  const coordinates = new Map<string, Labels>();
  for (const [name, { rows, data }] of maps) {
    for (const axis of [0, 1]) {
      coordinates.set(
        `${name} ${axis + 1}`,
        new Float64Array(rows).map((_, cell) => data[2 * cell + axis]),
      );
    }
  }
  return Object.fromEntries(joined(joined<Labels>(added, columns), coordinates));
}

/** The whole map, in its present colours. */
function mapFigure(state: State): SVGSVGElement {
  const [{ name, points }, grouping, gradient] = [state.layout.value, state.grouping.value, state.gradient.value];
  const cells = state.cellsWhere((cell) => isPlaced(points, cell));
  return plotEmbedding(planeOf(points, cells), {
    axisLabel: name,
    title: (gradient ?? grouping)?.name,
    ...(grouping && { groups: pickCells(grouping.factor, cells), colors: grouping.colors }),
    ...(gradient && { values: pickCells(gradient.values, cells), valueLabel: gradient.name }),
  });
}

async function saveStudy(state: State, data: WorkerCellDataSet, supervision: Supervision): Promise<void> {
  const file = await data.save(undefined, supervision);
  supervision.signal.throwIfAborted();
  download(`${state.atlas.name.replace(/-analysed$/, "")}-analysed.h5ad`, file);
  state.markSaved();
}
