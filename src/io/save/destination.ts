// Where the bytes that are written to a path really go.
import { placeOf } from "../source/locate.js";
import { systemCode, node, orElse, statsOf } from "./node.js";
import type { FileStats } from "./stats.js";

export interface Destination {
  /** Absolute, with no link left in it. */
  path: string;
  /** What is there now. */
  existing?: FileStats;
  /** Where the path stands for a file that this process has open, as `/dev/stdout` does for 1. */
  descriptor?: number;
}

/** Why a file cannot be written, where the system would not say so, or not plainly. */
export class Obstacle extends Error {}

/** Linux's own limit. */
const MOST_LINKS = 40;

const WRITE_BITS = 0o222n;

/** A path, a `file:` URL or an open descriptor. */
export function destinationOf(place: string | number): Destination {
  if (typeof place === "number") return { path: `/dev/fd/${place}`, existing: statsOf(place), descriptor: place };
  const given = placeOf(place);
  if (typeof given !== "string") throw new Obstacle("it is not on this computer");
  if (given === "") throw new Obstacle("the name is empty");
  if (given.endsWith("/") || given.endsWith(node("node:path").sep)) throw new Obstacle("it is a folder");
  const path = followLinks(given);
  const descriptor = descriptorOf(path);
  return descriptor === undefined ? { path, existing: statsOf(path) } : destinationOf(descriptor);
}

/** Whether a path is another name for standard output. */
export function isStandardOutput(path: string): boolean {
  return orElse(() => destinationOf(path).descriptor === 1, false);
}

/** A pipe, a device or an open descriptor, which is written to and never replaced. */
export function isStream({ existing, descriptor }: Destination): boolean {
  return descriptor !== undefined || (existing !== undefined && !existing.isFile());
}

/** Moving a new file in asks no permission of the old one, so that is asked here. */
export function requireWritable({ path, existing, descriptor }: Destination): void {
  if (descriptor !== undefined && !existing) throw new Obstacle("it is not open");
  if (descriptor !== undefined || !existing) return;
  if (existing.isDirectory()) throw new Obstacle("it is a folder");
  if (existing.isBlockDevice() || existing.isSocket()) throw new Obstacle("it is a disk or a socket");
  // The system would let root write it all the same.
  if ((existing.mode & WRITE_BITS) === 0n) throw new Obstacle("it is read-only");
  const fs = node("node:fs");
  fs.accessSync(path, fs.constants.W_OK);
}

function descriptorOf(path: string): number | undefined {
  const match = new RegExp(`^/(?:dev|proc/${process.pid})/fd/(\\d+)$`).exec(path);
  return match ? Number(match[1]) : undefined;
}

/** As `realpath`, but what the path or a link leads to need not exist yet. */
function followLinks(path: string, followed = 0): string {
  const fs = node("node:fs");
  const { basename, dirname, isAbsolute, join, sep } = node("node:path");
  if (followed > MOST_LINKS) throw new Obstacle("its links go round in a circle");
  let folder: string;
  try {
    folder = fs.realpathSync.native(dirname(path));
  } catch (error) {
    if (systemCode(error) !== "ENOENT" || dirname(path) === path) throw error;
    folder = followLinks(dirname(path), followed);
  }
  const own = join(folder, basename(path));
  if (descriptorOf(own) !== undefined || !fs.lstatSync(own, { throwIfNoEntry: false })?.isSymbolicLink()) return own;
  const link = fs.readlinkSync(own);
  // Not `join`, which would cancel a ".." against a name that may be a link.
  return followLinks(isAbsolute(link) ? link : folder + sep + link, followed + 1);
}
