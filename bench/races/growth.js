// Each method at a usual size and at ten times that size, to catch what grows faster than its algorithm must.
// Usage: npm run bench -- growth[:NAME,...], where a name is a method ("lm") or one of its rows ("lm/columns").
import { METHODS } from "../growth/methods.js";
import { init } from "../library.js";
import { reportMiss } from "../record.js";

/** What logarithms, caches and noise may add to the ratio. One more power of the size would add a factor of 10. */
const SLACK = 3;

/** A call is repeated for this long, which also warms it up. A quicker one is too quick to judge. */
const MILLISECONDS = 30;

/** The least processor time of a call in milliseconds. Unlike the clock's, it holds on a busy machine. */
async function leastTime(method, parameters, leastRuns) {
  let least = Infinity;
  for (let runs = 0, spent = 0; runs < leastRuns || spent < MILLISECONDS; runs++) {
    const start = process.cpuUsage();
    await method(...parameters);
    const { user, system } = process.cpuUsage(start);
    spent += (user + system) / 1000;
    least = Math.min(least, (user + system) / 1000);
  }
  return least;
}

async function judge(name, size, exponent, method, parametersAt) {
  const usual = await leastTime(method, await parametersAt(size), 2);
  const allowed = Math.max(SLACK * 10 ** exponent * usual, MILLISECONDS);
  const parameters = await parametersAt(10 * size);
  let tenfold = await leastTime(method, parameters, 1);
  // One run may have paid for collecting the garbage of others.
  if (tenfold > allowed) tenfold = await leastTime(method, parameters, 2);
  const isTooFast = tenfold > allowed;
  if (isTooFast) reportMiss(`${name} grows too fast`);
  const figures = [usual.toFixed(1), tenfold.toFixed(1), (tenfold / usual).toFixed(0), 10 ** exponent];
  return cells(size, ...figures) + (isTooFast ? "  GROWS TOO FAST" : "");
}

const cells = (...values) => values.map((value) => String(value).padStart(10)).join("");
const printLine = (name, text) => console.log(`  ${name.padEnd(38)}${text}`);

const asked = process.argv.slice(2);
const isNamed = ([name], wanted) => name === wanted || name.startsWith(`${wanted}/`);
const unknown = asked.find((wanted) => !METHODS.some((row) => isNamed(row, wanted)));
if (unknown) throw new Error(`growth: no method is called "${unknown}". See bench/growth/methods.js.`);

await init({ threads: 1 });
console.log("\nGrowth at ten times the size (1 thread)");
printLine("", cells("size", "ms", "ms at 10×", "ratio", "expected"));
for (const row of METHODS) {
  if (asked.length > 0 && !asked.some((wanted) => isNamed(row, wanted))) continue;
  const [name] = row;
  const verdict = await judge(...row).catch((error) => {
    reportMiss(`${name} fails`);
    return `  FAILS: ${error.message}`;
  });
  printLine(name, verdict);
}
