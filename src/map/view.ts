// The map, its tools and its legend, kept in step with what is shown and what is selected.
import type { MapContents } from "./data.js";
import { ZOOM_STEP } from "./gestures.js";
import { Legend } from "./legend.js";
import { isolated, part, showValue, toolButton } from "./parts.js";
import { type CellSelection, nothingSelected, selectGroups, toggled } from "./selection.js";
import { Stage } from "./stage.js";

/** Where a part goes: with the map, nowhere, or into an element of the page. */
export type Placement = boolean | HTMLElement;

/** They hear only of what the reader does. */
export interface ViewListeners {
  onSelect(): void;
  onHover(cell: number | undefined): void;
}

export class MapView {
  readonly stage: Stage;
  contents: MapContents;
  selection = nothingSelected();
  private readonly legend: Legend;
  private readonly readout = part("p", "readout");
  private readonly deselect: HTMLElement;
  private readonly listeners: ViewListeners;
  private readonly signal: AbortSignal;
  private hovered?: number;
  private hasTitle = true;

  /** At the `signal` it takes all its elements and listeners away. */
  constructor(contents: MapContents, listeners: ViewListeners, signal: AbortSignal) {
    this.contents = contents;
    this.listeners = listeners;
    this.signal = signal;
    this.legend = new Legend((group, adds) => this.chooseGroup(group, adds), signal);
    const fromStage = {
      onLasso: (cells: Int32Array) => this.choose({ cells }),
      onHover: (cell?: number) => this.hover(cell),
      onScheme: () => this.showLegend(),
    };
    this.stage = new Stage(contents, fromStage, signal);
    this.deselect = toolButton("Deselect", () => this.choose(nothingSelected()), signal);
    this.deselect.hidden = true;
    this.stage.element.append(this.readout, this.deselect);
  }

  mount(parent: HTMLElement, tools: Placement, legend: Placement): void {
    const whole = part("div", "whole");
    const place = (where: Placement, className: string, contents: HTMLElement): void => {
      if (typeof where === "boolean") return where ? whole.append(contents) : undefined;
      const host = where.appendChild(isolated(className, contents));
      this.signal.addEventListener("abort", () => host.remove(), { once: true });
    };
    place(tools, "cell-map-tools", this.tools());
    whole.append(this.stage.element);
    place(legend, "cell-map-legend", this.legend.element);
    place(parent, "cell-map", whole);
    // A page that places the legend has its own heading for it.
    this.hasTitle = legend === true;
    this.showLegend();
  }

  show(contents: MapContents): void {
    const before = this.contents;
    const hasChanged = (field: keyof MapContents): boolean => contents[field] !== before[field];
    this.contents = contents;
    if (contents.grouping?.codes !== before.grouping?.codes) this.selection = { cells: this.selection.cells };
    // Points that move must not cost the legend its focus.
    if ((["grouping", "gradient", "groupLabel", "valueLabel"] as const).some(hasChanged)) this.showLegend();
    this.readout.textContent = "";
    this.stage.show(contents, this.selection.cells);
  }

  select(selection: CellSelection): void {
    this.selection = selection;
    this.deselect.hidden = selection.cells.length === 0;
    this.legend.press(selection.groups ?? []);
    this.stage.show(this.contents, selection.cells);
  }

  private choose(selection: CellSelection): void {
    this.select(selection);
    this.listeners.onSelect();
  }

  private chooseGroup(group: string, adds: boolean): void {
    const { grouping } = this.contents;
    if (grouping) this.choose(selectGroups(grouping, toggled(this.selection.groups ?? [], group, adds)));
  }

  private hover(cell?: number): void {
    this.readout.textContent = cell === undefined ? "" : describeCell(this.contents, cell);
    if (cell === this.hovered) return;
    this.hovered = cell;
    this.listeners.onHover(cell);
  }

  private showLegend(): void {
    const { gradient, valueLabel, groupLabel } = this.contents;
    const title = gradient ? valueLabel : groupLabel;
    this.legend.show(this.contents, this.hasTitle ? title : undefined, this.stage.scheme);
    this.legend.press(this.selection.groups ?? []);
  }

  private tools(): HTMLElement {
    const { stage, signal } = this;
    const toggleLasso = (): void => lasso.setAttribute("aria-pressed", `${stage.element.classList.toggle("lassoing")}`);
    const lasso = toolButton("Lasso", toggleLasso, signal);
    lasso.setAttribute("aria-pressed", "false");
    const zoom = (text: string, label: string, factor: number): HTMLElement =>
      toolButton(text, () => stage.moveCamera((camera) => camera.zoomBy(factor)), signal, label);
    const fit = toolButton("Fit", () => stage.moveCamera((camera) => camera.reset()), signal);
    return part("div", "tools", lasso, zoom("−", "Zoom out", 1 / ZOOM_STEP), zoom("+", "Zoom in", ZOOM_STEP), fit);
  }
}

function describeCell({ names, grouping, groupLabel, gradient, valueLabel }: MapContents, cell: number): string {
  const labelled = (label: string | undefined, text: string): string => (label ? `${label}: ${text}` : text);
  const group = grouping && labelled(groupLabel, grouping.levels[grouping.codes[cell]] ?? "none");
  const value = gradient && labelled(valueLabel, showValue(gradient.values[cell]));
  return [names?.[cell], group, value].filter(Boolean).join(" · ");
}
