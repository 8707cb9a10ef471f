import { expect, test } from "vitest";
import { runSteps, runStepsAsync } from "../../src/core/index.js";

function* countTo(total, log) {
  try {
    for (let done = 1; done <= total; done++) yield { step: "count", done, total };
    return "counted";
  } finally {
    log.push("released");
  }
}

test("steps report their progress and give their result", () => {
  const log = [];
  expect(runSteps(countTo(2, log), ({ done }) => log.push(done))).toBe("counted");
  expect(log).toEqual([1, 2, "released"]);
});

test("an abort from a timer reaches steps that never wait, and they release what they hold", async () => {
  const log = [];
  const running = runStepsAsync("count", countTo(1e9, log), { signal: AbortSignal.timeout(1) });
  await expect(running).rejects.toMatchObject({ name: "EigengeneError", code: "aborted" });
  expect(log).toEqual(["released"]);
});
