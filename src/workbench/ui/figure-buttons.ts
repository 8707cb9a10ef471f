import { encodeFigure, type FigureFormat } from "eigengene/plot";
import { download } from "./download.js";
import { button } from "./element.js";
import type { Supervision, TaskRunner } from "./task.js";

const FORMATS: FigureFormat[] = ["svg", "png", "pdf"];

export interface NamedFigure {
  /** Of its file, without the ending. */
  name: string;
  figure: string | SVGSVGElement;
}

/** A button for each format, which saves what `find` gives. A screen reader calls them such as "`subject` (PNG)". */
export function figureButtons(
  subject: string,
  task: TaskRunner,
  find: (supervision: Supervision) => Promise<NamedFigure>,
): HTMLElement[] {
  async function save(format: FigureFormat, supervision: Supervision): Promise<void> {
    const { name, figure } = await find(supervision);
    const bytes = await encodeFigure(figure, format);
    supervision.signal.throwIfAborted();
    download(`${name}.${format}`, new Blob([bytes]));
  }
  return FORMATS.map((format) => {
    const label = format.toUpperCase();
    const saver = button(
      label,
      () => void task.run(`Writing the ${label}`, (supervision) => save(format, supervision)),
    );
    return Object.assign(saver, { ariaLabel: `${subject} (${label})` });
  });
}
