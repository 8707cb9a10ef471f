import { box, hint } from "../../ui/element.js";
import { figureButtons } from "../../ui/figure-buttons.js";
import type { State } from "../state.js";

/** In pixels. */
const WIDTH = { least: 280, most: 560, margins: 64 };

/**
 * A figure, and the buttons that save it under the study's name and then `ending`. It is drawn to the page's width, since
 * one that is shrunk has too small a type, and saved at the full one.
 */
export function savableFigure(
  state: State,
  draw: (width: number) => SVGSVGElement,
  subject: string,
  ending: string,
): HTMLElement {
  const task = state.formRunner();
  const name = `${state.atlas.name}-${ending}`;
  const buttons = figureButtons(subject, task, async () => ({ name, figure: draw(WIDTH.most) }));
  const width = Math.max(WIDTH.least, Math.min(WIDTH.most, innerWidth - WIDTH.margins));
  return box("stack", box("figure", draw(width)), box("row", hint("Download"), ...buttons), task.element);
}
