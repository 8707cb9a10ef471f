import { box, hint } from "../../ui/element.js";
import { figureButtons } from "../../ui/figure-buttons.js";
import type { State } from "../state.js";

/** In pixels. */
const WIDTH = { least: 280, most: 560, margins: 64 };

/** A figure that is shrunk to the page has too small a type. */
export function figureWidth(): number {
  return Math.max(WIDTH.least, Math.min(WIDTH.most, innerWidth - WIDTH.margins));
}

/** A figure, and the buttons that save it. Its file's name is the study's and then `ending`. */
export function savableFigure(state: State, figure: SVGSVGElement, subject: string, ending: string): HTMLElement {
  const task = state.formRunner();
  const buttons = figureButtons(subject, task, async () => ({ name: `${state.atlas.name}-${ending}`, figure }));
  return box("stack", box("figure", figure), box("row", hint("Download"), ...buttons), task.element);
}
