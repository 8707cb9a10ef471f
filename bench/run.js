// Usage: npm run bench [-- NAME...]. Each race in races/ gets a process of its own, so that none warms or burdens another.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { availableParallelism, cpus } from "node:os";
import { basename, join } from "node:path";

const folder = import.meta.dirname;
const races = readdirSync(join(folder, "races")).map((file) => basename(file, ".js"));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : races;

const unknown = chosen.find((name) => !races.includes(name));
if (unknown) {
  console.error(`There is no race "${unknown}". The races are ${races.join(", ")}.`);
  process.exit(2);
}
if (!existsSync(join(folder, "node_modules"))) {
  spawnSync("npm ci --ignore-scripts", { cwd: folder, shell: true, stdio: "inherit" });
}

console.log(`${cpus()[0].model}, ${availableParallelism()} cores, Node ${process.version}`);
for (const name of chosen) {
  const { status } = spawnSync(process.execPath, [join(folder, "races", `${name}.js`)], { stdio: "inherit" });
  if (status !== 0) process.exitCode = 1;
}
