// Usage: npm run bench [-- NAME[:PART,...]...].
// Each race in races/ gets a process of its own, so that none warms or burdens another.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";

const folder = import.meta.dirname;
const races = readdirSync(join(folder, "races")).map((file) => basename(file, ".js"));

/** These take gigabytes of disk and many minutes, so they run only by name. */
const LONG_RACES = ["scale"];

const asked = process.argv.length > 2 ? process.argv.slice(2) : races.filter((name) => !LONG_RACES.includes(name));
const chosen = asked.map((race) => race.split(/[:,]/));

const unknown = chosen.find(([name]) => !races.includes(name))?.[0];
if (unknown) {
  console.error(`There is no race "${unknown}". The races are ${races.join(", ")}.`);
  process.exit(2);
}
if (!existsSync(join(folder, "node_modules"))) {
  spawnSync("npm ci --ignore-scripts", { cwd: folder, shell: true, stdio: "inherit" });
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const [name, ...parts] of chosen) {
  const { status } = spawnSync(process.execPath, [join(folder, "races", `${name}.js`), ...parts], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
