// Saving the results.
import type { DataFrame, Labels } from "eigengene";
import { plotEmbedding } from "eigengene/plot";
import type { WorkerCellDataSet } from "eigengene/worker";
import { download } from "../../ui/download.js";
import { box, button, card, hint } from "../../ui/element.js";
import { figureButtons } from "../../ui/figure-buttons.js";
import type { Supervision } from "../../ui/task.js";
import { type Atlas, withFreeNames, columnAt } from "../atlas.js";
import { planeOf } from "../maps.js";
import { worker } from "../source.js";
import { isOnMap, type State } from "../state.js";
import type { MarkersPanel } from "./markers.js";

export function exportPanel(state: State, { shown: markers, prepareSaving }: MarkersPanel): HTMLElement {
  const { atlas } = state;
  const { data, analysed } = atlas;
  const tasks: HTMLElement[] = [];
  /** Each has a runner of its own, so that asking for a second file does not cancel the first. */
  function saver(label: string, save: (supervision: Supervision) => Promise<void>): HTMLButtonElement {
    const task = state.formRunner();
    tasks.push(task.element);
    return button(label, () => task.run(`Writing ${label}`, save));
  }
  /** The data set takes calls in turn, so any answer comes after a map that is forming. */
  async function waitForMap(supervision: Supervision): Promise<void> {
    await analysed?.review(supervision);
  }
  async function saveCells(supervision: Supervision): Promise<void> {
    await waitForMap(supervision);
    await saveTable(state, "cells", exportedCells(atlas), supervision);
  }
  async function saveStudy(data: WorkerCellDataSet, supervision: Supervision): Promise<void> {
    // Both take their turns now, so that no later selection comes between them.
    const [, file] = await Promise.all([prepareSaving(supervision), data.save(undefined, supervision)]);
    supervision.signal.throwIfAborted();
    download(`${atlas.name.replace(/-analysed$/, "")}-analysed.h5ad`, file);
    state.markSaved();
  }

  const saveMarkers = saver("Markers (CSV)", (supervision) =>
    saveTable(state, "markers", markers.value ?? {}, supervision),
  );
  saveMarkers.disabled = !markers.value;
  markers.watch((table) => (saveMarkers.disabled = !table));
  const buttons = [
    saver("Cells (CSV)", saveCells),
    saveMarkers,
    data && saver("Save study (.h5ad)", (supervision) => saveStudy(data, supervision)),
  ];
  const drawing = state.formRunner();
  const mapButtons = figureButtons("Map", drawing, async (supervision) => {
    await waitForMap(supervision);
    return { name: `${atlas.name}-map`, figure: mapFigure(state) };
  });
  return card("Export", box("row", ...buttons), box("row", hint("Map"), ...mapButtons), ...tasks, drawing.element);
}

/** A button that saves a table, and the place of its progress. */
export function tableSaver(state: State, label: string, subject: string, table: DataFrame): [HTMLElement, HTMLElement] {
  const task = state.formRunner();
  const save = (supervision: Supervision): Promise<void> => saveTable(state, subject, table, supervision);
  return [button(label, () => task.run(`Writing ${label}`, save)), task.element];
}

async function saveTable({ atlas }: State, subject: string, table: DataFrame, { signal }: Supervision): Promise<void> {
  download(`${atlas.name}-${subject}.csv`, await worker.writeTable(table, { signal }));
}

function exportedCells({ cellNames, columns, maps }: Atlas): DataFrame {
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
  return Object.fromEntries(withFreeNames(withFreeNames<Labels>(added, columns), coordinates));
}

/** The whole map, in its present colours. */
function mapFigure(state: State): SVGSVGElement {
  const [{ name, points }, grouping, gradient] = [state.layout.value, state.grouping.value, state.gradient.value];
  const cells = state.cellsWhere((cell) => isOnMap(points, cell));
  return plotEmbedding(planeOf(points, cells), {
    axisLabel: name,
    title: (gradient ?? grouping)?.name,
    ...(grouping && { groups: columnAt(grouping.factor, cells), colors: grouping.colors }),
    ...(gradient && { values: columnAt(gradient.values, cells), valueLabel: gradient.name }),
  });
}
