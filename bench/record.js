// What a race tells run.js. A page has chromium.js pass it on, and a race that is run by itself tells nobody.

/** The exit code of a race that ran to its end and missed a target. A crash gives 1. */
export const MISSED = 3;

export function tell(message) {
  if (!globalThis.process) return void globalThis.tellFromPage(message);
  if (message.miss) process.exitCode = MISSED;
  process.send?.(message);
}

/** Fails this process, and gives the reason for the list at the end of the run. */
export function reportMiss(miss) {
  tell({ miss });
}

/**
 * Keeps a row in results/RACE.json, from which report/tables.js makes the docs. A row is any plain data with a `work`: the words
 * that tell it from the race's other rows.
 */
export function record(row) {
  tell({ row });
}
