// Which cells are selected.
import { EigengeneError, isList, readVector, say, show } from "../core/index.js";
import type { Grouping } from "./data.js";

export interface CellSelection {
  /** The rows of the selected cells, rising. It is empty where none is selected. */
  cells: Int32Array;
  /** The groups that they make up, if they were chosen so. */
  groups?: string[];
}

export function nothingSelected(): CellSelection {
  return { cells: new Int32Array(0) };
}

export function cellsWhere(count: number, isChosen: (cell: number) => boolean): Int32Array {
  const cells = new Int32Array(count);
  let chosen = 0;
  for (let cell = 0; cell < count; cell++) if (isChosen(cell)) cells[chosen++] = cell;
  return cells.slice(0, chosen);
}

export function selectGroups({ levels, codes }: Grouping, groups: string[]): CellSelection {
  if (groups.length === 0) return nothingSelected();
  const names = new Set(groups);
  const isChosen = levels.map((level) => names.has(level));
  return { cells: cellsWhere(codes.length, (cell) => codes[cell] >= 0 && isChosen[codes[cell]]), groups };
}

/** A click on a group selects it alone, or nothing if it was alone. One that `adds` leaves the other groups as they are. */
export function toggled(groups: string[], group: string, adds: boolean): string[] {
  const others = groups.filter((other) => other !== group);
  const isRemoved = groups.includes(group) && (adds || others.length === 0);
  return [...(adds ? others : []), ...(isRemoved ? [] : [group])];
}

/** From the rows of some cells, or the names of some groups. */
export function readSelection(caller: string, given: unknown, count: number, grouping?: Grouping): CellSelection {
  if (isList(given) && typeof given[0] === "string") {
    const names = Array.from(given) as string[];
    const stray = names.findIndex((name) => !grouping?.levels.includes(name));
    if (grouping && stray < 0) return selectGroups(grouping, names);
    const problem = say`the map has no group ${show(names[stray])}.`;
    throw new EigengeneError("invalid-argument", caller, problem, ["give names from its legend, or rows of cells"]);
  }
  const isChosen = new Uint8Array(count);
  for (const cell of readVector(caller, "cells", given)) {
    if (isChosen[cell] === undefined) {
      const problem = say`the list holds ${show(cell)}, which is no cell's row.`;
      throw new EigengeneError("invalid-argument", caller, problem, [`give whole numbers from 0 to ${count - 1}`]);
    }
    isChosen[cell] = 1;
  }
  return { cells: cellsWhere(count, (cell) => isChosen[cell] === 1) };
}
