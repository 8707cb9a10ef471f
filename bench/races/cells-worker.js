// scanpy's recipe in a worker of Chromium, on the files of a 10x folder as a user would pick them. With RELEASE set,
// version 0.1.0 is timed too. Usage: npm run bench -- cells-worker[:CELLS,...].
import { readdirSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { syntheticCounts } from "../cells/counts.js";
import { withPage } from "../page.js";
import { counted, IS_TRIAL, printTimes, printTitle } from "../race.js";
import { record } from "../record.js";
import { RELEASE } from "../release.js";

const USUAL_CELLS = IS_TRIAL ? 2000 : 200_000;
const THREADS = 2;
const CHECKOUT = join(import.meta.dirname, "..", "..");

/** This runs in the page. */
async function analyze(input, { threads, options }) {
  const { createWorker } = await import("/worker.js");
  const worker = createWorker({ threads });
  const start = performance.now();
  const { seconds: steps } = await worker.analyzeCells(input.files, options);
  return { seconds: (performance.now() - start) / 1000, steps };
}

function measureRun(title, files, checkout, options = {}) {
  const contentAt = (path) =>
    path === "/" ? '<input type="file" multiple>' : readFile(join(checkout, "build", "browser", path));
  return withPage(contentAt, async (page, chromium) => {
    printTitle(`${title} (Chromium ${chromium}, ${THREADS} threads)`);
    await page.setInputFiles("input", files);
    const run = await page.$eval("input", analyze, { threads: THREADS, options });
    for (const [step, seconds] of Object.entries(run.steps)) printTimes(`  ${step}`, { seconds });
    printTimes("in all", run);
    return { chromium, ...run };
  });
}

const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [USUAL_CELLS];
if (!sizes.every((cells) => Number.isInteger(cells) && cells > 0)) {
  console.error("A part is a number of cells, as in cells-worker:20000.");
  process.exit(2);
}
for (const cells of sizes) {
  const folder = syntheticCounts(cells);
  const files = readdirSync(folder).flatMap((name) => (name.endsWith(".gz") ? join(folder, name) : []));
  const work = `${counted(cells)} cells in a worker of Chromium`;
  const released = RELEASE && (await measureRun(`${work}, by 0.1.0`, files, RELEASE));
  record({
    work,
    cells,
    threads: THREADS,
    ...(await measureRun(work, files, CHECKOUT, { recipe: "scanpy" })),
    released,
  });
}
