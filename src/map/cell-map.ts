import { EigengeneError, inCode, is, readArgument, readOptions, type Rule, type Rules, say } from "../core/index.js";
import { type CellMapData, readContents } from "./data.js";
import { type CellSelection, readSelection } from "./selection.js";
import { MapView } from "./view.js";

export interface CellMapOptions {
  /** By default the legend is beside the map. `false` leaves it out, and an element of the page takes it in. */
  legend?: boolean | HTMLElement;
  /**
   * By default the buttons for the zoom and the lasso are above the map. `false` leaves them out, and an element of the
   * page takes them in.
   */
  tools?: boolean | HTMLElement;
}

/** What a listener is given. Only what the reader does is an event: a call of a method is none. */
export interface CellMapEvents {
  /** What is selected, after the reader has changed it. */
  select: CellSelection;
  /** The row of the cell under the pointer, or `undefined` once there is none. */
  hover: number | undefined;
}

export interface CellMap {
  /** A copy of what is selected now. */
  readonly selection: CellSelection;
  /**
   * Replaces the fields that are given, and removes those given as `undefined`. The view and the selected cells stay,
   * and so must the number of cells.
   */
  update(data: Partial<CellMapData>): void;
  /** Selects cells by their rows, or groups by their names. An empty list selects nothing. */
  select(cells: ArrayLike<number> | readonly string[]): void;
  /** Magnifies the middle of the view, between half and 500 times the size at which all cells fit. */
  zoomBy(factor: number): void;
  /** Brings all cells into view. */
  fit(): void;
  /** Adds a listener, and returns the function that removes it. */
  on<Type extends keyof CellMapEvents>(type: Type, listener: (detail: CellMapEvents[Type]) => void): () => void;
  /** Takes the map off the page, with all its listeners and observers. A second call does nothing. */
  destroy(): void;
}

function elementRule(): Rule<HTMLElement> {
  const isElement = (value: unknown): value is HTMLElement =>
    typeof HTMLElement === "function" && value instanceof HTMLElement;
  return is.satisfying("an element of the page", isElement);
}

/**
 * Adds an interactive map of cells to an element, and fills that, so give it a height. The least is 18 rem. It needs a
 * browser, but no style sheet and no engine.
 *
 * It copies its data, in which each list must have an entry for each cell. A call that is refused changes nothing.
 *
 * @example
 * function showCells(element) {
 *   const map = createCellMap(element, { embedding: [[0, 0], [1, 0.5], [8, 6]], groups: ["B", "B", "NK"] });
 *   map.on("select", ({ cells }) => console.log(cells));
 *   return () => map.destroy();
 * }
 */
export function createCellMap(element: HTMLElement, data: CellMapData, options?: CellMapOptions): CellMap {
  const caller = "createCellMap";
  const parent = readArgument(caller, "element", element, elementRule());
  const placement = is.either(is.boolean(), elementRule()).or(true);
  const rules = { legend: placement, tools: placement } satisfies Rules<CellMapOptions>;
  const { legend, tools } = readOptions(caller, options, rules);
  const contents = readContents(caller, data);

  const life = new AbortController();
  const events = new EventTarget();
  const emit = (type: keyof CellMapEvents, value: unknown): void =>
    void events.dispatchEvent(new CustomEvent(type, { detail: { value } }));
  const selection = (): CellSelection => structuredClone(view.selection);
  const listeners = { onSelect: () => emit("select", selection()), onHover: (cell?: number) => emit("hover", cell) };
  const view: MapView = new MapView(contents, listeners, life.signal);
  view.mount(parent, tools, legend);

  function living(method: string): MapView {
    if (!life.signal.aborted) return view;
    const problem = say`the map has been destroyed.`;
    throw new EigengeneError("invalid-argument", method, problem, [inCode("make another with createCellMap")]);
  }
  return {
    get selection() {
      return selection();
    },
    update: (changes) => living("map.update").show(readContents("map.update", changes, view.contents)),
    select(cells) {
      const { points, grouping } = living("map.select").contents;
      view.select(readSelection("map.select", cells, points.rows, grouping));
    },
    zoomBy(factor) {
      const checked = readArgument("map.zoomBy", "factor", factor, is.number({ above: 0 }));
      living("map.zoomBy").stage.moveCamera((camera) => camera.zoomBy(checked));
    },
    fit: () => living("map.fit").stage.moveCamera((camera) => camera.reset()),
    on(type, listener) {
      living("map.on");
      readArgument("map.on", "type", type, is.oneOf("select", "hover"));
      readArgument("map.on", "listener", listener, is.callback());
      const relay = (event: Event): void => listener((event as CustomEvent).detail.value);
      events.addEventListener(type, relay, { signal: life.signal });
      return () => events.removeEventListener(type, relay);
    },
    destroy: () => life.abort(),
  };
}
