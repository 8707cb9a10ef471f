// Shows progress on standard error: a bar on a terminal, plain lines elsewhere.
import { createRequire } from "node:module";
import type * as CliProgress from "cli-progress";
import type { Progress } from "../core/index.js";

/** How often a log hears of a step that is still running. */
const MILLISECONDS_BETWEEN_LINES = 2000;

/** An estimate from less of a step than this would be a guess. */
const LEAST_SHARE_TO_ESTIMATE = 0.01;
const LEAST_MILLISECONDS_TO_ESTIMATE = 1000;

export class ProgressDisplay {
  private readonly titles: Record<string, string>;
  private readonly titleWidth: number;
  private readonly bar = process.stderr.isTTY && process.env.TERM !== "dumb" ? createBar() : undefined;
  private running: { step: string; start: number; lastLine: number } | undefined;

  /** `titles` says what to call each step. */
  constructor(titles: Record<string, string>) {
    this.titles = titles;
    this.titleWidth = Math.max(...Object.values(titles).map((title) => title.length));
  }

  readonly update = ({ step, done, total }: Progress): void => {
    const now = performance.now();
    if (step !== this.running?.step) {
      this.finishStep();
      this.running = { step, start: now, lastLine: now };
      this.bar?.start(100, 0, { title: this.titleOf(step), left: "" });
    }
    const percent = Math.floor((100 * done) / total) || 0;
    const { start } = this.running;
    if (this.bar) {
      this.bar.update(percent, { left: timeLeft(now - start, done / total) });
    } else if (now - this.running.lastLine > MILLISECONDS_BETWEEN_LINES) {
      this.running.lastLine = now;
      console.error(`${this.titleOf(step)}  ${percent}%${timeLeft(now - start, done / total)}`);
    }
  };

  /** Leaves a line that says how long the running step took. */
  finishStep(): void {
    const { running } = this;
    this.clear();
    if (!running) return;
    console.error(
      `${this.titleOf(running.step)}  done in ${((performance.now() - running.start) / 1000).toFixed(1)} s`,
    );
  }

  /** Takes the bar off the screen, so that a message can follow. */
  clear(): void {
    this.bar?.stop();
    this.running = undefined;
  }

  private titleOf(step: string): string {
    return (this.titles[step] ?? step).padEnd(this.titleWidth);
  }
}

/** What is left of a step at its pace so far, as the end of a line. */
export function timeLeft(milliseconds: number, share: number): string {
  if (!(share >= LEAST_SHARE_TO_ESTIMATE && share < 1) || milliseconds < LEAST_MILLISECONDS_TO_ESTIMATE) return "";
  const seconds = Math.ceil((milliseconds * (1 - share)) / share / 1000);
  return `, about ${seconds < 100 ? `${seconds} s` : `${Math.round(seconds / 60)} min`} left`;
}

function createBar(): CliProgress.SingleBar {
  // Loaded only for a terminal, so that the commands of a script start sooner.
  const { SingleBar } = createRequire(import.meta.url)("cli-progress") as typeof CliProgress;
  return new SingleBar({
    format: "{title}  {bar} {percentage}%  {duration_formatted}{left}",
    barCompleteChar: "█",
    barIncompleteChar: "░",
    barsize: 30,
    clearOnComplete: true,
    // Cuts a long line. The default switches the terminal's wrapping off, and a killed process would leave it so.
    linewrap: true,
  });
}
