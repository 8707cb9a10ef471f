// Loaded before each Node process of a worker. It notes what that does, and brings about the mishap that a test has planned.
import { appendFileSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const place = (name) => join(process.env.MEDDLING, name);
const plan = existsSync(place("plan.json")) ? JSON.parse(readFileSync(place("plan.json"), "utf8")) : {};

if (plan.version && process.argv.includes("--version")) {
  console.log(plan.version);
  process.exit();
}
if (plan.hide && existsSync(plan.hide)) renameSync(plan.hide, `${plan.hide}.hidden`);

const answer = console.log;
console.log = (line) => {
  appendFileSync(place("answers"), `${process.pid}\n`);
  const answers = readFileSync(place("answers"), "utf8").split("\n").length;
  if (plan.mishap && answers > plan.after && !existsSync(place(plan.mishap))) {
    writeFileSync(place(plan.mishap), String(process.pid));
    if (plan.mishap === "worker dies") process.kill(process.ppid, "SIGKILL");
    if (plan.mishap === "hangs") return;
    process.kill(process.pid, "SIGKILL");
  }
  answer(line);
};
