/** The map takes its font and the colour of its text from the page. It has no nested rules, which older browsers lack. */
export const STYLE = `
:host {
  --accent: var(--cell-map-accent, #3b76dd);
  --wash: rgb(128 136 152 / 0.15);
  display: flex;
  flex-direction: column;
  min-width: 0;
  min-height: 0;
}
:host(.cell-map) { height: 100%; min-height: 18rem; container-type: inline-size; }
* { box-sizing: border-box; }
[hidden] { display: none !important; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: -2px; }
p { margin: 0; }
button { padding: 0; border: 0; border-radius: 6px; background: none; color: inherit; font: inherit; cursor: pointer; }
button:hover { background: var(--wash); }
button[aria-pressed="true"] { background: var(--wash); box-shadow: inset 0 0 0 2px var(--accent); }

.whole { display: grid; flex: 1; grid-template: "tools legend" "map legend" minmax(0, 1fr) / minmax(0, 1fr) auto; min-height: 0; }
.whole > .tools { grid-area: tools; margin-bottom: 0.5em; }
.whole > .key { grid-area: legend; width: 14em; height: 0; min-height: 100%; margin-left: 1em; }
.tools { display: flex; gap: 0.3em; }
.tool { min-width: 2.2em; height: 2.4em; padding: 0 0.55em; border: 1px solid rgb(128 136 152 / 0.55); font-weight: 500; }

.map { --veil: rgb(255 255 255 / 0.8); position: relative; grid-area: map; }
.map.dark { --veil: rgb(25 29 36 / 0.8); }
.map canvas, .map-labels { position: absolute; width: 100%; height: 100%; }
.map canvas { color: var(--accent); cursor: grab; touch-action: none; }
.map.lassoing canvas { cursor: crosshair; }
.map .tool { position: absolute; top: 0; right: 0; background: var(--veil); }
.map-labels { overflow: hidden; pointer-events: none; }
.map-labels span, .readout { position: absolute; padding: 0 3px; border-radius: 4px; background: var(--veil); font-size: 13px; }
.map-labels span { left: 0; max-width: 180px; font-weight: 600; line-height: 17px; translate: -50% -50%; }
.map-labels span { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.map-labels span:not(.shown) { visibility: hidden; }
.graded .map-labels span { background: none; text-shadow: 0 0 2px var(--veil), 0 0 2px var(--veil), 0 0 3px var(--veil), 0 0 3px var(--veil); }
.readout { bottom: 0; overflow-wrap: anywhere; pointer-events: none; }
.readout:empty, .key:empty { display: none; }

.key { display: flex; flex-direction: column; min-height: 0; overflow-y: auto; overflow-wrap: anywhere; }
.title { flex: none; padding: 0.25em 0.4em; font-weight: 600; }
.entry { display: flex; flex: none; gap: 0.55em; align-items: center; min-height: 1.85em; padding: 0 0.4em; text-align: left; }
.entry i { flex: none; width: 0.85em; height: 0.85em; border-radius: 50%; }
.entry span { flex: 1; padding: 0.2em 0; line-height: 1.2; }
.entry small { flex: none; font-variant-numeric: tabular-nums; opacity: 0.75; }
.ramp { display: flex; flex-wrap: wrap; justify-content: space-between; padding: 0.25em 0.4em; font-size: 0.93em; }
.ramp i { width: 100%; height: 0.9em; border-radius: 3px; }

@container (width < 36em) {
  .whole { grid-template: "tools" "map" minmax(0, 1fr) "legend" / minmax(0, 1fr); }
  .whole > .key { flex-flow: row wrap; column-gap: 0.5em; }
  .whole > .key { width: auto; height: auto; min-height: 0; max-height: 8.5em; margin: 0.5em 0 0; }
  .title, .ramp { width: 100%; }
  .entry { max-width: 100%; }
}`;
