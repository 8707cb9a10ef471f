// The hidden folders in which files are written until they are whole. Each is named after the process that owns it, so
// that a later run can tell what a killed one left from what a live one is using.
import { systemCode, node, orElse, statsOf } from "./node.js";

export const STAGING_NAME = /^\.eigengene-(?<machine>[\da-f]{8})-(?<pid>\d+)-(?<start>\d+)-\w{6}$/;

/** What 0.1.0 wrote beside a file. It does not name its owner. */
const PARTIAL_NAME = /\.[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}\.partial$/;

/** A process of another machine or container cannot be looked up. It counts as dead once it has not written for a day. */
const MILLISECONDS_UNTIL_ABANDONED = 24 * 60 * 60 * 1000;

/** A folder with more entries is swept only once, or writing many files into it would take quadratic time. */
const MOST_ENTRIES_TO_SWEEP_AGAIN = 1000;
const sweptForGood = new Set<string>();

/** Only its owner can enter it. It lies in `folder`, so that a file leaves it by a rename. */
export function createStaging(folder: string): string {
  const prefix = `.eigengene-${thisMachine()}-${process.pid}-${processStart(process.pid)}-`;
  return node("node:fs").mkdtempSync(node("node:path").join(folder, prefix));
}

export function removeStaging(staging: string): void {
  // The results do not depend on it, and a later run tries again.
  orElse(() => node("node:fs").rmSync(staging, { recursive: true, force: true }), undefined);
}

/** Removes the staging folders of dead processes. */
export function removeAbandoned(folder: string, patience = MILLISECONDS_UNTIL_ABANDONED): void {
  if (sweptForGood.has(folder)) return;
  const names = orElse(() => node("node:fs").readdirSync(folder), []);
  if (names.length > MOST_ENTRIES_TO_SWEEP_AGAIN) sweptForGood.add(folder);
  for (const name of names) {
    const owner = STAGING_NAME.exec(name)?.groups;
    const staging = node("node:path").join(folder, name);
    if (!owner && !(PARTIAL_NAME.test(name) && statsOf(staging)?.isFile())) continue;
    const isLeft =
      owner?.machine === thisMachine()
        ? processStart(Number(owner.pid)) !== owner.start
        : orElse(() => Date.now() - lastWritten(staging) > patience, false);
    if (isLeft) removeStaging(staging);
  }
}

function lastWritten(staging: string): number {
  const fs = node("node:fs");
  const names = ["", ...(fs.lstatSync(staging).isDirectory() ? fs.readdirSync(staging) : [])];
  return Math.max(...names.map((name) => fs.lstatSync(node("node:path").join(staging, name)).mtimeMs));
}

/** Stands for the processes whose ids mean the same as ours: those of this host and, on Linux, of this container. */
function thisMachine(): string {
  const container = orElse(() => node("node:fs").readlinkSync("/proc/self/ns/pid"), "");
  const hash = node("node:crypto").createHash("sha256");
  return hash
    .update(`${node("node:os").hostname()} ${container}`)
    .digest("hex")
    .slice(0, 8);
}

/** When a process started, since its id may be given out again. It is "0" outside Linux, and nothing for a dead one. */
function processStart(pid: number): string | undefined {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (systemCode(error) !== "EPERM") return undefined;
  }
  const status = orElse(() => node("node:fs").readFileSync(`/proc/${pid}/stat`, "utf8"), undefined);
  if (status === undefined) return "0";
  // In proc(5), the state is the first field after the name in brackets, and the start is the twentieth.
  const fields = status.slice(status.lastIndexOf(")") + 2).split(" ");
  return fields[0] === "Z" ? undefined : fields[19];
}
