import { download } from "../../ui/download.js";
import { box, button } from "../../ui/element.js";

/** A figure, and the button that saves it. */
export function savableFigure(figure: SVGSVGElement, label: string, fileName: string): HTMLElement {
  const save = button(label, () => download(fileName, figure));
  return box("stack", box("figure", figure), box("row", save));
}
