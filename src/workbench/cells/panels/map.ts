// The map with its tools, and the making of new maps.
import type { Progress } from "eigengene";
import { box, element, hint } from "../../ui/element.js";
import { type Choice, selectField, setChoices } from "../../ui/fields.js";
import { MAP_NAMES } from "../atlas.js";
import { mountMap } from "../mount-map.js";
import type { State } from "../state.js";

export interface MapPanel {
  element: HTMLElement;
  compute(method: string): void;
}

export function mapPanel(state: State): MapPanel {
  const { maps, analysed } = state.atlas;
  const [map, buttons] = [box("map-frame"), box("map-tools")];
  mountMap(state, map, buttons);
  const task = state.taskRunner();
  const menu = selectField("Map", []);
  const methods = analysed ? Object.keys(MAP_NAMES) : [];
  /** The last finished map that was shown, to go back to where a new one is cancelled. */
  let settled = state.layout.value.name;
  /** The last choice of a map to make. One that it replaced may still be ending. */
  let latest: Promise<unknown> | undefined;

  function listMaps(chosen: string): void {
    const unmade = methods.map((method) => MAP_NAMES[method]).filter((name) => !maps.has(name));
    const choices = unmade.map((name): Choice => [name, name === chosen ? name : `${name} (compute)`]);
    setChoices(menu.control, [...maps.keys(), ...choices], chosen);
  }
  function show(name: string): void {
    const points = maps.get(name);
    if (!points) return;
    settled = name;
    state.layout.set({ name, points });
    listMaps(name);
  }
  async function compute(method: string): Promise<void> {
    if (!analysed) return;
    const name = MAP_NAMES[method];
    listMaps(name);
    const running = task.run(`Waiting to form the ${name}`, async ({ signal, onProgress }) => {
      function follow(progress: Progress): void {
        onProgress(progress);
        if (progress.embedding && !signal.aborted) state.layout.set({ name, points: progress.embedding });
      }
      return analysed[method as "tsne"]({ signal, onProgress: follow });
    });
    latest = running;
    const result = await running;
    if (result) maps.set(name, result.embedding);
    if (latest === running) show(result ? name : settled);
  }
  menu.control.onchange = () => {
    const name = menu.control.value;
    const method = methods.find((method) => MAP_NAMES[method] === name);
    if (method && !maps.has(name)) return void compute(method);
    task.cancel();
    latest = undefined;
    show(name);
  };
  listMaps(settled);

  const tools = box("row toolbar", menu.element, buttons);
  const help = hint("Drag to pan, scroll to zoom, Shift-drag to lasso.");
  const panel = element(
    "section",
    { className: "card map-panel", ariaLabel: "Map of the cells" },
    tools,
    map,
    box("status", task.element, help),
  );
  return { element: panel, compute };
}
