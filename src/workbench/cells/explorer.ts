// The map, with the panels that colour it, select from it and export it.
import { box, button, fill, reveal } from "../ui/element.js";
import { type Atlas, MAP_NAMES } from "./atlas.js";
import { colorPanel } from "./panels/color.js";
import { exportPanel } from "./panels/export.js";
import { mapPanel } from "./panels/map.js";
import { markersPanel } from "./panels/markers.js";
import { selectionPanel } from "./panels/selection.js";
import { State } from "./state.js";
import { dotPlotPanel } from "./study/dot-plot.js";
import { namesPanel } from "./study/names.js";
import { samplePanels } from "./study/samples.js";

export interface Explorer {
  state: State;
  element: HTMLElement;
  /** Names the groups by a file of marker genes. Absent where there are no values to do that by. */
  nameByMarkers?(file: File): void;
  /** Closes its data set too. */
  close(): void;
}

/** Words in the name of an annotation that is worth opening on, the likeliest first. */
const ANNOTATION_WORDS = [/cell.?type|^type$|annot|label/i, /leiden|louvain|cluster/i];

/** `onSubset` gets the analysis of some of the cells. */
export function explore(atlas: Atlas, onSubset: (atlas: Atlas) => void): Explorer {
  const { data, analysed, maps } = atlas;
  const state = new State(atlas);
  const map = mapPanel(state);
  const colors = colorPanel(state);
  const markers = markersPanel(state, colors.showGene);
  const names = data && namesPanel(state, data);
  const shortcuts = box("row shortcuts");
  const study = box("stack study");
  if (data) fill(study, ...samplePanels(state, data, () => listPanels(shortcuts, study)), dotPlotPanel(state, data));
  const panels = [selectionPanel(state, onSubset), markers.element, names?.element, exportPanel(state, markers)];
  const results = box("stack results", shortcuts, ...panels);
  const element = box("stack", box("explorer", colors.element, map.element, results), study);
  state.colorBy(firstColumn(atlas));
  state.gradient.watch(() => reveal(map.element));
  // The worker takes calls in turn, so the markers, which are quick, have been asked for first.
  if (analysed && !Object.values(MAP_NAMES).some((name) => maps.has(name))) map.compute("tsne");

  function close(): void {
    state.close();
    void data?.close();
  }
  return { state, element, nameByMarkers: names?.nameByMarkers, close };
}

/** The map fills the screen, so nothing else would tell of the panels below it. */
function listPanels(place: HTMLElement, below: HTMLElement): void {
  const buttons = [...below.querySelectorAll(".card")].map((panel) => {
    const warnings = panel.querySelectorAll(":scope > .warning").length;
    const label = `${panel.ariaLabel}${warnings > 0 ? ` (${warnings})` : ""} ↓`;
    return button(label, () => panel.scrollIntoView(), "quiet");
  });
  fill(place, ...buttons);
}

function firstColumn({ columns, isNew }: Atlas): string {
  const names = [...columns.keys()];
  const grouped = names.filter((name) => !(columns.get(name) instanceof Float64Array));
  const likely = isNew ? [] : ANNOTATION_WORDS.flatMap((word) => grouped.filter((name) => word.test(name)));
  return likely[0] ?? grouped[0] ?? names[0];
}
