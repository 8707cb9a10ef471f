// What the map and the panels of an explorer share.
import type { Factor, Matrix } from "eigengene";
import { groupColors } from "eigengene/plot";
import type { OptionField } from "../ui/advice.js";
import { box } from "../ui/element.js";
import { errorMessage } from "../ui/messages.js";
import { TaskRunner } from "../ui/task.js";
import { type Atlas, withFreeNames } from "./atlas.js";
import { STEP_LABELS } from "./source.js";
import { Watched } from "./watched.js";

export interface Layout {
  name: string;
  /** Two columns. */
  points: Matrix;
}

/** The column that names the groups on the map, and whose markers are shown. */
export interface Grouping {
  name: string;
  factor: Factor;
  sizes: Int32Array;
  /** For the groups that have cells, up to `MOST_GROUPS`. */
  colors: Map<string, string>;
}

/** Numbers that colour the cells in place of their groups. */
export interface Gradient {
  name: string;
  values: Float64Array;
  isGene: boolean;
}

export interface Selection {
  /** Their indices, rising. There is at least one. */
  cells: number[];
  /** How they were chosen. */
  description: string;
  /** The groups of the present grouping that they make up, if they were chosen so. */
  groups?: number[];
}

/** As many as markers can be found for. A column with more is likely to hold ids. */
export const MOST_GROUPS = 1000;

export class State {
  readonly atlas: Atlas;
  readonly layout: Watched<Layout>;
  readonly grouping = new Watched<Grouping | undefined>(undefined);
  readonly gradient = new Watched<Gradient | undefined>(undefined);
  readonly selection = new Watched<Selection | undefined>(undefined);
  /** The map puts its legend in here, and the panel of colours shows it. */
  readonly legend = box("map-legend");
  private readonly closing = new AbortController();
  /** Fires when the explorer is closed. */
  readonly closed = this.closing.signal;
  /** The columns and the maps that a file has. */
  private saved = new WeakSet<object>();

  constructor(atlas: Atlas) {
    const [[name, points]] = atlas.maps;
    this.atlas = atlas;
    this.layout = new Watched({ name, points });
    if (!atlas.isNew) this.markSaved();
  }

  get hasUnsaved(): boolean {
    return this.results().some((result) => !this.saved.has(result));
  }

  markSaved(): void {
    this.saved = new WeakSet(this.results());
  }

  private results(): object[] {
    return [...this.atlas.columns.values(), ...this.atlas.maps.values()];
  }

  colorBy(name: string): void {
    const column = this.atlas.columns.get(name);
    if (column instanceof Float64Array) return this.gradient.set({ name, values: column, isGene: false });
    if (column && column !== this.grouping.value?.factor) {
      if (this.selection.value?.groups) this.selection.set(undefined);
      this.grouping.set(colouredGrouping(name, column, this.layout.value.points));
    }
    this.gradient.set(undefined);
  }

  /** Takes up an annotation that the data set has been given, in place of any of that title, and colours by it. */
  adopt(title: string, labels: Factor): void {
    const { columns, titles } = this.atlas;
    const replaced = [...columns].find(([, column]) => titles.get(column) === title);
    const [name] = replaced ?? [...withFreeNames(columns, new Map([[title, labels]]))][columns.size];
    columns.set(name, labels);
    titles.set(labels, title);
    if (replaced) titles.delete(replaced[1]);
    this.colorBy(name);
  }

  select(isChosen: (cell: number) => boolean, description: string, groups?: number[]): void {
    const cells = this.cellsWhere(isChosen);
    this.selection.set(cells.length > 0 ? { cells, description, groups } : undefined);
  }

  cellsWhere(test: (cell: number) => boolean): number[] {
    const cells: number[] = [];
    for (let cell = 0; cell < this.atlas.cellNames.length; cell++) if (test(cell)) cells.push(cell);
    return cells;
  }

  /** A runner whose task ends with the explorer. */
  taskRunner(fields: OptionField[] = []): TaskRunner {
    const runner = new TaskRunner(STEP_LABELS, (error) => errorMessage(error, fields));
    this.closed.addEventListener("abort", () => runner.cancel());
    return runner;
  }

  /** The same for work that a press starts, whose progress and errors are scrolled to. */
  formRunner(fields: OptionField[] = []): TaskRunner {
    return Object.assign(this.taskRunner(fields), { isRevealed: true });
  }

  close(): void {
    this.closing.abort();
  }
}

/** A file may leave some cells out of a map. */
export function isOnMap({ data }: Matrix, cell: number): boolean {
  return Number.isFinite(data[2 * cell] + data[2 * cell + 1]);
}

function colouredGrouping(name: string, factor: Factor, points: Matrix): Grouping {
  const sizes = new Int32Array(factor.levels.length);
  for (const code of factor.codes) if (code >= 0) sizes[code]++;
  const listed = [...sizes.keys()].filter((code) => sizes[code] > 0).slice(0, MOST_GROUPS);
  const places = new Map(listed.map((code, place) => [code, place]));
  const levels = listed.map((code) => factor.levels[code]);
  const codes = factor.codes.map((code) => places.get(code) ?? -1);
  const finite = { ...points, data: points.data.map((value) => (Number.isFinite(value) ? value : 0)) };
  const colors = levels.length > 0 ? groupColors(finite, { kind: "factor", levels, codes }) : new Map<string, string>();
  return { name, factor, sizes, colors };
}
