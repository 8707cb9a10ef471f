// How the panels of a command's figure share its size.
import type { Figure, FigureOptions } from "../../plot/index.js";
import type { LookFlags } from "../tables/figure-files.js";

interface PanelGrid {
  /** The options of each panel. */
  look: FigureOptions;
  inRows(panels: Figure[]): Figure[][];
}

/** By default the panels stand in a row of up to three, or in about a square. */
export function panelGrid(
  count: number,
  { plotWidth, plotHeight, colors }: LookFlags,
  across = count <= 3 ? count : Math.ceil(Math.sqrt(count)),
): PanelGrid {
  const down = Math.ceil(count / across);
  return {
    look: { width: partOf(plotWidth, across), height: partOf(plotHeight, down), colors },
    inRows: (panels) => Array.from({ length: down }, (_, row) => panels.slice(row * across, (row + 1) * across)),
  };
}

function partOf(length: FigureOptions["width"], count: number): FigureOptions["width"] {
  return typeof length === "string" ? `${Number.parseFloat(length) / count}mm` : length && length / count;
}
