import type { Progress } from "eigengene";
import { box, button, element, fill } from "./element.js";
import { errorMessage } from "./messages.js";

/** What a task passes on to its calls of the worker: `worker.tsne(x, { perplexity, ...supervision })`. */
export interface Supervision {
  signal: AbortSignal;
  onProgress(progress: Progress): void;
}

/** Runs one task at a time, and shows its progress, a button that cancels it, or why it failed. */
export class TaskRunner {
  readonly element = box("task");
  /** Whether the page scrolls to the progress and to an error. Work that nobody asked for must not move the page. */
  isRevealed = false;
  private readonly stepLabels: Record<string, string>;
  private readonly showError: (error: unknown) => HTMLElement;
  private current?: AbortController;

  /**
   * `stepLabels` say what the steps of the progress reports are doing. Any other step has its task's label. `showError`
   * may word an error in terms of a form.
   */
  constructor(stepLabels: Record<string, string> = {}, showError: (error: unknown) => HTMLElement = errorMessage) {
    this.showError = showError;
    this.stepLabels = stepLabels;
  }

  /**
   * Cancels the task before it. Never rejects: gives `undefined` where the work failed or was cancelled. `retry` takes
   * the place of the Cancel button once that is pressed, for work that nothing else on the page starts.
   */
  async run<Result>(
    label: string,
    work: (supervision: Supervision) => Promise<Result>,
    retry?: HTMLElement,
  ): Promise<Result | undefined> {
    this.cancel();
    const { signal } = (this.current = new AbortController());
    const text = element("span", { role: "status" }, label);
    const bar = element("progress", { ariaLabel: label });
    const cancel = button("Cancel", () => {
      this.cancel();
      fill(this.element, retry);
      retry?.focus();
    });
    this.show(box("running", text, bar, cancel));

    const onProgress = ({ step, done, total }: Progress): void => {
      const stepLabel = this.stepLabels[step] ?? label;
      // A screen reader speaks at each change.
      if (text.textContent !== stepLabel) text.textContent = stepLabel;
      if (total > 0) bar.value = done / total;
    };
    try {
      const result = await work({ signal, onProgress });
      signal.throwIfAborted();
      fill(this.element);
      return result;
    } catch (error) {
      if (!signal.aborted) this.show(this.showError(error));
      return undefined;
    }
  }

  private show(content: HTMLElement): void {
    fill(this.element, content);
    if (this.isRevealed) content.scrollIntoView({ block: "nearest" });
  }

  /** Stops the task, if one runs, and clears any error. */
  cancel(): void {
    this.current?.abort();
    fill(this.element);
  }
}
