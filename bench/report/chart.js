// The README's chart.
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { standing, times } from "./figures.js";

/** The SVG of some rows of `race`: a bar for one thread each, and a tick for all threads. */
export function drawChart(rows) {
  const races = rows.map((row) => ({ work: row.work, ...standing(row) }));
  const farEnd = ({ onOne, onAll }) => Math.max(onOne, onAll);
  const label = ({ fastest, onOne, onAll }) => `${times(onOne)} × ${fastest.name} (${times(onAll)} on all threads)`;
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: 900,
    height: 60 + 26 * races.length,
    marginLeft: 360,
    marginRight: 240,
    marginBottom: 44,
    style: { background: "white", color: "#222", fontSize: "13px" },
    ariaLabel: "How many times faster eigengene is than the fastest JavaScript or WebAssembly library",
    x: { grid: true, ticks: 6, label: "times faster: bars on one thread each, ticks on all", labelAnchor: "center" },
    y: { domain: races.map(({ work }) => work), label: null, tickSize: 0 },
    marks: [
      Plot.barX(races, { x: "onOne", y: "work", fill: "#0072b2", insetTop: 2, insetBottom: 2 }),
      Plot.tickX(races, { x: "onAll", y: "work", stroke: "#d55e00", strokeWidth: 2, inset: 2 }),
      Plot.text(races, { x: farEnd, y: "work", text: label, textAnchor: "start", dx: 6 }),
    ],
  });
  svg.setAttribute("xmlns", "http://www.w3.org/2000/svg");
  return `${svg.outerHTML}\n`;
}
