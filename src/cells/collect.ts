import { promptCollector } from "../engine/index.js";

/** With fewer, the lists that a step leaves behind take less than the engine does. */
const LEAST_CELLS = 2 ** 21;

/** V8 lets typed arrays that are no longer used pile up to gigabytes, which is as much as all that a large study holds. */
export function collectAfter(cells: number): void {
  if (cells >= LEAST_CELLS) promptCollector();
}
