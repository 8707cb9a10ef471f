// How every command ends when it fails or is interrupted.
import type { Command } from "commander";
import { EigengeneError } from "../core/index.js";
import { inTermsOfFlags, writeError } from "./messages.js";

const INTERRUPTS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;

/** Runs a command's work. An interrupt aborts its signal, so that it can clean up; a second one ends it at once. */
export async function runAction(command: Command, work: (signal: AbortSignal) => Promise<void>): Promise<void> {
  const controller = new AbortController();
  for (const interrupt of INTERRUPTS) process.once(interrupt, () => controller.abort(interrupt));
  try {
    await work(controller.signal);
  } catch (error) {
    process.exitCode = 1;
    if (controller.signal.aborted) {
      writeError("stopped. Nothing was written.");
      // Dying of the signal, unlike any exit code, also stops the shell loop that may have started this process.
      process.kill(process.pid, controller.signal.reason as NodeJS.Signals);
    } else if (error instanceof EigengeneError) {
      writeError(inTermsOfFlags(error.message, command));
    } else {
      // A fault of this program, for which the stack trace is the most useful report.
      throw error;
    }
  }
}
